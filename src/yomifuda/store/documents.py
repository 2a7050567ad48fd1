"""The user's rows in a store. A document's position orders it, and stays when it is replaced."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from sqlite3 import Connection
from typing import Any, NamedTuple

from yomifuda.core.documents import Document
from yomifuda.core.names import UNSTORABLE
from yomifuda.store.errors import checksum_of, damaged_error

LONGEST_CELL = 200  # longer values are text, and are not offered for filtering or grouping
_COLUMNS = "position, id, title, own_tags, text, row, checksum"
_ROWS_AT_ONCE = 200


class StoredDocument(NamedTuple):
    position: int
    id: str
    document: Document
    row: bytes  # a JSON object with every field as it came


def storable(text: str) -> str:
    """Offsets stay, and the row keeps the original."""
    return UNSTORABLE.sub("\n", text)


def put_documents(
    connection: Connection, stored: Sequence[StoredDocument], cells: Sequence[Mapping[str, str]]
) -> None:
    rows = (
        (position, id_, storable(title), json.dumps(tags) if tags else "[]", storable(text), row)
        for position, id_, (text, title, tags), row in stored
    )
    connection.executemany(
        "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)", ((*row, checksum_of(*row)) for row in rows)
    )
    connection.executemany(
        "REPLACE INTO cells VALUES (?, ?, ?)",
        (
            (storable(name), each.position, storable(value))
            for each, values in zip(stored, cells, strict=True)
            for name, value in values.items()
            if name and 0 < len(value) <= LONGEST_CELL
        ),
    )


def delete_documents(connection: Connection, positions: Sequence[int]) -> None:
    connection.executemany("DELETE FROM documents WHERE position = ?", zip(positions))
    names = cell_names(connection)
    connection.executemany(
        "DELETE FROM cells WHERE name = ? AND position = ?",
        ((name, place) for name in names for place in positions),
    )


def cell_names(connection: Connection) -> list[str]:
    names: list[str] = []
    query = "SELECT name FROM cells WHERE name > ? ORDER BY name LIMIT 1"
    while found := connection.execute(query, (names[-1] if names else "",)).fetchone():
        if not isinstance(found[0], str) or (names and found[0] <= names[-1]):
            raise damaged_error("cells")
        names.append(found[0])
    return names


def cells_of(connection: Connection, name: str, position_count: int) -> tuple[list[int], list[str]]:
    """The positions that have a value in this column, and those values."""
    rows = connection.execute("SELECT position, value FROM cells WHERE name = ?", (name,)).fetchall()
    if not all(type(at) is int and 0 <= at < position_count and type(cell) is str for at, cell in rows):
        raise damaged_error("cells")
    return [at for at, _ in rows], [cell for _, cell in rows]


def _stored(row: tuple[Any, ...] | None) -> StoredDocument:
    if row is None or checksum_of(*row[:-1]) != row[-1] or not isinstance(row[-2], bytes):
        raise damaged_error("documents")
    position, id_, title, tags, text, fields, _ = row
    return StoredDocument(
        position, id_, Document(text, title, () if tags == "[]" else tuple(json.loads(tags))), fields
    )


def all_documents(connection: Connection) -> Iterator[StoredDocument]:
    """In finished queries: one left open would hold the connection at this state after its transaction."""
    query, last = f"SELECT {_COLUMNS} FROM documents WHERE position > ? ORDER BY position LIMIT ?", -1
    while rows := connection.execute(query, (last, _ROWS_AT_ONCE)).fetchall():
        yield from map(_stored, rows)
        last = rows[-1][0]


def document_at(connection: Connection, position: int) -> StoredDocument:
    return _stored(
        connection.execute(f"SELECT {_COLUMNS} FROM documents WHERE position = ?", (position,)).fetchone()
    )


def document_with_id(connection: Connection, id_: str) -> StoredDocument | None:
    row = connection.execute(f"SELECT {_COLUMNS} FROM documents WHERE id = ?", (storable(id_),)).fetchone()
    return row and _stored(row)


def positions_containing(connection: Connection, text: str, start: int, most: int) -> list[int]:
    """The first from `start` on that have the text's words, in order. ASCII letters match in either case."""
    pieces = (re.sub(r"[%_\\]", r"\\\g<0>", piece) for piece in storable(text).split())
    query = r"""SELECT position FROM documents
        WHERE position >= ?2 AND (text LIKE ?1 ESCAPE '\' OR title LIKE ?1 ESCAPE '\')
        ORDER BY position LIMIT ?3"""
    return [position for (position,) in connection.execute(query, (f"%{'%'.join(pieces)}%", start, most))]


def texts_at(connection: Connection, positions: Sequence[int]) -> list[Document]:
    """Quicker than whole documents, and unchecked. `positions` must rise."""
    query = """SELECT text, title FROM documents
        WHERE position IN (SELECT value FROM json_each(?)) ORDER BY position"""
    rows = connection.execute(query, (json.dumps(positions),)).fetchall()
    if len(rows) != len(positions) or not all(type(text) is type(title) is str for text, title in rows):
        raise damaged_error("documents")
    return [Document(*row) for row in rows]
