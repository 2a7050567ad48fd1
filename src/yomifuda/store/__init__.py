"""The saved collection: one SQLite file. docs/store.md describes the format."""
