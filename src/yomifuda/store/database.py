"""Connections and transactions. A write happens whole or not at all, and never holds up a reader."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from yomifuda.core.errors import StoreError
from yomifuda.store import schema
from yomifuda.store.errors import UnreadableError, damaged_error, store_error

WAIT_SECONDS = 30  # for another writer


class Database:
    """Any number of threads may share it: each transaction borrows a connection of its own."""

    def __init__(self, path: Path, is_draft: bool = False) -> None:
        """A draft is a private, temporary file, which need not survive a crash."""
        self.path, self.is_draft = path.absolute(), is_draft
        self._name = "the new collection" if is_draft else str(path)
        self._idle: list[sqlite3.Connection] = []
        self._local, self._is_closed = threading.local(), False
        if is_draft:
            with self._naming_errors(), closing(sqlite3.connect(path)) as connection:
                schema.create(connection)
        elif not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises in a forbidden folder
            raise StoreError(f"there is no collection at {path}; `yomifuda build` makes one")

    @property
    def connection(self) -> sqlite3.Connection:
        """That of this thread's open transaction."""
        connection: sqlite3.Connection = self._local.connection
        return connection

    @contextmanager
    def transaction(self, writes: bool = False) -> Iterator[sqlite3.Connection]:
        """A read within another transaction of this thread is part of that one."""
        if getattr(self._local, "connection", None) is not None:
            if writes:
                raise StoreError(f"{self._name} cannot be changed while this thread reads or changes it")
            yield self.connection
            return
        with self.borrowed() as connection:
            connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            self._local.connection, self._local.writes = connection, writes
            try:
                yield connection
                connection.execute("COMMIT")
            finally:
                self._local.connection, self._local.writes = None, False
                connection.rollback()
            if writes:
                fold_log(connection)

    @property
    def is_writing(self) -> bool:
        """In this thread."""
        return getattr(self._local, "writes", False)

    @contextmanager
    def borrowed(self) -> Iterator[sqlite3.Connection]:
        if self._is_closed and self.is_draft:
            raise StoreError("the collection was closed before it was saved")
        with self._naming_errors():
            try:
                connection, is_frozen = self._idle.pop(), False
            except IndexError:
                is_frozen = self._is_frozen()
                connection = self._connect(is_frozen)
            try:
                yield connection
            except BaseException:
                connection.close()  # a query that was cut short would hold it at this state
                raise
            if is_frozen or self._is_closed:  # a frozen one never notices what the file's owner changes
                connection.close()
            else:
                self._idle.append(connection)

    def close(self) -> None:
        self._is_closed = True
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _is_frozen(self) -> bool:
        """Readers of a write-ahead log keep files beside it, which only one who may write should make."""
        path = self.path.resolve()
        may_write = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
        return not may_write and path.exists() and not Path(f"{path}-wal").exists()

    def _connect(self, is_frozen: bool) -> sqlite3.Connection:
        address = self.path.as_uri() + ("?mode=ro&immutable=1" if is_frozen else "?mode=rw")
        connection = sqlite3.connect(
            address, WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
        try:
            schema.require_store(connection, self._name)
            connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA secure_delete = ON;")
            if self.is_draft:
                connection.execute("PRAGMA synchronous = OFF")
        except UnicodeDecodeError:  # of SQLite's message, which quotes the damage
            connection.close()
            raise damaged_error("its tables are unreadable", self._name) from None
        except BaseException:
            connection.close()
            raise
        return connection

    @contextmanager
    def _naming_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise  # our own fault
        except sqlite3.DatabaseError as error:
            raise store_error(self._name, error) from None


def fold_log(connection: sqlite3.Connection) -> None:
    """Move committed changes into the one file, so that a copy of it is whole. Readers may put this off."""
    with suppress(sqlite3.OperationalError):  # they are safe in the log meanwhile
        connection.execute("PRAGMA wal_checkpoint(PASSIVE)")


def require_room(target: Path, overwrite: bool) -> None:
    """Refuse a place to save at, before any work is done for it."""
    try:
        if not target.parent.is_dir():
            raise StoreError(f"cannot write {target}: there is no folder {target.parent}")
        if not os.access(target.parent, os.W_OK):
            raise StoreError(f"cannot write {target}: its folder is read-only")
        if target.exists() or target.is_symlink():
            if not overwrite:
                raise StoreError(f"{target} exists already; --force (overwrite=True in Python) replaces it")
            _require_replaceable(target)
    except OSError as error:
        raise StoreError(f"cannot write {target}: {error.strerror}") from None


def _require_replaceable(target: Path) -> None:
    """Only a collection, even a damaged one, is ever replaced: never the user's other files."""
    if target.is_file():
        if not os.access(target, os.W_OK):
            raise StoreError(f"cannot write {target}: it is read-only")
        with suppress(UnreadableError), closing(Database(target)) as existing, existing.borrowed():
            return
        with target.open("rb") as file:  # only now, since closing a file drops this process's locks on it
            header = file.read(100)
        if not header or schema.has_our_mark(header):
            return
    raise StoreError(
        f"{target} is not a yomifuda collection, so it is not replaced; delete it, or choose another name"
    )
