"""What is derived from the documents: facts as JSON, arrays in appendable parts, and the search index."""

import json
import math
import secrets
import zlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, pairwise, repeat
from sqlite3 import Connection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yomifuda.core.arrays import Ints, batched, group_starts, offsets_of, ranges
from yomifuda.core.keys import Keys
from yomifuda.store.errors import checksum_of, damaged_error
from yomifuda.store.schema import ARRAYS, FACTS

_PART_BYTES = 8 << 20
_ROWS_AT_ONCE = 125  # older SQLite allows a statement 999 values
_KEYS_AT_ONCE = 2000
_TYPES = frozenset("|b1 |i1 |u1 <i2 <u2 <i4 <u4 <i8 <u8 <f2 <f4 <f8".split())
_POSTING = np.dtype([("slot", "<i4"), ("count", "u1")])
_SEALED_CRC = 0x2144DF1C  # the CRC-32 of any bytes that end in their own CRC-32


def insert_rows(connection: Connection, command: str, rows: Iterable[tuple[object, ...]]) -> None:
    """Many to a statement: after each one, this thread must wait for the analysers to give back the GIL."""
    for batch in batched(rows, _ROWS_AT_ONCE):
        marks = ", ".join([f"({', '.join('?' * len(batch[0]))})"] * len(batch))
        connection.execute(f"{command} VALUES {marks}", list(chain.from_iterable(batch)))


def get_fact(connection: Connection, name: str) -> Any:
    row = connection.execute("SELECT json, checksum FROM facts WHERE name = ?", (name,)).fetchone()
    if row is None or checksum_of(row[0]) != row[1]:
        raise damaged_error(name)
    return json.loads(row[0])


def has_fact(connection: Connection, name: str) -> bool:
    return connection.execute("SELECT 1 FROM facts WHERE name = ?", (name,)).fetchone() is not None


def set_fact(connection: Connection, name: str, value: Any) -> None:
    assert name in FACTS, name
    text = json.dumps(value, default=lambda number: number.item())  # NumPy's scalars
    connection.execute("REPLACE INTO facts VALUES (?, ?, ?)", (name, text, checksum_of(text)))


def get_array(connection: Connection, name: str, first_part: int = 0) -> NDArray[Any]:
    """Each part is let go once it is copied, so the array is never held twice."""
    data, rows = bytearray(), 0
    for part in array_parts(connection, name, first_part):
        values = part.astype(ARRAYS.get(name, part.dtype), copy=False)
        data += values.ravel().data
        rows += len(values)
    return np.frombuffer(data, values.dtype).reshape(rows, *values.shape[1:])


def array_parts(connection: Connection, name: str, first_part: int = 0) -> Iterator[NDArray[Any]]:
    """One for each `append_array`, if it was told to keep the values whole."""
    query = """SELECT part, type, shape, checksum, data FROM arrays WHERE name = ? AND part >= ?
        ORDER BY part LIMIT 1"""
    number = first_part
    while row := connection.execute(query, (name, number)).fetchone():
        part, type_, shape, checksum, data = row
        if (
            part != number
            or type_ not in _TYPES
            or not isinstance(data, bytes)
            or checksum_of(name, number, type_, shape, data) != checksum
        ):
            raise damaged_error(name)
        yield np.frombuffer(data, type_).reshape(json.loads(shape))
        number += 1
    if number == first_part:
        raise damaged_error(name)


def part_checksums(connection: Connection, name: str) -> list[int]:
    query = "SELECT checksum FROM arrays WHERE name = ? ORDER BY part"
    return [checksum for (checksum,) in connection.execute(query, (name,))]


def append_array(connection: Connection, name: str, values: NDArray[Any], whole: bool = False) -> None:
    values = values.astype(ARRAYS[name], copy=False)
    first = connection.execute("SELECT count(*) FROM arrays WHERE name = ?", (name,)).fetchone()[0]
    count = 1 if whole else max(math.ceil(values.nbytes / _PART_BYTES), 1)
    for number, part in enumerate(np.array_split(values, count), first):
        type_, shape, data = part.dtype.str, json.dumps(part.shape), part.tobytes()
        checksum = checksum_of(name, number, type_, shape, data)
        connection.execute(
            "INSERT INTO arrays VALUES (?, ?, ?, ?, ?, ?)", (name, number, type_, shape, checksum, data)
        )


def delete_arrays(connection: Connection, names: Iterable[str]) -> None:
    connection.executemany("DELETE FROM arrays WHERE name = ?", zip(names))


def get_strings(connection: Connection, name: str) -> list[str]:
    return strings_in(get_array(connection, name))


def strings_in(data: NDArray[Any]) -> list[str]:
    lines = data.tobytes().decode("utf-8", "surrogatepass").split("\n")
    return list(chain.from_iterable(map(json.loads, filter(None, lines))))


def append_strings(connection: Connection, name: str, strings: list[str], whole: bool = False) -> None:
    data = f"{json.dumps(strings, ensure_ascii=False)}\n".encode("utf-8", "surrogatepass")
    append_array(connection, name, np.frombuffer(data, np.uint8), whole)


def put_phrases(connection: Connection, phrases: Mapping[int, str]) -> None:
    rows = ((_signed(key), text) for key, text in phrases.items())
    insert_rows(connection, "INSERT OR IGNORE INTO phrases", rows)


def get_phrase(connection: Connection, key: int) -> str:
    row = connection.execute("SELECT text FROM phrases WHERE key = ?", (_signed(key),)).fetchone()
    if row is None:
        raise damaged_error("phrases")
    return str(row[0])


def _signed(key: int) -> int:
    return key - (key >> 63 << 64)


class HeldPostings:
    """Those of several batches, to be written as one row for each key."""

    def __init__(self, first_slot: int) -> None:
        """It must be newer than any slot that is stored."""
        self._first_slot, self._data = first_slot, bytearray()
        self._keys: list[Ints] = []  # of each batch's run of postings of one key
        self._lengths: list[Ints] = []

    def __len__(self) -> int:
        return len(self._data) // _POSTING.itemsize

    def add(self, keys: Keys, slots: Ints, counts: Ints) -> None:
        """By key, and then by slot."""
        starts, records = group_starts(keys), np.empty(len(keys), _POSTING)
        records["slot"], records["count"] = slots, np.minimum(counts, 255)
        self._keys.append(keys.view(np.int64)[starts])
        self._lengths.append(np.diff(starts, append=len(keys)).astype(np.int32))
        self._data += records.tobytes()

    def write(self, connection: Connection) -> None:
        if not self:
            return
        keys, lengths = np.concatenate(self._keys), np.concatenate(self._lengths)
        order, starts = np.argsort(keys, kind="stable"), offsets_of(lengths)
        records = np.frombuffer(self._data, f"V{_POSTING.itemsize}")
        for runs in np.split(order, group_starts(keys[order])[_KEYS_AT_ONCE::_KEYS_AT_ONCE]):
            data, firsts = (
                records.take(ranges(starts[runs], lengths[runs])).tobytes(),
                group_starts(keys[runs]),
            )
            bounds = offsets_of(np.add.reduceat(lengths[runs], firsts)) * _POSTING.itemsize
            parts = (_sealed(data[start:end]) for start, end in pairwise(bounds.tolist()))
            rows = zip(keys[runs[firsts]].tolist(), repeat(self._first_slot), parts)
            insert_rows(connection, "INSERT INTO postings", rows)


def _sealed(data: bytes) -> bytes:
    return data + zlib.crc32(data).to_bytes(4, "little")


def get_postings(connection: Connection, key: int, slot_count: int) -> tuple[Ints, Ints]:
    rows = connection.execute("SELECT data FROM postings WHERE key = ?", (_signed(key),))
    parts = [part for (part,) in rows]
    if not all(isinstance(part, bytes) and zlib.crc32(part) == _SEALED_CRC for part in parts):
        raise damaged_error("postings")
    data = b"".join(part[:-4] for part in parts)
    records = np.frombuffer(data, _POSTING, len(data) // _POSTING.itemsize)
    slots = records["slot"].astype(np.intp)
    if len(data) % _POSTING.itemsize or (len(slots) and not 0 <= slots.min() <= slots.max() < slot_count):
        raise damaged_error("postings")
    return slots, records["count"]


def renew(connection: Connection, marker: str) -> None:
    set_fact(connection, marker, secrets.token_hex(8))
