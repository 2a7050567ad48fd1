"""Number many strings in one kernel, which is quicker than a dict look-up for each."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from yomifuda.core.arrays import Ints
from yomifuda.core.jit import kernel

_FIRST_ROOM = 1 << 16  # distinct terms
_TOO_MANY, _HAS_SEPARATOR = -1, -2


def number_terms(documents: Sequence[Collection[Any]], tokens: int) -> tuple[Ints, list[str]] | None:
    """Each token's id, in order of first use, and the terms. None unless all are strings without NUL."""
    try:
        text = "\0".join([*map("\0".join, filter(None, documents)), ""])
    except TypeError:
        return None
    characters = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    ids, room = np.empty(tokens, np.int32), _FIRST_ROOM
    while True:
        spans = np.empty((room, 2), np.int64)
        found = _number(characters, ids, spans, np.zeros(4 * room, np.uint32))
        if found == _HAS_SEPARATOR:
            return None
        if found != _TOO_MANY:
            return ids, [text[start:end] for start, end in zip(*spans[:found].T.tolist(), strict=True)]
        room *= 8


@kernel
def _number(characters: Ints, ids: Ints, spans: Ints, table: Ints) -> int:
    """Fill `ids`, and each term's first span. `table` is a hash table of id + 1. Returns the term count."""
    found, end, mask = 0, 0, len(table) - 1
    for token in range(len(ids)):
        start, hashed = end, 0
        while characters[np.uint64(end)]:
            hashed = (hashed ^ (hashed >> 29) ^ characters[np.uint64(end)]) * 0x2545F4914F6CDD1D + 1
            end += 1
        slot = (hashed >> 32) & mask
        while table[slot]:
            known, matched = spans[table[slot] - 1, 0], 0
            # The separator is compared too, so a prefix does not match.
            while start + matched <= end and (
                characters[np.uint64(known + matched)] == characters[np.uint64(start + matched)]
            ):
                matched += 1
            if start + matched > end:
                break
            slot = (slot + 1) & mask
        if not table[slot]:
            if found == len(spans):
                return _TOO_MANY
            spans[found, 0], spans[found, 1] = start, end
            found += 1
            table[slot] = found
        ids[token] = table[slot] - 1
        end += 1
    return found if end == len(characters) else _HAS_SEPARATOR
