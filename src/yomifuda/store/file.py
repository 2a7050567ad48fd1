"""The store behind a collection: temporary until saved, always seen in the present format, state by state."""

import logging
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection

from yomifuda.core.errors import InputError, OptionError, StoreError
from yomifuda.core.temp_files import discard, new_folder
from yomifuda.messages import Message
from yomifuda.store import answers, schema
from yomifuda.store.database import Database, Lock, require_room, save_copy
from yomifuda.store.errors import UnreadableError
from yomifuda.store.snapshot import Snapshot, Value
from yomifuda.store.staging import Stage
from yomifuda.store.values import get_fact, renew, set_fact


class Store:
    def __init__(self, path: Path | None, index_again: Callable[[Snapshot], None]) -> None:
        """With no path, an empty draft. `index_again` is called when the keys come from other versions."""
        self._index_again, self._upgrading = index_again, threading.Lock()
        self._latest: Snapshot | None = None
        self._stand_in: tuple[object, Store] | None = None
        self._open(path)

    def _open(self, path: Path | None) -> None:
        try:
            draft_folder = None if path else new_folder()
        except OSError as error:
            raise StoreError("store.no_temporary_folder", cause=error.strerror) from None
        self.database = Database(path or Path(str(draft_folder), "draft"), is_draft=path is None)
        self._release = weakref.finalize(self, _release, self.database, draft_folder, os.getpid())
        with self.database.borrowed():  # a wrong file is refused now, not at the first query
            pass

    def close(self) -> None:
        self._release()
        self._stand_in = None

    @contextmanager
    def creating(self) -> Iterator[Connection]:
        """The first transaction of a draft."""
        with self.database.transaction(writes=True) as connection:
            yield connection
            renew(connection, "state")

    def save(self, path: Path, overwrite: bool) -> None:
        """The readers and definitions of a replaced collection are kept: no input brings them back."""
        with suppress(OSError):  # either may not exist
            if path.samefile(self.database.path):
                return
        require_room(path, overwrite)
        source, (readers, definitions) = self, _made_by_people(path)
        if readers or definitions:
            source = self if self.database.is_draft else self._copy()
            with source.transaction() as connection:
                for reader, given in readers.items():
                    answers.add_reader(connection, reader)  # with a new link: these may be other documents
                    answers.put_answers(connection, reader, given | answers.answers_of(connection, reader))
                set_fact(connection, "definitions", definitions | get_fact(connection, "definitions"))
        save_copy(source.database, path, overwrite)
        release = self._release
        self._open(path)
        release()

    @contextmanager
    def reading(self) -> Iterator[Snapshot]:
        """The latest state, which stays as it is for the whole block."""
        database, latest = self.database, self._latest
        with database.transaction() as connection:
            state = get_fact(connection, "state")
            latest = latest if latest and latest.database is database else None
            if database.is_writing:  # it may come to see uncommitted rows, so no one else gets it
                yield Snapshot(database, state, latest)
                return
            if (latest and latest.state == state) or self._is_current(connection):
                if not latest or latest.state != state:
                    self._latest = latest = Snapshot(database, state, latest)
                    self._stand_in = None
                yield latest
                return
            is_old_format = schema.format_version(connection, database.name) < schema.FORMAT_VERSION
            marks = state, answers.answer_marks(connection, ""), answers.tokens(connection)
        with self._upgraded(is_old_format, marks).reading() as snapshot:
            yield snapshot

    @contextmanager
    def transaction(self, changes_state: bool = True, lock: Lock = "now") -> Iterator[Connection]:
        """It upgrades the store first, if need be. Answers leave the state, and its caches, alone."""
        with self.database.transaction(writes=True, lock=lock) as connection:
            if not self._is_current(connection):
                self._upgrade(connection)
            yield connection
            if changes_state:
                renew(connection, "state")

    @contextmanager
    def writing(self) -> Iterator[Snapshot]:
        """The state before the change."""
        try:
            with self.transaction(), self.reading() as snapshot:
                snapshot.slots  # noqa: B018 - read before any slot is added
                yield snapshot
        except (InputError, OptionError):  # a refusal comes before any slot is added or removed
            raise
        except BaseException:
            self._latest = None  # it may have kept figures of the slots that were rolled back
            raise
        if self._latest is None:  # it is never given out again, but the next state takes over what it keeps
            snapshot.state, self._latest = "", snapshot

    def upgrade(self) -> bool:
        """Whether it was in an earlier format."""
        with self.database.transaction(writes=True) as connection:
            is_old_format = schema.format_version(connection, self.database.name) < schema.FORMAT_VERSION
            if not self._is_current(connection):
                self._upgrade(connection)
        return is_old_format

    def refit(self, learn: Callable[[Snapshot], Value]) -> Value:
        """Others may write while it learns. It starts again if they change what it learns from."""
        while True:
            self.upgrade()  # and a file that cannot be written is refused before the work
            with self.database.transaction(writes=True, lock="later") as connection:
                stage = Stage(connection)
                with self.reading() as snapshot:
                    result = learn(snapshot)
                if stage.publish():
                    renew(connection, "state")
                    return result

    def _is_current(self, connection: Connection) -> bool:
        if schema.format_version(connection, self.database.name) < schema.FORMAT_VERSION:
            return False
        return bool(get_fact(connection, "versions") == schema.key_versions())

    def _upgrade(self, connection: Connection) -> None:
        from yomifuda.store.migrations import migrate

        migrate(connection, schema.format_version(connection, self.database.name))
        renew(connection, "model_state")
        self._index_again(Snapshot(self.database, ""))
        renew(connection, "model_state")
        renew(connection, "state")

    def _upgraded(self, is_old_format: bool, marks: object) -> "Store":
        """Reading never changes a file's format, so an old or read-only store is read through a copy."""
        with self._upgrading:
            if self.database.is_writable and not is_old_format:
                self.upgrade()
                return self
            if (stand_in := self._stand_in) is None or stand_in[0] != marks:
                code = "store.old_format" if is_old_format else "store.old_index"
                logging.getLogger("yomifuda").warning(Message(code, name=self.database.name))
                copy = self._copy()
                copy.database.name = self.database.name
                with copy.transaction():
                    self._stand_in = stand_in = marks, copy
            return stand_in[1]

    def _copy(self) -> "Store":
        copy = Store(None, self._index_again)
        with self.database.borrowed() as source, copy.database.borrowed() as target:
            source.backup(target)
        return copy


def _made_by_people(path: Path) -> tuple[dict[str, dict[str, bool]], dict[str, str]]:
    """The answers and definitions of the collection there, as far as they can be read."""
    readers, definitions = {}, {}
    if path.exists():
        with suppress(UnreadableError), closing(Database(path)) as old, old.transaction() as connection:
            readers = answers.all_answers(connection)
            definitions = get_fact(connection, "definitions")  # format 1 has none
    return readers, definitions


def _release(database: Database, draft_folder: Path | None, owner: int) -> None:
    database.close()
    if draft_folder and os.getpid() == owner:  # a forked child's exit leaves it to the parent
        discard(draft_folder)
