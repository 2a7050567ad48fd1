"""Tags from topics: the published methods, and the default that improves on them."""
