"""Work out what changes in a folder of notes, then write only those bytes."""

import codecs
import os
import shutil
import stat
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from yomifuda.files.notes.editing import TagKeys, renewed, spelled_for
from yomifuda.files.notes.folder import Folder, NoteFile, Notify, decode_note, is_markdown, load_bytes
from yomifuda.files.notes.front_matter import Note, NoteError
from yomifuda.files.notes.ledger import NoteState
from yomifuda.files.output import draft_of, put_in_place, sync
from yomifuda.files.source import os_cause
from yomifuda.messages import Message

SYNCED_AT_ONCE = 32  # a disk commits these in about the time of one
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
    old: bytes  # the whole file that it was made for

    def applied(self) -> bytes:
        return self.old[: self.start] + self.new + self.old[self.end :]


def _codec(file: NoteFile) -> tuple[bytes, str]:
    """The file's byte order mark, and the codec for what follows it."""
    marked = (pair for pair in _MARKS if file.data.startswith(pair[0]))
    return next(marked, (b"", _WITHOUT_MARK.get(codecs.lookup(file.encoding).name, file.encoding)))


def _patch(file: NoteFile, new: Note, given_encoding: str | None) -> Patch:
    """Only what differs is encoded: Shift_JIS has characters that do not come back as the same bytes."""
    mark, codec = _codec(file)
    was, now = (note.opening + note.source + note.closing for note in (file.note, new))
    start = _common_length(was, now)
    kept = _common_length(was[start:][::-1], now[start:][::-1])
    with suppress(UnicodeError, NoteError):
        first, last = (len(mark + was[:i].encode(codec)) for i in (start, len(was) - kept))
        middle = now[start : len(now) - kept].encode(codec)
        patch = Patch(first, last, middle, file.data)
        # New bytes may sway the guess of any encoding but UTF-8.
        if decode_note(patch.applied(), codec if codec == "utf-8" else given_encoding)[0] == new.text:
            return patch
    raise NoteError("files.would_garble")


def _check_writable(path: Path) -> os.stat_result:
    """Replacing a file would get round its being read-only, and would cut its hard links."""
    try:
        status = path.lstat()
    except OSError as error:
        raise NoteError(os_cause(error)) from None
    if not stat.S_ISREG(status.st_mode) or status.st_nlink > 1:
        raise NoteError("files.hard_link")
    if not status.st_mode & 0o222 or not os.access(path, os.W_OK):
        raise NoteError("files.read_only")
    return status


@contextmanager
def _draft(path: Path, patch: Patch) -> Iterator[IO[bytes]]:
    status = _check_writable(path)
    with draft_of(path) as file:
        if hasattr(os, "fchown"):
            with suppress(OSError):
                os.fchown(file.fileno(), status.st_uid, status.st_gid)
        with suppress(OSError):
            shutil.copystat(path, file.name)  # for extended attributes; the write renews the time
        file.write(patch.applied())
        file.flush()
        yield file


def store(path: Path, patch: Patch, synced: IO[bytes]) -> None:
    """The slow step, syncing, goes before this last look at the note."""
    if load_bytes(path) != patch.old:
        raise NoteError("files.edited_meanwhile")
    put_in_place(synced, path)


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

    def __init__(self, folder: Folder, notify: Notify):
        self._folder, self._notify = folder, notify
        self._paths, self._ledger = folder.paths, folder.ledger
        self._keys = TagKeys()
        self._edits: dict[str, _Edit] = {}
        self.written: list[Change] = []  # so far
        self.not_markdown = 0
        self.left_alone = 0

    @property
    def changes(self) -> list[Change]:
        return [edit.change for edit in self._edits.values()]

    def tag(self, results: Iterable[tuple[str, Sequence[str]]]) -> None:
        """For notes that the folder has given as rows."""
        encoding, notes = self._folder.encoding, []
        for name, tags in results:
            if is_markdown(self._paths[name]):
                notes.append((name, tags, self._folder.load(name, encoding).note))
            else:
                self.not_markdown += 1
        self._keys.learn(tag for _, tags, note in notes for tag in ("", *note.tags, *spelled_for(note, tags)))
        for name, tags, _ in notes:
            try:
                self._consider(name, tags, encoding)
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
        edits = list(self._edits.values())
        with ThreadPoolExecutor(SYNCED_AT_ONCE) as pool:
            for first in range(0, len(edits), SYNCED_AT_ONCE):
                self._write_together(edits[first : first + SYNCED_AT_ONCE], pool)
        self._ledger.save()

    def _write_together(self, edits: Sequence[_Edit], pool: ThreadPoolExecutor) -> None:
        """Other threads only wait for the disk, so Ctrl-C finds no file half made and no change untold."""
        with ExitStack() as stack:
            drafts = []
            for edit in edits:
                with self._or_left_alone(edit):
                    drafts.append((edit, stack.enter_context(_draft(edit.path, edit.patch))))
            syncs = [pool.submit(sync, file) for _, file in drafts]
            wait(syncs)
            for (edit, file), synced in zip(drafts, syncs, strict=True):
                with self._or_left_alone(edit):
                    synced.result()
                    store(edit.path, edit.patch, file)
                    self.written.append(edit.change)
                    self._ledger.put(edit.path, edit.new, edit.path)

    @contextmanager
    def _or_left_alone(self, edit: _Edit) -> Iterator[None]:
        try:
            yield
        except (NoteError, OSError) as error:
            del self._edits[edit.change.note]
            self._ledger.put(edit.path, edit.old, edit.path)
            self._leave(
                edit.change.note, error if isinstance(error, NoteError) else NoteError(os_cause(error))
            )

    def _consider(self, name: str, tags: Sequence[str] | None, encoding: str | None) -> None:
        """`tags` is None for an undo, which also forgets which tags the user deleted."""
        path = self._paths[name]
        if tags and self._folder.homes.reserved(path):
            raise NoteError("files.is_template")
        file = self._folder.load(name, encoding)
        note, (_, codec) = file.note, _codec(file)
        old, origin = self._ledger.find(path, note)
        usable = [tag for tag in tags or () if tag.encode(codec, "replace").decode(codec) == tag]
        edited, new = renewed(note, old, usable, path, self._folder.homes[path.parent].program, self._keys)
        new = NoteState() if tags is None else new._replace(encoding=encoding or "")
        if edited.text == note.text:
            self._ledger.put(path, new, origin)
            return
        _check_writable(path)
        added = [tag for tag in new.written if tag not in old.written]
        removed = [tag for tag in old.written if tag not in new.written]
        self._edits[name] = _Edit(
            Change(name, added, removed), path, _patch(file, edited, encoding), old, new
        )
        self._ledger.put(path, old._replace(pending=new), origin)

    def _leave(self, name: str, error: NoteError) -> None:
        self.left_alone += 1
        self._notify(Message("files.note_left_alone", note=name, cause=error.message))
