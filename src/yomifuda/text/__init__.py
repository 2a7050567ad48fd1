"""Japanese and English text analysis, into flat arrays. Everything else about a text is a view of them."""
