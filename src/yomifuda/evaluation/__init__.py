"""Compare the methods on the user's own documents."""
