"""Notes as rows of id, title, text and the user's own tags."""

import re
from collections.abc import Iterator
from pathlib import Path

from yomifuda.core.errors import InputError
from yomifuda.files.notes.editing import without
from yomifuda.files.notes.fields import NoteError
from yomifuda.files.notes.folder import HTML, Warn, decoded, find_notes, is_markdown, load_bytes
from yomifuda.files.notes.front_matter import parse_note
from yomifuda.files.notes.ledger import Ledger
from yomifuda.files.notes.prose import Prose, html_prose, markdown_prose
from yomifuda.files.rows import Row

_DRAWING = re.compile(r"^excalidraw-plugin:", re.MULTILINE)
_SERIAL = re.compile(r"^[\d\s._年月日-]+(?:[\s._-]|$)|\b(?=[a-f]*\d)[\da-f]{12,}$")
_SAYS_NOTHING = re.compile(
    r"(?:index|readme|untitled|notes?|memo|doc(?:ument)?|file|page|post|text|無題(?:のファイル)?|メモ|[a-z])?[\W\d]*",
    re.IGNORECASE,
)


class NoteRow(Row):
    def as_cells(self) -> dict[str, str]:
        return {**self._fields, "tags": ", ".join(self._fields["tags"])}


def read_folder(path: Path, encoding: str | None, warn: Warn) -> Iterator[Row]:
    """A note that cannot be read is named through `warn`, and the rest go on."""
    root = path.resolve()
    notes = list(find_notes(root, warn))
    ledger = Ledger(root, (file for _, file in notes))
    for name, file in notes:
        try:
            fields = _fields(file, encoding, ledger)
        except NoteError as error:
            warn(f"Skipped {name}: {error}")
            continue
        if fields:
            yield NoteRow(str(path / name), {"id": name, **fields})


def note_row(path: Path, encoding: str | None) -> Row:
    file = path.resolve()
    try:
        fields = _fields(file, encoding, Ledger(file.parent, [file]))
    except NoteError as error:
        raise InputError(f"{path}: {error}") from None
    if not fields:
        raise InputError(f"{path}: it is a drawing, not a note")
    return NoteRow(str(path), {"id": path.name, **fields})


def _fields(path: Path, encoding: str | None, ledger: Ledger) -> dict[str, object] | None:
    text = decoded(load_bytes(path), path, encoding)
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
