"""The search index in a store: for each key, the slots of the documents that have it, and how often."""

import zlib
from itertools import pairwise, repeat
from sqlite3 import Connection

import numpy as np

from yomifuda.core.arrays import Ints, group_starts
from yomifuda.core.keys import Keys
from yomifuda.store.errors import damaged_error

_POSTING = np.dtype([("slot", "<i4"), ("count", "u1")])
_SEALED_CRC = 0x2144DF1C  # the CRC-32 of any bytes that end in their own CRC-32


def put_postings(connection: Connection, keys: Keys, slots: Ints, counts: Ints) -> None:
    """The slots must be newer than any that are stored."""
    if not len(keys):
        return
    order = np.argsort(keys.view(np.int64), kind="stable")
    signed, records = keys.view(np.int64)[order], np.empty(len(keys), _POSTING)
    records["slot"], records["count"] = slots[order], np.minimum(counts, 255)[order]
    starts, data = group_starts(signed), records.tobytes()
    bounds = pairwise((np.append(starts, len(keys)) * _POSTING.itemsize).tolist())
    parts = (_sealed(data[start:end]) for start, end in bounds)
    rows = zip(signed[starts].tolist(), repeat(int(slots.min())), parts)
    connection.executemany("INSERT INTO postings VALUES (?, ?, ?)", rows)


def _sealed(data: bytes) -> bytes:
    return data + zlib.crc32(data).to_bytes(4, "little")


def get_postings(connection: Connection, key: int, slot_count: int) -> tuple[Ints, Ints]:
    signed = key - (key >> 63 << 64)
    parts = [part for (part,) in connection.execute("SELECT data FROM postings WHERE key = ?", (signed,))]
    if not all(isinstance(part, bytes) and zlib.crc32(part) == _SEALED_CRC for part in parts):
        raise damaged_error("the search index fails its checksum")
    data = b"".join(part[:-4] for part in parts)
    records = np.frombuffer(data, _POSTING, len(data) // _POSTING.itemsize)
    slots = records["slot"].astype(np.intp)
    if len(data) % _POSTING.itemsize or (len(slots) and not 0 <= slots.min() <= slots.max() < slot_count):
        raise damaged_error("the search index is unreadable")
    return slots, records["count"]
