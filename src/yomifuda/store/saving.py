"""Copy a store to its place. Whatever happens meanwhile, the target is as it was or a whole copy."""

import os
import secrets
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from yomifuda.core.errors import StoreError
from yomifuda.core.temp_files import discard, track
from yomifuda.store.database import Database, fold_log, require_room
from yomifuda.store.errors import UnreadableError, busy_error, store_error


def save_copy(database: Database, target: Path, overwrite: bool) -> None:
    require_room(target, overwrite)
    try:
        with database.borrowed() as source:
            if target.exists():
                with suppress(UnreadableError):  # SQLite cannot write to it, so a new file takes its place
                    _copy_over(source, target)
                    return
            _copy_to_new(source, target, overwrite)
    except OSError as error:
        raise StoreError(f"cannot write {target}: {error.strerror}") from None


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
