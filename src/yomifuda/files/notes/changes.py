"""Work out what changes in a folder of notes, then write only those bytes."""

import codecs
import hashlib
import os
import shutil
import stat
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from yomifuda.files.notes.editing import TagKeys, program_of, renewed
from yomifuda.files.notes.folder import Notify, decode_note, find_notes, is_markdown, load_bytes
from yomifuda.files.notes.front_matter import Note, NoteError, parse_note
from yomifuda.files.notes.ledger import Ledger, NoteState
from yomifuda.files.output import replacing
from yomifuda.files.source import os_cause
from yomifuda.messages import Message

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# These codecs would put a byte order mark before every piece that they encode.
_WITHOUT_MARK = {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}


class Patch(NamedTuple):
    start: int
    end: int
    new: bytes
    digest: bytes  # of the file that it was made for

    def applied(self, data: bytes) -> bytes:
        return data[: self.start] + self.new + data[self.end :]


class _NoteFile:
    """A note's bytes, with the encoding that they turn out to be in."""

    def __init__(self, path: Path, encoding: str | None):
        self._encoding = encoding
        self._data = load_bytes(path)
        self.text, codec = decode_note(self._data, encoding)
        marked = (pair for pair in _MARKS if self._data.startswith(pair[0]))
        self._mark, self._codec = next(marked, (b"", _WITHOUT_MARK.get(codecs.lookup(codec).name, codec)))

    def can_hold(self, tag: str) -> bool:
        return tag.encode(self._codec, "replace").decode(self._codec) == tag

    def patch(self, old: Note, new: Note) -> Patch:
        """Only what differs is encoded: Shift_JIS has characters that do not come back as the same bytes."""
        was, now = (note.opening + note.source + note.closing for note in (old, new))
        start = _common_length(was, now)
        kept = _common_length(was[start:][::-1], now[start:][::-1])
        with suppress(UnicodeError, NoteError):
            first, last = (len(self._mark + was[:i].encode(self._codec)) for i in (start, len(was) - kept))
            middle = now[start : len(now) - kept].encode(self._codec)
            patch = Patch(first, last, middle, hashlib.sha256(self._data).digest())
            if decode_note(patch.applied(self._data), self._encoding)[0] == new.text:
                return patch
        raise NoteError("files.would_garble")


def _check_writable(path: Path) -> None:
    """Replacing a file would get round its being read-only, and would cut its hard links."""
    try:
        status = path.lstat()
    except OSError as error:
        raise NoteError(os_cause(error)) from None
    if not stat.S_ISREG(status.st_mode) or status.st_nlink > 1:
        raise NoteError("files.hard_link")
    if not status.st_mode & 0o222 or not os.access(path, os.W_OK):
        raise NoteError("files.read_only")


def store(path: Path, patch: Patch) -> None:
    _check_writable(path)
    data = load_bytes(path)
    try:
        status = path.stat()
        with replacing(path) as file:
            if hasattr(os, "fchown"):
                with suppress(OSError):
                    os.fchown(file.fileno(), status.st_uid, status.st_gid)
            with suppress(OSError):
                shutil.copystat(path, file.name)  # for extended attributes; the write renews the time
            file.write(patch.applied(data))
            file.flush()
            os.fsync(file.fileno())  # the slow step goes before the last look at the note
            if hashlib.sha256(data).digest() != patch.digest or load_bytes(path) != data:
                raise NoteError("files.edited_meanwhile")
    except OSError as error:
        raise NoteError(os_cause(error)) from None


def _common_length(one: str, other: str) -> int:
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


class Change(NamedTuple):
    note: str
    added: list[str]
    removed: list[str]


class _Edit(NamedTuple):
    change: Change
    path: Path
    patch: Patch
    old: NoteState
    new: NoteState


class Plan:
    """Nothing on disk changes until `write`."""

    def __init__(self, folder: Path, notify: Notify):
        root = folder.resolve()
        self._notify = notify
        self._paths = dict(find_notes(root, lambda _: None))  # reading has warned already
        self._ledger = Ledger(root, self._paths.values())
        self._program_of = cache(program_of)
        self._keys = TagKeys()
        self._edits: dict[str, _Edit] = {}
        self.not_markdown = 0
        self.left_alone = 0

    @property
    def changes(self) -> list[Change]:
        return [edit.change for edit in self._edits.values()]

    def tag(self, results: Iterable[tuple[str, Sequence[str]]], encoding: str | None) -> None:
        results = list(results)
        self._keys.learn(tag for _, tags in results for tag in tags)
        for name, tags in results:
            try:
                if name not in self._paths:
                    raise NoteError("files.moved_meanwhile")
                if is_markdown(self._paths[name]):
                    self._consider(name, tags, encoding)
                else:
                    self.not_markdown += 1
            except NoteError as error:
                self._leave(name, error)

    def undo(self) -> None:
        if self._ledger.is_empty:
            return
        saw_all = True  # an unreadable note may be one that was renamed
        for name, path in self._paths.items():
            try:
                if is_markdown(path):
                    self._consider(name, None, self._ledger.encoding_of(path))
            except NoteError as error:
                saw_all = False
                if self._ledger.knows(path):
                    self._leave(name, error)
        if saw_all:
            self._ledger.forget_missing()

    def write(self) -> None:
        """Afterwards `changes` are those that were made."""
        self._ledger.save()
        for name, edit in list(self._edits.items()):
            entry = edit.new
            try:
                store(edit.path, edit.patch)
            except NoteError as error:
                entry = edit.old
                del self._edits[name]
                self._leave(name, error)
            self._ledger.put(edit.path, entry, edit.path)
        self._ledger.save()

    def _consider(self, name: str, tags: Sequence[str] | None, encoding: str | None) -> None:
        """`tags` is None for an undo, which also forgets which tags the user deleted."""
        path = self._paths[name]
        stored = _NoteFile(path, encoding)
        note = parse_note(stored.text)
        old, origin = self._ledger.find(path, note)
        usable = list(filter(stored.can_hold, tags or ()))
        edited, new = renewed(note, old, usable, self._program_of(path.parent), self._keys)
        new = NoteState() if tags is None else new._replace(encoding=encoding or "")
        if edited.text == note.text:
            self._ledger.put(path, new, origin)
            return
        _check_writable(path)
        added = [tag for tag in new.written if tag not in old.written]
        removed = [tag for tag in old.written if tag not in new.written]
        self._edits[name] = _Edit(Change(name, added, removed), path, stored.patch(note, edited), old, new)
        self._ledger.put(path, old._replace(pending=new), origin)

    def _leave(self, name: str, error: NoteError) -> None:
        self.left_alone += 1
        self._notify(Message("files.note_left_alone", note=name, cause=error.message))
