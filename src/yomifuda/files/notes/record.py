"""The hidden file that says which tags were written, and not by the user."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from yomifuda.core.errors import InputError, OutputError
from yomifuda.files.output import replacing
from yomifuda.files.rows import to_json

RECORD_NAME = ".yomifuda-tags.json"
FORMAT = 1


class Entry(NamedTuple):
    written: tuple[str, ...] = ()
    declined: tuple[str, ...] = ()  # written once, and deleted by the user
    before: str = ""  # the lines of the tag field without our tags
    after: str = ""  # and with them
    made_matter: bool = False
    body: str = ""  # a digest, to know the note under another name
    encoding: str = ""  # if the user named one, since an undo is not told
    # What holds once the note is written. It is saved first, so a kill at any point loses nothing.
    pending: "Entry | None" = None


class Record:
    def __init__(self, directory: Path):
        self.path = directory / RECORD_NAME
        self._data = self._read()
        self.entries = {} if self._data is None else self._parse(self._data)  # by path below the directory

    def save(self) -> None:
        if not self.entries and self._data is None:
            return
        data = _serialise(self.entries) if self.entries else None
        if data == self._data:
            return
        if self._read() != self._data:
            raise OutputError(f"{self.path} was changed by another run; try again when that has ended")
        try:
            if data is None:
                self.path.unlink()
            else:
                with replacing(self.path) as file:
                    file.write(data)
        except OSError as error:
            raise OutputError(f"cannot write {self.path}: {error.strerror}") from None
        self._data = data

    def _read(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise InputError(f"cannot read {self.path}: {error.strerror}") from None

    def _parse(self, data: bytes) -> dict[str, Entry]:
        try:
            content = json.loads(data)
            if content["format"] <= FORMAT:
                return {name: _entry(fields) for name, fields in content["notes"].items()}
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise InputError(
                f"{self.path} is damaged; restore it, or delete it to keep every tag in the notes as your own"
            ) from None
        raise InputError(f"{self.path} was written by a later yomifuda; upgrade to use this folder")


def _entry(fields: Mapping[str, Any]) -> Entry:
    entry = Entry(**fields)
    lists = [fields.get("written", []), fields.get("declined", [])]
    texts = (entry.before, entry.after, entry.body, entry.encoding, *entry.written, *entry.declined)
    if not all(isinstance(tags, list) for tags in lists) or not all(isinstance(text, str) for text in texts):
        raise TypeError
    pending = _entry(fields["pending"]) if "pending" in fields else None
    return entry._replace(written=tuple(entry.written), declined=tuple(entry.declined), pending=pending)


def _fields(entry: Entry) -> dict[str, object]:
    fields = {name: value for name, value in entry._asdict().items() if value}
    return fields | {"pending": _fields(entry.pending)} if entry.pending else fields


def _serialise(entries: Mapping[str, Entry]) -> bytes:
    """A line to a note, so that version control can merge it."""
    lines = (to_json(name) + b": " + to_json(_fields(entries[name])) for name in sorted(entries))
    return b'{"format": %d, "notes": {\n%b\n}}\n' % (FORMAT, b",\n".join(lines))
