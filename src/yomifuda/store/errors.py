"""What SQLite's failures mean to the user, and the checksums that notice damage which SQLite does not."""

import sqlite3
import zlib

from yomifuda.core.errors import StoreError
from yomifuda.messages import Message


class UnreadableError(StoreError):
    """The file is damaged, or was never a collection."""


def busy_error(name: str) -> StoreError:
    return StoreError("store.busy", name=name)


def damaged_error(part: str, name: str | None = None) -> StoreError:
    return UnreadableError("store.damaged", name=name or Message("store.the_collection"), part=part)


def store_error(name: str, error: sqlite3.DatabaseError) -> StoreError:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return busy_error(name)
        case sqlite3.SQLITE_NOTADB:
            return UnreadableError("store.not_a_database", name=name)
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return StoreError("store.disk_fault", name=name, cause=str(error))
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return StoreError("store.denied", name=name, cause=str(error))
    return damaged_error(str(error).partition(" with text ")[0], name)  # which would quote a whole document


def checksum_of(*values: object) -> int:
    """Of values of any type, since damage can change a value's type too."""
    total = 0
    for value in values:
        total = zlib.crc32(value if isinstance(value, bytes) else str(value).encode(), total)
    return total
