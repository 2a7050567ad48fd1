"""Match notes to their entries, across the records above and below a folder and across renames."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from yomifuda.files.notes.front_matter import Note
from yomifuda.files.notes.record import Entry, Record


def body_digest(note: Note) -> str:
    words = "".join(note.body.split())
    return hashlib.sha256(words.encode("utf-8", "replace")).hexdigest()[:20] if words else ""


class Ledger:
    """A note's entry is kept in the nearest record above it; with none, in one in the folder."""

    def __init__(self, folder: Path, notes: Iterable[Path]):
        """The paths are resolved ones."""
        self._folder = folder
        paths = set(notes)
        directories = {path.parent for path in paths} | {folder}
        directories |= {parent for directory in directories for parent in directory.parents}
        self._records = {directory: Record(directory) for directory in sorted(directories)}
        self._entries = {
            directory / name: entry
            for directory, record in self._records.items()
            for name, entry in record.entries.items()
        }
        self._homes = {directory for directory, record in self._records.items() if record.entries}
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
        entry = self._entries.get(path, Entry())
        return entry.encoding or (entry.pending or entry).encoding or None

    def find(self, path: Path, note: Note) -> tuple[Entry, Path]:
        """What holds for the note as it is now, and the path under which that was recorded."""
        origin = self._origin(path, note) if self._entries else path
        entry = _settled(self._entries.get(origin, Entry()), note)
        present = note.tags
        deleted = tuple(tag for tag in entry.written if tag not in present)
        written = tuple(tag for tag in entry.written if tag in present)
        return entry._replace(written=written, declined=entry.declined + deleted), origin

    def put(self, path: Path, entry: Entry, origin: Path) -> None:
        if origin in self._gone:
            self._drop(origin)
        self._drop(path)
        if entry.written or entry.declined or entry.pending:
            home = next((parent for parent in path.parents if parent in self._homes), self._folder)
            self._records[home].entries[path.relative_to(home).as_posix()] = entry

    def forget_missing(self) -> None:
        """Not in a record above the folder: those notes may have moved elsewhere under it."""
        for path in self._gone:
            if path.is_relative_to(self._folder):
                self._drop(path, within=self._folder)

    def save(self) -> None:
        for record in self._records.values():
            record.save()

    def _drop(self, path: Path, within: Path | None = None) -> None:
        for parent in path.parents:
            if parent in self._homes or parent == self._folder:
                self._records[parent].entries.pop(path.relative_to(parent).as_posix(), None)
            if parent == within:
                return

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


def _settled(entry: Entry, note: Note) -> Entry:
    """After a run that was cut short, the note shows whether it was written."""
    if not entry.pending:
        return entry
    old, new, present = set(entry.written), set(entry.pending.written), set(note.tags)
    was_written = new - old <= present if new - old else not (old - new) & present
    return entry.pending if was_written else entry._replace(pending=None)
