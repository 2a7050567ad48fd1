"""Folders of notes: read as rows, and given their tags in their own front matter."""
