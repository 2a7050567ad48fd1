"""Find the notes in a folder, and load one."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from yomifuda.core.errors import InputError
from yomifuda.files.notes.fields import NoteError
from yomifuda.files.source import decode_text

MARKDOWN, HTML = (".md", ".markdown"), (".html", ".htm")
MOST_NOTE_BYTES = 20_000_000
_SUFFIXES = (*MARKDOWN, *HTML, ".txt")
_NOT_NOTES = ("node_modules", "_site", "__MACOSX")

Warn = Callable[[str], None]


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in MARKDOWN


def find_notes(folder: Path, warn: Warn, prefix: str = "") -> Iterator[tuple[str, Path]]:
    """Each note's id and path, sorted by name. Links are not followed, as they may lead anywhere."""
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        if not prefix:
            raise InputError(f"{folder}: {error.strerror}") from None
        warn(f"Skipped {prefix}: {error.strerror}")
        return
    for entry in entries:
        name, lower = entry.name, entry.name.lower()
        if name.startswith(".") or name in _NOT_NOTES or lower.endswith(".excalidraw.md"):
            continue
        if entry.is_symlink():
            if lower.endswith(_SUFFIXES) or not Path(name).suffix:
                warn(f"Skipped {prefix}{name}: it is a symbolic link")
        elif entry.is_dir():
            yield from find_notes(folder / name, warn, f"{prefix}{name}/")
        elif lower.endswith(_SUFFIXES) and entry.is_file():
            yield prefix + name, folder / name


def load_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MOST_NOTE_BYTES:
            raise NoteError(f"it is larger than {MOST_NOTE_BYTES // 1_000_000} MB")
        return path.read_bytes()
    except OSError as error:
        raise NoteError(error.strerror) from None


def decoded(data: bytes, path: Path, encoding: str | None) -> str:
    if encoding is None and b"\x1b" not in data:  # ISO-2022-JP is valid UTF-8 too
        with suppress(UnicodeError):  # nearly every note is UTF-8, and guessing takes time
            return data.decode("utf-8-sig")
    try:
        return decode_text(data, path.name, encoding)
    except InputError as error:
        raise NoteError(str(error).removeprefix(path.name).lstrip(":, ")) from None
