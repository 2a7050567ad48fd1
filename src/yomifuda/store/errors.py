"""What SQLite's failures mean to the user."""

import sqlite3

from yomifuda.core.errors import StoreError


class UnreadableError(StoreError):
    """The file is damaged, or was never a collection."""


def busy_error(name: str) -> StoreError:
    return StoreError(f"{name} is being changed by another program; try again when that has finished")


def damaged_error(detail: str, name: str = "the collection") -> StoreError:
    return UnreadableError(f"{name} is damaged ({detail}); restore it from a copy, or build it again")


def store_error(name: str, error: sqlite3.DatabaseError) -> StoreError:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return busy_error(name)
        case sqlite3.SQLITE_NOTADB:
            return UnreadableError(f"{name} is not a yomifuda collection, or is damaged")
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return StoreError(
                f"cannot use {name}: the disk is full or failing ({error}); nothing was changed"
            )
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return StoreError(f"cannot use {name}: it is read-only, or access is denied ({error})")
    return damaged_error(str(error).partition(" with text ")[0], name)  # which would quote a whole document
