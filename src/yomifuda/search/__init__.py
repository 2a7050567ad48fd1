"""Finding documents: the words of the index, BM25, and snippets."""
