"""Named values in a store: small ones as JSON, and arrays in parts that can be appended to."""

import json
import math
from sqlite3 import Connection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yomifuda.store.checksums import checksum_of
from yomifuda.store.errors import damaged_error

_PART_BYTES = 64 << 20
_TYPES = frozenset("|b1 |u1 <i2 <u2 <i4 <u4 <i8 <u8 <f2 <f4 <f8".split())


def get_fact(connection: Connection, name: str) -> Any:
    row = connection.execute("SELECT json, checksum FROM facts WHERE name = ?", (name,)).fetchone()
    if row is None or checksum_of(row[0]) != row[1]:
        raise damaged_error(f"{name} is unreadable")
    return json.loads(row[0])


def set_fact(connection: Connection, name: str, value: Any) -> None:
    text = json.dumps(value, default=lambda number: number.item())  # NumPy's scalars
    connection.execute("REPLACE INTO facts VALUES (?, ?, ?)", (name, text, checksum_of(text)))


def get_array(connection: Connection, name: str) -> NDArray[Any]:
    parts: list[NDArray[Any]] = []
    query = "SELECT type, shape, checksum, data FROM arrays WHERE name = ? ORDER BY part"
    for type_, shape, checksum, data in connection.execute(query, (name,)):
        if (
            type_ not in _TYPES
            or not isinstance(data, bytes)
            or checksum_of(name, len(parts), type_, shape, data) != checksum
        ):
            raise damaged_error(f"{name} fails its checksum")
        parts.append(np.frombuffer(data, type_).reshape(json.loads(shape)))
    if not parts:
        raise damaged_error(f"{name} is missing")
    return np.concatenate(parts)


def append_array(connection: Connection, name: str, values: NDArray[Any]) -> None:
    values = values.astype(values.dtype.newbyteorder("<"), copy=False)
    first = connection.execute("SELECT count(*) FROM arrays WHERE name = ?", (name,)).fetchone()[0]
    for number, part in enumerate(
        np.array_split(values, max(math.ceil(values.nbytes / _PART_BYTES), 1)), first
    ):
        type_, shape, data = part.dtype.str, json.dumps(part.shape), part.tobytes()
        checksum = checksum_of(name, number, type_, shape, data)
        connection.execute(
            "INSERT INTO arrays VALUES (?, ?, ?, ?, ?, ?)", (name, number, type_, shape, checksum, data)
        )


def delete_arrays(connection: Connection, prefix: str) -> None:
    connection.execute("DELETE FROM arrays WHERE substr(name, 1, ?) = ?", (len(prefix), prefix))


def get_strings(connection: Connection, name: str) -> list[str]:
    strings: list[str] = json.loads(get_array(connection, name).tobytes().decode("utf-8", "surrogatepass"))
    return strings


def put_strings(connection: Connection, name: str, strings: list[str]) -> None:
    data = json.dumps(strings, ensure_ascii=False).encode("utf-8", "surrogatepass")
    append_array(connection, name, np.frombuffer(data, np.uint8))
