"""Connections, transactions and copies. A write happens whole or not at all, and never holds up a reader."""

import logging
import os
import secrets
import sqlite3
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Literal
from urllib.parse import quote

from yomifuda.core.errors import StoreError
from yomifuda.core.temp_files import discard, track
from yomifuda.messages import Message
from yomifuda.store import schema
from yomifuda.store.errors import UnreadableError, busy_error, damaged_error, store_error

WAIT_SECONDS = 30  # for another writer
_DRAFT_CACHE_KB = 32_000  # for the index of ids, which grows at random places
_LAST_SECONDS = 2  # for other threads to give back their connections, when the process ends
# When a write takes the lock: within `WAIT_SECONDS`, however long that takes, or when its caller does.
Lock = Literal["now", "patiently", "later"]
_databases: "weakref.WeakSet[Database]" = weakref.WeakSet()
_is_ending = threading.Event()


class Database:
    """Any number of threads may share it: each transaction borrows a connection of its own."""

    def __init__(self, path: Path, is_draft: bool = False) -> None:
        """A draft is a private, temporary file, which need not survive a crash."""
        self.path, self.is_draft = path.absolute(), is_draft
        self.name = Message("store.new_collection") if is_draft else str(path)
        self._idle: list[sqlite3.Connection] = []
        self._lent: set[sqlite3.Connection] = set()
        _databases.add(self)
        self._local, self._is_closed = threading.local(), False
        if is_draft:
            with self._naming_errors(), closing(sqlite3.connect(path)) as connection:
                schema.create(connection)
        elif not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises in a forbidden folder
            raise StoreError("store.missing", name=self.name)

    @property
    def connection(self) -> sqlite3.Connection:
        """That of this thread's open transaction."""
        connection: sqlite3.Connection = self._local.connection
        return connection

    @contextmanager
    def transaction(self, writes: bool = False, lock: Lock = "now") -> Iterator[sqlite3.Connection]:
        """A read within another transaction of this thread is part of that one."""
        if getattr(self._local, "connection", None) is not None:
            if writes:
                raise StoreError("store.nested_change", name=self.name)
            yield self.connection
            return
        with self.borrowed() as connection:
            if writes and lock != "later":
                self._lock(connection, is_patient=lock == "patiently")
            else:
                connection.execute("BEGIN")
            self._local.connection, self._local.writes = connection, writes
            try:
                yield connection
                connection.execute("COMMIT")
            finally:
                self._local.connection, self._local.writes = None, False
                connection.rollback()
            if writes:
                fold_log(connection)

    def _lock(self, connection: sqlite3.Connection, is_patient: bool) -> None:
        while True:
            try:
                connection.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                if not is_patient or error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
                logging.getLogger("yomifuda").warning(Message("store.waiting", name=self.name))

    @property
    def is_writing(self) -> bool:
        """In this thread."""
        return getattr(self._local, "writes", False)

    @contextmanager
    def borrowed(self) -> Iterator[sqlite3.Connection]:
        if (self._is_closed and self.is_draft) or _is_ending.is_set():
            raise StoreError("store.closed")
        with self._naming_errors():
            try:
                connection, is_frozen = self._idle.pop(), False
            except IndexError:
                is_frozen = self._is_frozen()
                connection = self._connect(is_frozen)
            self._lent.add(connection)
            try:
                yield connection
            except BaseException:
                connection.close()  # a query that was cut short would hold it at this state
                raise
            else:
                if is_frozen or self._is_closed:  # a frozen one never notices what the file's owner changes
                    connection.close()
                else:
                    self._idle.append(connection)
            finally:
                self._lent.discard(connection)

    def close(self) -> None:
        self._is_closed = True
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    @property
    def is_writable(self) -> bool:
        path = self.path.resolve()
        return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)

    def _is_frozen(self) -> bool:
        """Readers of a write-ahead log keep files beside it, which only one who may write should make."""
        return not self.is_writable and self.path.exists() and not Path(f"{self.path.resolve()}-wal").exists()

    def _connect(self, is_frozen: bool) -> sqlite3.Connection:
        address = sqlite_uri(self.path) + ("?mode=ro&immutable=1" if is_frozen else "?mode=rw")
        connection = sqlite3.connect(
            address, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
        try:
            schema.format_version(connection, self.name)
            connection.execute(
                "SELECT 1 FROM facts LIMIT 0"
            )  # makes SQLite read the definitions of the tables
            connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA secure_delete = ON;")
            if self.is_draft:
                connection.executescript(f"PRAGMA synchronous = OFF; PRAGMA cache_size = -{_DRAFT_CACHE_KB};")
        except UnicodeDecodeError:  # of SQLite's message, which quotes the damage
            connection.close()
            raise damaged_error("sqlite_schema", self.name) from None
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
            raise store_error(self.name, error) from None


def close_all() -> None:
    """For a process that is about to end. Unfinished changes are undone, and SQLite deletes its logs."""
    _is_ending.set()

    def lent() -> list[sqlite3.Connection]:
        return [connection for database in list(_databases) for connection in list(database._lent)]

    for database in list(_databases):
        database.close()
    deadline = time.monotonic() + _LAST_SECONDS
    while lent() and time.monotonic() < deadline:
        for connection in lent():
            with suppress(sqlite3.ProgrammingError):  # just closed
                connection.interrupt()
        time.sleep(0.01)
    for connection in lent():  # its thread is busy outside SQLite
        connection.close()


def sqlite_uri(path: PurePath) -> str:
    """`Path.as_uri` makes the server of a Windows share the URI's host, which SQLite refuses."""
    return "file://" + quote(os.fsencode("/" + path.as_posix().removeprefix("/")), safe="/:")


def fold_log(connection: sqlite3.Connection) -> None:
    """Move committed changes into the one file, so that a copy of it is whole. Readers may put this off."""
    with suppress(sqlite3.OperationalError):  # they are safe in the log meanwhile
        connection.execute("PRAGMA wal_checkpoint(PASSIVE)")


def require_room(target: Path, overwrite: bool) -> None:
    """Refuse a place to save at, before any work is done for it."""
    try:
        if not target.parent.is_dir():
            raise StoreError("store.no_folder", name=target, folder=target.parent)
        if not os.access(target.parent, os.W_OK):
            raise StoreError("store.read_only_folder", name=target)
        if target.exists() or target.is_symlink():
            if not overwrite:
                raise StoreError("store.exists", name=target)
            _require_replaceable(target)
    except OSError as error:
        raise StoreError("store.cannot_write", name=target, cause=error.strerror) from None


def _require_replaceable(target: Path) -> None:
    """Only a collection, even a damaged one, is ever replaced: never the user's other files."""
    if target.is_file():
        if not os.access(target, os.W_OK):
            raise StoreError("store.read_only", name=target)
        with suppress(UnreadableError), closing(Database(target)) as existing, existing.borrowed():
            return
        with target.open("rb") as file:  # only now, since closing a file drops this process's locks on it
            header = file.read(100)
        if not header or schema.has_our_mark(header):
            return
    raise StoreError("store.not_replaced", name=target)


def save_copy(database: Database, target: Path, overwrite: bool) -> None:
    """Whatever happens meanwhile, the target is as it was or a whole copy."""
    require_room(target, overwrite)
    try:
        with database.borrowed() as source:
            if target.exists():
                with suppress(UnreadableError):  # SQLite cannot write to it, so a new file takes its place
                    _copy_over(source, target)
                    return
            _copy_to_new(source, target, overwrite)
    except OSError as error:
        raise StoreError("store.cannot_write", name=target, cause=error.strerror) from None


def _copy_over(source: sqlite3.Connection, target: Path) -> None:
    """In one transaction of the old file, so that its readers and its log stay in step with it."""

    def give_up_if_busy(status: int, remaining: int, total: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise busy_error(str(target))

    with closing(Database(target)) as existing, existing.borrowed() as connection:
        source.backup(connection, progress=give_up_if_busy)
        fold_log(connection)


def _copy_to_new(source: sqlite3.Connection, target: Path, overwrite: bool) -> None:
    partial = track(target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.partial"))
    try:
        with closing(sqlite3.connect(partial)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = WAL")
        require_room(target, overwrite)
        _delete_log(target)  # an earlier collection's would be replayed into this one
        partial.replace(target)
        _sync_folder(target.parent)
    except sqlite3.DatabaseError as error:
        raise store_error(str(target), error) from None
    finally:
        discard(partial)
        _delete_log(partial)


def _delete_log(path: Path) -> None:
    for suffix in ("-wal", "-shm", "-journal"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
