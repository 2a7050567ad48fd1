"""The user's rows in a store. A document's position orders it, and stays when it is replaced."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from yomifuda.core.documents import Document

LONGEST_CELL = 200  # longer values are text, and are not offered for filtering or grouping
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_COLUMNS = "position, id, title, own_tags, text, row"


class StoredDocument(NamedTuple):
    position: int
    id: str
    document: Document
    row: bytes  # a JSON object with every field as it came


def storable(text: str) -> str:
    """SQLite's text holds no NUL or lone surrogate. Offsets stay, and the row keeps the original."""
    return _UNSTORABLE.sub("\n", text)


def put_documents(
    connection: Connection, stored: Sequence[StoredDocument], cells: Sequence[Mapping[str, str]]
) -> None:
    connection.executemany(
        "REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?)",
        (
            (position, id_, storable(title), json.dumps(tags) if tags else "[]", storable(text), row)
            for position, id_, (text, title, tags), row in stored
        ),
    )
    connection.executemany(
        "INSERT INTO cells VALUES (?, ?, ?)",
        (
            (storable(name), each.position, storable(value))
            for each, values in zip(stored, cells, strict=True)
            for name, value in values.items()
            if 0 < len(value) <= LONGEST_CELL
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
        names.append(found[0])
    return names


def cells_of(connection: Connection, name: str) -> list[tuple[int, str]]:
    return connection.execute("SELECT position, value FROM cells WHERE name = ?", (name,)).fetchall()


def _stored(row: tuple[int, str, str, str, str, bytes]) -> StoredDocument:
    position, id_, title, tags, text, fields = row
    return StoredDocument(
        position, id_, Document(text, title, () if tags == "[]" else tuple(json.loads(tags))), fields
    )


def all_documents(connection: Connection) -> Iterator[StoredDocument]:
    return map(_stored, connection.execute(f"SELECT {_COLUMNS} FROM documents ORDER BY position"))


def document_at(connection: Connection, position: int) -> StoredDocument:
    return _stored(
        connection.execute(f"SELECT {_COLUMNS} FROM documents WHERE position = ?", (position,)).fetchone()
    )


def document_with_id(connection: Connection, id_: str) -> StoredDocument | None:
    row = connection.execute(f"SELECT {_COLUMNS} FROM documents WHERE id = ?", (storable(id_),)).fetchone()
    return row and _stored(row)


def positions_containing(connection: Connection, text: str) -> list[int]:
    """Reads every document. ASCII letters match in either case."""
    pattern = "%" + re.sub(r"[%_\\]", r"\\\g<0>", storable(text)) + "%"
    query = r"SELECT position FROM documents WHERE text LIKE ?1 ESCAPE '\' OR title LIKE ?1 ESCAPE '\'"
    return [position for (position,) in connection.execute(query, (pattern,))]
