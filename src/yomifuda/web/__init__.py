"""The web app: it parses requests, calls a collection, and shows the result."""
