"""Folders of notes: read as rows, and given their tags in their own front matter."""

from yomifuda.files.notes.reading import note_row, read_folder

__all__ = ["note_row", "read_folder"]
