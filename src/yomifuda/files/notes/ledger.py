"""The hidden files that say which tags yomifuda wrote, so that they can be renewed and taken back."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from yomifuda.core.errors import InputError, OutputError
from yomifuda.files.notes.front_matter import Note
from yomifuda.files.output import replacing
from yomifuda.files.rows import to_json
from yomifuda.files.source import os_cause, unreadable

LEDGER_NAME = ".yomifuda-tags.json"
FORMAT = 1


class NoteState(NamedTuple):
    written: tuple[str, ...] = ()
    declined: tuple[str, ...] = ()  # written once, and deleted by the user
    before: str = ""  # the lines of the tag field without our tags
    after: str = ""  # and with them
    made_matter: bool = False
    body: str = ""  # a digest, to know the note under another name
    encoding: str = ""  # as given with --encoding, so that an undo can read the note
    # The state after a write that is under way. It is saved first, so a kill at any point loses nothing.
    pending: "NoteState | None" = None


class LedgerFile:
    def __init__(self, directory: Path):
        self.path = directory / LEDGER_NAME
        self._data = self._read()
        self.entries = {} if self._data is None else self._parse(self._data)  # by path below the directory

    def save(self) -> None:
        if not self.entries and self._data is None:
            return
        data = _serialise(self.entries) if self.entries else None
        if data == self._data:
            return
        if self._read() != self._data:
            raise OutputError("files.ledger_changed", path=self.path)
        try:
            if data is None:
                self.path.unlink()
            else:
                with replacing(self.path) as file:
                    file.write(data)
        except OSError as error:
            raise OutputError("files.cannot_write", path=self.path, cause=os_cause(error)) from None
        self._data = data

    def _read(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise unreadable(self.path, error) from None

    def _parse(self, data: bytes) -> dict[str, NoteState]:
        try:
            content = json.loads(data)
            if content["format"] <= FORMAT:
                return {name: _from_fields(fields) for name, fields in content["notes"].items()}
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise InputError("files.ledger_damaged", path=self.path) from None
        raise InputError("files.ledger_too_new", path=self.path)


def _from_fields(fields: Mapping[str, Any]) -> NoteState:
    entry = NoteState(**fields)
    lists = [fields.get("written", []), fields.get("declined", [])]
    texts = (entry.before, entry.after, entry.body, entry.encoding, *entry.written, *entry.declined)
    if not all(isinstance(tags, list) for tags in lists) or not all(isinstance(text, str) for text in texts):
        raise TypeError
    pending = _from_fields(fields["pending"]) if "pending" in fields else None
    return entry._replace(written=tuple(entry.written), declined=tuple(entry.declined), pending=pending)


def _to_fields(entry: NoteState) -> dict[str, object]:
    fields = {name: value for name, value in entry._asdict().items() if value}
    return fields | {"pending": _to_fields(entry.pending)} if entry.pending else fields


def _serialise(entries: Mapping[str, NoteState]) -> bytes:
    """A line to a note, so that version control can merge it."""
    lines = (to_json(name) + b": " + to_json(_to_fields(entries[name])) for name in sorted(entries))
    return b'{"format": %d, "notes": {\n%b\n}}\n' % (FORMAT, b",\n".join(lines))


def body_digest(note: Note) -> str:
    words = "".join(note.body.split())
    return hashlib.sha256(words.encode("utf-8", "replace")).hexdigest()[:20] if words else ""


class Ledger:
    """Finds each note's state in the ledger files above and below a folder, also after a rename.

    A state is saved in the nearest ledger file above its note, or else in a new one in the folder.
    """

    def __init__(self, folder: Path, notes: Iterable[Path]):
        """The paths are resolved ones."""
        self._folder = folder
        paths = set(notes)
        directories = {path.parent for path in paths} | {folder}
        directories |= {parent for directory in directories for parent in directory.parents}
        self._files = {directory: LedgerFile(directory) for directory in sorted(directories)}
        self._entries = {
            directory / name: entry
            for directory, file in self._files.items()
            for name, entry in file.entries.items()
        }
        self._homes = {directory for directory, file in self._files.items() if file.entries}
        self._known_places: dict[Path, dict[Path, str]] = {}
        self._gone = {path for path in self._entries if path not in paths and not _exists(path)}
        self._by_body: dict[str, list[Path]] = {}
        self._by_field: dict[str, Path] = {}
        for path, entry in self._entries.items():
            latest = entry.pending or entry
            if body := latest.body or entry.body:
                self._by_body.setdefault(body, []).append(path)
            if path in self._gone and len(latest.written) > 1:  # one tag alike could be chance
                self._by_field[latest.after] = path

    @property
    def is_empty(self) -> bool:
        return not self._entries

    def knows(self, path: Path) -> bool:
        return path in self._entries

    def encoding_of(self, path: Path) -> str | None:
        entry = self._entries.get(path, NoteState())
        return entry.encoding or (entry.pending or entry).encoding or None

    def find(self, path: Path, note: Note) -> tuple[NoteState, Path]:
        """The note's state, allowing for the user's edits, and the path under which it was saved."""
        origin = self._origin(path, note) if self._entries else path
        entry = _settled(self._entries.get(origin, NoteState()), note)
        present = note.tags
        deleted = tuple(tag for tag in entry.written if tag not in present)
        written = tuple(tag for tag in entry.written if tag in present)
        return entry._replace(written=written, declined=entry.declined + deleted), origin

    def put(self, path: Path, entry: NoteState, origin: Path) -> None:
        if origin in self._gone:
            self._drop(origin)
        self._drop(path)
        if entry.written or entry.declined or entry.pending:
            places = self._places(path.parent)
            home = next((directory for directory in places if directory in self._homes), self._folder)
            self._files[home].entries[places[home] + path.name] = entry

    def forget_missing(self) -> None:
        """Ledger files above the folder keep theirs, as those notes may have moved to another folder."""
        for path in self._gone:
            if path.is_relative_to(self._folder):
                self._drop(path, within=self._folder)

    def save(self) -> None:
        for file in self._files.values():
            file.save()

    def _drop(self, path: Path, within: Path | None = None) -> None:
        for home, prefix in self._places(path.parent).items():
            self._files[home].entries.pop(prefix + path.name, None)
            if home == within:
                return

    def _places(self, directory: Path) -> dict[Path, str]:
        """Where its notes' states may be saved, nearest first, and how their names start there."""
        if directory not in self._known_places:
            self._known_places[directory] = {
                home: "".join(f"{part}/" for part in directory.relative_to(home).parts)
                for home in (directory, *directory.parents)
                if home in self._homes or home == self._folder
            }
        return self._known_places[directory]

    def _origin(self, path: Path, note: Note) -> Path:
        entry, body, field = self._entries.get(path), body_digest(note), note.field_text
        if entry and (entry.pending or entry.body == body or entry.after == field):
            return path
        twins = self._by_body.get(body, [])
        for twin in twins:  # moved or copied
            if _settled(self._entries[twin], note).after == field != "":
                return twin
        if entry:
            return path
        return next((twin for twin in twins if twin in self._gone), self._by_field.get(field, path))


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except (OSError, ValueError):
        return True


def _settled(entry: NoteState, note: Note) -> NoteState:
    """After a run that was cut short, the note shows whether it was written."""
    if not entry.pending:
        return entry
    old, new, present = set(entry.written), set(entry.pending.written), set(note.tags)
    was_written = new - old <= present if new - old else not (old - new) & present
    return entry.pending if was_written else entry._replace(pending=None)
