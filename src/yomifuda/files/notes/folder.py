"""Find the notes in a folder, and read them as rows of id, title, text and the user's own tags."""

import io
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from yomifuda.core.errors import InputError
from yomifuda.files.notes.editing import without
from yomifuda.files.notes.front_matter import NoteError, parse_note
from yomifuda.files.notes.ledger import Ledger
from yomifuda.files.notes.prose import Prose, html_prose, markdown_prose
from yomifuda.files.rows import Row
from yomifuda.files.source import choose_encoding, decode_text, os_cause, unreadable
from yomifuda.messages import Message

MARKDOWN, HTML = (".md", ".markdown"), (".html", ".htm")
MOST_NOTE_BYTES = 20_000_000
_SUFFIXES = (*MARKDOWN, *HTML, ".txt")
_NOT_NOTES = ("node_modules", "_site", "__MACOSX")

Notify = Callable[[str], None]

_DRAWING = re.compile(r"^excalidraw-plugin:", re.MULTILINE)
_SERIAL = re.compile(r"^[\d\s._年月日-]+(?:[\s._-]|$)|\b(?=[a-f]*\d)[\da-f]{12,}$")
_SAYS_NOTHING = re.compile(
    r"(?:index|readme|untitled|notes?|memo|doc(?:ument)?|file|page|post|text|無題(?:のファイル)?|メモ|[a-z])?[\W\d]*",
    re.IGNORECASE,
)


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in MARKDOWN


def find_notes(folder: Path, notify: Notify, prefix: str = "") -> Iterator[tuple[str, Path]]:
    """Each note's id and path, sorted by name. Links are not followed, as they may lead anywhere."""
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        if not prefix:
            raise unreadable(folder, error) from None
        notify(Message("files.skipped_note", note=prefix, cause=os_cause(error)))
        return
    for entry in entries:
        name, lower = entry.name, entry.name.lower()
        if name.startswith(".") or name in _NOT_NOTES or lower.endswith(".excalidraw.md"):
            continue
        if entry.is_symlink():
            if lower.endswith(_SUFFIXES) or not Path(name).suffix:
                notify(
                    Message("files.skipped_note", note=prefix + name, cause=Message("files.symbolic_link"))
                )
        elif entry.is_dir():
            yield from find_notes(folder / name, notify, f"{prefix}{name}/")
        elif lower.endswith(_SUFFIXES) and entry.is_file():
            yield prefix + name, folder / name


def load_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MOST_NOTE_BYTES:
            raise NoteError("files.large_note", most=MOST_NOTE_BYTES // 1_000_000)
        return path.read_bytes()
    except OSError as error:
        raise NoteError(os_cause(error)) from None


def decode_note(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, without any byte order mark, and its encoding."""
    encoding = choose_encoding(io.BytesIO(data), "", encoding)
    try:
        return decode_text(data, "", encoding), encoding
    except InputError:
        raise NoteError("files.undecodable", encoding=encoding) from None


class NoteRow(Row):
    def as_cells(self) -> dict[str, str]:
        return {**self._fields, "tags": ", ".join(self._fields["tags"])}


def read_folder(path: Path, encoding: str | None, notify: Notify) -> Iterator[Row]:
    """A note that cannot be read is named through `notify`, and the rest go on."""
    root = path.resolve()
    notes = list(find_notes(root, notify))
    ledger = Ledger(root, (file for _, file in notes))
    for name, file in notes:
        try:
            fields = _fields(file, encoding, ledger)
        except NoteError as error:
            notify(Message("files.skipped_note", note=name, cause=error.message))
            continue
        if fields:
            yield NoteRow(str(path / name), {"id": name, **fields})


def _fields(path: Path, encoding: str | None, ledger: Ledger) -> dict[str, object] | None:
    text, _ = decode_note(load_bytes(path), encoding)
    own: list[str] = []
    if is_markdown(path):
        note = parse_note(text)
        if _DRAWING.search(note.source):
            return None
        prose = markdown_prose(note.body, note.matter.title)
        own = without(note.tags, ledger.find(path, note)[0].written)
    else:
        prose = html_prose(text) if path.suffix.lower() in HTML else Prose("", text)
    tags = [bare for tag in own if (bare := tag.strip().removeprefix("#"))]
    return {"title": prose.title or _title_in_name(path), "text": prose.text, "tags": tags}


def _title_in_name(path: Path) -> str:
    title = _SERIAL.sub("", path.stem).replace("_", " ")
    title = (title if " " in title else title.replace("-", " ")).strip()
    return "" if _SAYS_NOTHING.fullmatch(title) else title
