"""Users' files: rows stream in as documents, and stream out again with their tags."""
