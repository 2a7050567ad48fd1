"""A collection as one HTML file to send to a colleague, and in short for a notebook."""
