"""64-bit keys that stand for strings, so that text is compared and counted as arrays.

A key is a polynomial in the string's code points. The key of joined strings follows from the keys of the
parts, so a compound has one key however it was split, and shards that never met agree on every key.
"""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from yomifuda.core.arrays import Ints, locate, offsets_of

Keys = NDArray[np.uint64]

_BASE = 0x9E3779B97F4A7C15
_MODULUS = 1 << 64
_MOST_CACHED_BITS = 21
_SALT = np.uint64(0xD6E8FEB86659FD93)


@lru_cache(1 << 14)
def key_of(text: str) -> int:
    key = 0
    for character in reversed(text):
        key = (key + ord(character)) * _BASE % _MODULUS
    return key


def salted(keys: Keys, salts: NDArray[np.integer]) -> Keys:
    """Other keys, which differ wherever the salts do."""
    return keys + salts.astype(np.uint64) * _SALT


def _compute_powers(count: int) -> tuple[Keys, Keys]:
    def of(base: int) -> Keys:
        factors = np.full(count, base, np.uint64)
        factors[0] = 1
        return np.cumprod(factors, out=factors)

    return of(_BASE), of(pow(_BASE, -1, _MODULUS))


_cached_powers = cache(_compute_powers)


def _powers(highest: int) -> tuple[Keys, Keys]:
    """Powers of the base and of its inverse. Those for one huge document are not kept."""
    bits = max(highest.bit_length(), 12)
    return _cached_powers(1 << bits) if bits <= _MOST_CACHED_BITS else _compute_powers(highest + 1)


class KeyChain:
    """Strings in a row, given by key and length. Yields the key of any stretch of them in constant time."""

    def __init__(self, keys: Keys, lengths: Ints | None = None) -> None:
        """With no lengths, each string is one character long."""
        self._positions = None if lengths is None else offsets_of(lengths)
        powers, self._inverses = _powers(len(keys) if self._positions is None else int(self._positions[-1]))
        powers = powers[: len(keys)] if self._positions is None else powers.take(self._positions[:-1])
        self._sums = np.empty(len(keys) + 1, np.uint64)
        self._sums[0] = 0
        np.multiply(keys, powers, out=self._sums[1:])
        np.cumsum(self._sums, out=self._sums)

    @classmethod
    def of_characters(cls, codes: Ints) -> "KeyChain":
        return cls(np.multiply(codes, np.uint64(_BASE), dtype=np.uint64, casting="unsafe"))

    def between(self, starts: Ints, ends: Ints) -> Keys:
        positions = starts if self._positions is None else self._positions.take(starts)
        keys: Keys = (self._sums.take(ends) - self._sums.take(starts)) * self._inverses.take(positions)
        return keys


class KeyIndex:
    """Numbers keys in the order that they are added, in 12 bytes each."""

    def __init__(self) -> None:
        # Sorted levels of falling size: each key is merged only a logarithmic number of times.
        self._levels: list[tuple[Keys, Ints]] = []
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def find(self, keys: Keys) -> Ints:
        """Each key's number, or -1. Fastest on sorted keys."""
        numbers = np.full(len(keys), -1, np.int32)
        missing = np.arange(len(keys))
        for known, known_numbers in self._levels:
            places = locate(known, keys[missing])
            found = places >= 0
            numbers[missing[found]] = known_numbers[places[found]]
            missing = missing[~found]
        return numbers

    def number(self, keys: Keys) -> tuple[Ints, Ints]:
        """Number sorted, distinct keys, adding those not seen before. Also says which those were."""
        numbers = self.find(keys)
        new = np.flatnonzero(numbers < 0)
        if len(new):
            numbers[new] = np.arange(self._size, self._size + len(new))
            self._size += len(new)
            self._push(keys[new], numbers[new])
        return numbers, new

    def _push(self, keys: Keys, numbers: Ints) -> None:
        while self._levels and len(self._levels[-1][0]) < 6 * len(keys):
            older_keys, older_numbers = self._levels.pop()
            places = np.searchsorted(older_keys, keys)
            keys, numbers = np.insert(older_keys, places, keys), np.insert(older_numbers, places, numbers)
        self._levels.append((keys, numbers))
