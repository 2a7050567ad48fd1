"""Which technical terms a reader knows: the published methods, and the default that improves on them."""
