"""The user's rows in a store. A document's position orders it, and stays when it is replaced."""

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from sqlite3 import Connection
from typing import Any, NamedTuple

import numpy as np

from yomifuda.core.arrays import Ints
from yomifuda.core.documents import Document
from yomifuda.core.names import UNSTORABLE
from yomifuda.store.errors import checksum_of, damaged_error
from yomifuda.store.values import insert_rows

LONGEST_CELL = 200  # longer values are text, and are not offered for filtering or grouping
_COLUMNS = "position, id, title, own_tags, text, row, checksum"
_ROWS_AT_ONCE, _CELLS_AT_ONCE = 200, 50_000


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
    insert_rows(connection, "INSERT INTO documents", ((*row, _checksum(*row)) for row in rows))
    insert_rows(
        connection,
        "REPLACE INTO cells",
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


def cells_of(connection: Connection, name: str, position_count: int) -> tuple[Ints, list[str]]:
    """The positions that have a value in this column, and those values. As JSON, many come in one step."""
    query = """SELECT json_group_array(position), json_group_array(value) FROM cells
        WHERE name = ? AND position >= ? AND position < ?"""
    positions, cells = list[Ints](), list[str]()
    for first, end in pairwise([*range(0, position_count, _CELLS_AT_ONCE), math.inf]):
        more, values = map(json.loads, connection.execute(query, (name, first, end)).fetchone())
        if not more:
            continue
        places = np.array(more)
        is_typed = places.dtype.kind == "i" and set(map(type, values)) == {str}
        if not is_typed or not 0 <= places.min() <= places.max() < position_count:
            raise damaged_error("cells")
        positions.append(places)
        cells += values
    return np.concatenate([np.empty(0, np.int64), *positions]), cells


def _checksum(position: int, id_: str, title: str, tags: str, text: str, row: bytes) -> int:
    return checksum_of(f"{position}{id_}{title}{tags}{text}", row)


def _stored(row: tuple[Any, ...] | None) -> StoredDocument:
    if row is None or _checksum(*row[:-1]) != row[-1] or not isinstance(row[-2], bytes):
        raise damaged_error("documents")
    position, id_, title, tags, text, fields, _ = row
    return StoredDocument(
        position, id_, Document(text, title, () if tags == "[]" else tuple(json.loads(tags))), fields
    )


def documents_at(connection: Connection, positions: Ints) -> Iterator[StoredDocument]:
    """In the order given."""
    query = f"SELECT {_COLUMNS} FROM documents WHERE position IN (SELECT value FROM json_each(?))"
    for first in range(0, len(positions), _ROWS_AT_ONCE):
        some = positions[first : first + _ROWS_AT_ONCE].tolist()
        rows = {row[0]: row for row in connection.execute(query, (json.dumps(some),))}
        yield from map(_stored, map(rows.get, some))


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
