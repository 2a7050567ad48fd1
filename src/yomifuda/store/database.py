"""Connections and transactions. A write happens whole or not at all, and never holds up a reader."""

import os
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from yomifuda.core.errors import StoreError
from yomifuda.store import schema

WAIT_SECONDS = 30  # for another writer


class Database:
    """Any number of threads may share it: each transaction borrows a connection of its own."""

    def __init__(self, path: Path, is_draft: bool = False) -> None:
        """A draft is a private, temporary file, which need not survive a crash."""
        self.path, self.is_draft = path.absolute(), is_draft
        self._name = "the new collection" if is_draft else str(path)
        self._idle: list[sqlite3.Connection] = []
        self._local = threading.local()
        if is_draft:
            with self._naming_errors(), closing(sqlite3.connect(path)) as connection:
                schema.create(connection)
        elif not path.is_file():
            raise StoreError(f"there is no collection at {path}; `yomifuda build` makes one")

    @property
    def connection(self) -> sqlite3.Connection:
        """That of this thread's open transaction."""
        connection: sqlite3.Connection = self._local.connection
        return connection

    @contextmanager
    def transaction(self, writes: bool = False) -> Iterator[sqlite3.Connection]:
        """Within another transaction of this thread, it is part of that one."""
        if getattr(self._local, "connection", None) is not None:
            yield self.connection
            return
        with self.borrowed() as connection:
            connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            self._local.connection = connection
            try:
                yield connection
                connection.execute("COMMIT")
            finally:
                self._local.connection = None
                connection.rollback()
            if writes:
                _fold_log(connection)

    @contextmanager
    def borrowed(self) -> Iterator[sqlite3.Connection]:
        with self._naming_errors():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            finally:
                self._idle.append(connection)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _connect(self) -> sqlite3.Connection:
        # Readers of a write-ahead log keep a file beside it, which a read-only folder forbids.
        is_frozen = not os.access(self.path.parent, os.W_OK) and not Path(f"{self.path}-wal").exists()
        address = self.path.as_uri() + ("?immutable=1" if is_frozen else "?mode=rw")
        connection = sqlite3.connect(
            address, WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
        try:
            schema.require_store(connection, self._name)
            connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA secure_delete = ON;")
            if self.is_draft:
                connection.execute("PRAGMA synchronous = OFF")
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

    def copy_to(self, target: Path, overwrite: bool) -> None:
        """Whatever happens meanwhile, the target ends up as it was or as a whole copy."""
        require_room(target, overwrite)
        try:
            with self.borrowed() as source:
                if target.exists():
                    _copy_over(source, target)
                else:
                    _copy_to_new(source, target)
        except OSError as error:
            raise StoreError(f"cannot write {target}: {error.strerror}") from None


def require_room(target: Path, overwrite: bool) -> None:
    """Refuse a place to save at, before any work is done for it."""
    if not target.parent.is_dir():
        raise StoreError(f"cannot write {target}: there is no folder {target.parent}")
    if not os.access(target.parent, os.W_OK):
        raise StoreError(f"cannot write {target}: its folder is read-only")
    if os.path.lexists(target):
        if not overwrite:
            raise StoreError(f"{target} exists already; --force (overwrite=True in Python) replaces it")
        with closing(Database(target)) as existing, existing.borrowed():
            pass  # only a collection is ever replaced, never the user's other files


def _copy_over(source: sqlite3.Connection, target: Path) -> None:
    """In one transaction of the old file, so that its readers and its log stay in step with it."""

    def give_up_if_busy(status: int, remaining: int, total: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise _busy_error(str(target))

    with closing(Database(target)) as existing, existing.borrowed() as connection:
        source.backup(connection, progress=give_up_if_busy)
        _fold_log(connection)


def _copy_to_new(source: sqlite3.Connection, target: Path) -> None:
    partial = target.with_name(f".{target.name}.{secrets.token_hex(4)}.partial")
    try:
        with closing(sqlite3.connect(partial)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = WAL")
        require_room(target, overwrite=False)
        for leftover in (
            "-wal",
            "-shm",
        ):  # of a collection that was deleted; it would be replayed into this one
            Path(f"{target}{leftover}").unlink(missing_ok=True)
        partial.rename(target)
    except sqlite3.DatabaseError as error:
        raise store_error(str(target), error) from None
    finally:
        partial.unlink(missing_ok=True)


def _fold_log(connection: sqlite3.Connection) -> None:
    """Move committed changes into the one file, so that a copy of it is whole. Readers may put this off."""
    with suppress(sqlite3.OperationalError):  # they are safe in the log meanwhile
        connection.execute("PRAGMA wal_checkpoint(PASSIVE)")


def _busy_error(name: str) -> StoreError:
    return StoreError(f"{name} is being changed by another program; try again when that has finished")


def store_error(name: str, error: sqlite3.DatabaseError) -> StoreError:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return _busy_error(name)
        case sqlite3.SQLITE_NOTADB:
            return StoreError(f"{name} is not a yomifuda collection, or is damaged")
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return StoreError(
                f"cannot use {name}: the disk is full or failing ({error}); nothing was changed"
            )
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return StoreError(f"cannot use {name}: it is read-only, or access is denied ({error})")
    return damaged_error(str(error), name)


def damaged_error(detail: str, name: str = "the collection") -> StoreError:
    return StoreError(f"{name} is damaged ({detail}); restore it from a copy, or build it again")
