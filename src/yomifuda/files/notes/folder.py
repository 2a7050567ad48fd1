"""Find the notes in a folder, and read them as rows of id, title, text and the user's own tags."""

import io
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from yomifuda.core.errors import InputError
from yomifuda.files.notes.editing import without
from yomifuda.files.notes.front_matter import Note, NoteError, parse_note
from yomifuda.files.notes.ledger import Ledger
from yomifuda.files.notes.programs import Homes, Program
from yomifuda.files.notes.prose import Prose, docx_prose, html_prose, markdown_prose, pdf_prose
from yomifuda.files.rows import Row
from yomifuda.files.source import choose_encoding, decode_text, os_cause, unreadable
from yomifuda.messages import Message

MARKDOWN, HTML = (".md", ".markdown"), (".html", ".htm")
MOST_NOTE_BYTES, MOST_DOCUMENT_BYTES = 20_000_000, 200_000_000
_BYTES_JUDGED = 200  # of words that are not ASCII: enough in prose, and a folder has thousands to judge
MOST_LISTED = 10
_DOCUMENTS = {".docx": docx_prose, ".pdf": pdf_prose}
_SUFFIXES = (*MARKDOWN, *HTML, ".txt", *_DOCUMENTS)
_NOT_NOTES = ("node_modules", "_site", "__MACOSX")
_HIDDEN = (".", "~$")  # Word leaves the second beside an open document

Notify = Callable[[str], None]

_DRAWING = re.compile(r"^excalidraw-plugin:", re.MULTILINE)
_SERIAL = re.compile(r"^[\d\s._年月日-]+(?:[\s._-]|$)|\b(?=[a-f]*\d)[\da-f]{12,}$")
_SAYS_NOTHING = re.compile(
    r"(?:index|readme|untitled|notes?|memo|doc(?:ument)?|file|page|post|text|無題(?:のファイル)?|メモ|[a-z])?[\W\d]*",
    re.IGNORECASE,
)


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in MARKDOWN


def _find_files(folder: Path, notify: Notify, prefix: str = "") -> Iterator[tuple[str, Path]]:
    """Each file's id and path, sorted by name. Links are not followed, as they may lead anywhere."""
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
        if name.startswith(_HIDDEN) or name in _NOT_NOTES or lower.endswith(".excalidraw.md"):
            continue
        if entry.is_symlink():
            if lower.endswith(_SUFFIXES) or not Path(name).suffix:
                notify(
                    Message("files.skipped_note", note=prefix + name, cause=Message("files.symbolic_link"))
                )
        elif entry.is_dir():
            yield from _find_files(folder / name, notify, f"{prefix}{name}/")
        elif entry.is_file():
            yield prefix + name, folder / name


def load_bytes(path: Path, most: int = MOST_NOTE_BYTES) -> bytes:
    try:
        if path.stat().st_size > most:
            raise NoteError("files.large_note", most=most // 1_000_000)
        return path.read_bytes()
    except OSError as error:
        raise NoteError(os_cause(error)) from None


def decode_note(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, without any byte order mark, and its encoding."""
    try:
        encoding = choose_encoding(io.BytesIO(data), "", encoding, most=_BYTES_JUDGED)
        return decode_text(data, "", encoding), encoding
    except InputError as error:
        raise NoteError(error.message.parameters["cause"]) from None


class NoteRow(Row):
    def as_cells(self) -> dict[str, str]:
        return {**self._fields, "tags": ", ".join(self._fields["tags"])}


class NoteFile(NamedTuple):
    data: bytes
    encoding: str
    note: Note


class Folder:
    """Reads each note once. One that cannot be read is named through `notify`, and the rest go on."""

    def __init__(self, path: Path, encoding: str | None, notify: Notify):
        self.encoding = encoding
        self.homes = Homes()
        self._path, self._root, self._notify = path, path.resolve(), notify
        self._files = dict(_find_files(self._root, notify))
        self.paths = {name: file for name, file in self._files.items() if name.lower().endswith(_SUFFIXES)}
        self.ledger = Ledger(self._root, self.paths.values())
        self._loaded: dict[str, NoteFile] = {}
        self._rows: dict[str, NoteRow | None] = {}

    def rows(self) -> Iterator[Row]:
        reserved: dict[str, None] = {}
        kinds: Counter[str] = Counter()
        for name, path in self._files.items():
            if (place := self.homes.reserved(path)) and self._root in place.parents:
                reserved[place.relative_to(self._root).as_posix()] = None
            elif name not in self.paths:
                kinds[path.suffix.lower() or path.name] += 1
            elif row := self._row(name):
                yield row
        if reserved:
            self._notify(Message("files.skipped_templates", places=list(reserved)))
        if kinds:
            listed = [Message("files.kind", kind=k, count=n) for k, n in kinds.most_common(MOST_LISTED)]
            self._notify(Message("files.skipped_kinds", count=kinds.total(), kinds=listed))

    def load(self, name: str, encoding: str | None) -> NoteFile:
        """A Markdown note, as it was when it was first read."""
        if name not in self._loaded:
            path = self.paths[name]
            data = load_bytes(path)
            text, encoding = decode_note(data, encoding)
            self._loaded[name] = NoteFile(data, encoding, self._parsed(path, text))
        return self._loaded[name]

    def _parsed(self, path: Path, text: str) -> Note:
        """Tags that were written before the note's program was known are looked for where they were put."""
        note = parse_note(text, self.homes[path.parent].program)
        if note.program and (state := self.ledger.find(path, note)[0]).declined:
            plain = parse_note(text, Program.UNKNOWN)
            if len(self.ledger.find(path, plain)[0].written) > len(state.written):
                return plain
        return note

    def _row(self, name: str) -> NoteRow | None:
        if name not in self._rows:
            self._rows[name] = None
            try:
                if fields := self._fields(name, self.paths[name]):
                    self._rows[name] = NoteRow(str(self._path / name), {"id": name, **fields})
            except NoteError as error:
                self._notify(Message("files.skipped_note", note=name, cause=error.message))
        return self._rows[name]

    def _fields(self, name: str, path: Path) -> dict[str, object] | None:
        own: list[str] = []
        if is_markdown(path):
            note = self.load(name, self.encoding).note
            if _DRAWING.search(note.source):
                return None
            if "\n" not in note.text:  # with old Mac line ends, front matter can be read but not changed
                note = parse_note(note.text.replace("\r", "\n"), note.program)
            prose = markdown_prose(note)
            own = without(note.tags, self.ledger.find(path, note)[0].written)
        elif read := _DOCUMENTS.get(path.suffix.lower()):
            prose = read(load_bytes(path, MOST_DOCUMENT_BYTES))
        else:
            text, _ = decode_note(load_bytes(path), self.encoding)
            prose = html_prose(text) if path.suffix.lower() in HTML else Prose("", text)
        tags = [
            bare
            for tag in own
            if (bare := tag.strip().removeprefix("#").removeprefix("[[").removesuffix("]]"))
        ]
        return {"title": prose.title or _title_in_name(path), "text": prose.text, "tags": tags}


def _title_in_name(path: Path) -> str:
    title = _SERIAL.sub("", path.stem).replace("_", " ")
    title = (title if " " in title else title.replace("-", " ")).strip()
    return "" if _SAYS_NOTHING.fullmatch(title) else title
