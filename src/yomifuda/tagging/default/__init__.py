"""The default method: candidates, ranked by evidence from the document, the collection and its topics."""
