"""Finding documents, and what they say of a term."""
