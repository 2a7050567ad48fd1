"""The saved collection: one SQLite file, whose format `schema.py` sets down."""
