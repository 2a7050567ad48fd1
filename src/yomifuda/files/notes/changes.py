"""Work out what changes in a folder of notes, then write it."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from yomifuda.files.notes.fields import NoteError
from yomifuda.files.notes.folder import Warn, find_notes, is_markdown
from yomifuda.files.notes.front_matter import parse_note
from yomifuda.files.notes.ledger import Ledger
from yomifuda.files.notes.record import Entry
from yomifuda.files.notes.renewal import renewed
from yomifuda.files.notes.spelling import home_of
from yomifuda.files.notes.storing import Patch, Stored, check_writable, store


class Change(NamedTuple):
    note: str
    added: list[str]
    removed: list[str]


class _Edit(NamedTuple):
    change: Change
    path: Path
    patch: Patch
    old: Entry
    new: Entry


class Plan:
    """Nothing on disk changes until `write`."""

    def __init__(self, folder: Path, warn: Warn):
        root = folder.resolve()
        self._warn = warn
        self._paths = dict(find_notes(root, lambda _: None))  # reading has warned already
        self._ledger = Ledger(root, self._paths.values())
        self._home_of = cache(home_of)
        self._edits: dict[str, _Edit] = {}
        self.not_markdown = 0
        self.left_alone = 0

    @property
    def changes(self) -> list[Change]:
        return [edit.change for edit in self._edits.values()]

    def tag(self, results: Iterable[tuple[str, Sequence[str]]], encoding: str | None) -> None:
        for name, tags in results:
            try:
                if name not in self._paths:
                    raise NoteError("it was moved during the run")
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
        """No list of tags, as opposed to an empty one, also forgets which tags the user deleted."""
        path = self._paths[name]
        stored = Stored(path, encoding)
        note = parse_note(stored.text)
        old, origin = self._ledger.find(path, note)
        usable = list(filter(stored.can_hold, tags or ()))
        edited, new = renewed(note, old, usable, self._home_of(path.parent))
        new = Entry() if tags is None else new._replace(encoding=encoding or "")
        if edited.text == note.text:
            self._ledger.put(path, new, origin)
            return
        check_writable(path)
        added = [tag for tag in new.written if tag not in old.written]
        removed = [tag for tag in old.written if tag not in new.written]
        self._edits[name] = _Edit(Change(name, added, removed), path, stored.patch(note, edited), old, new)
        self._ledger.put(path, old._replace(pending=new), origin)

    def _leave(self, name: str, error: NoteError) -> None:
        self.left_alone += 1
        self._warn(f"Left {name} alone: {error}")
