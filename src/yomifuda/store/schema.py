"""The tables of a store, and which files count as one."""

import sqlite3

from yomifuda.core.errors import StoreError
from yomifuda.store.errors import UnreadableError

APPLICATION_ID = 0x796F6D69  # "yomi"
FORMAT_VERSION = 1

_TABLES = """
CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL, checksum INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE arrays (
    name TEXT NOT NULL, part INTEGER NOT NULL, type TEXT NOT NULL, shape TEXT NOT NULL,
    checksum INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (name, part)
);
CREATE TABLE documents (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, title TEXT NOT NULL, own_tags TEXT NOT NULL,
    text TEXT NOT NULL, row BLOB NOT NULL, checksum INTEGER NOT NULL
);
CREATE TABLE cells (
    name TEXT NOT NULL, position INTEGER NOT NULL, value TEXT NOT NULL, PRIMARY KEY (name, position)
) WITHOUT ROWID;
CREATE TABLE postings (key INTEGER NOT NULL, first_slot INTEGER NOT NULL, data BLOB NOT NULL);
CREATE UNIQUE INDEX postings_by_key ON postings (key, first_slot);
CREATE TABLE readers (name TEXT PRIMARY KEY, token TEXT NOT NULL UNIQUE) WITHOUT ROWID;
CREATE TABLE answers (
    number INTEGER PRIMARY KEY AUTOINCREMENT, reader TEXT NOT NULL, term TEXT NOT NULL,
    known INTEGER NOT NULL, UNIQUE (reader, term)
);
CREATE TABLE phrases (key INTEGER PRIMARY KEY, text TEXT NOT NULL);
"""


def create(connection: sqlite3.Connection) -> None:
    connection.executescript(
        f"""PRAGMA page_size = 16384; PRAGMA application_id = {APPLICATION_ID};
        PRAGMA user_version = {FORMAT_VERSION}; {_TABLES}"""
    )


def require_store(connection: sqlite3.Connection, name: str) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise UnreadableError(f"{name} is not a yomifuda collection")
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise StoreError(
            f"{name} was saved by a newer yomifuda (format {version}, not {FORMAT_VERSION}); "
            "upgrade to open it"
        )
    connection.execute("SELECT 1 FROM facts LIMIT 0")  # makes SQLite read the definitions of the tables


def has_our_mark(header: bytes) -> bool:
    """For a file that SQLite cannot open."""
    return header[68:72] == APPLICATION_ID.to_bytes(4, "big")
