"""Sums by term, which come out the same however the documents were divided and in whatever order."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from yomifuda.core.arrays import Floats, Growing, Ints, distinct
from yomifuda.core.jit import kernel
from yomifuda.core.keys import KeyIndex, Keys

_STEPS = np.float32(1 << 16)


def summable(values: Floats) -> Floats:
    """Rounded to multiples of 2^-16, whose sums in float64 are exact up to 2^37."""
    rounded: Floats = np.rint(values * _STEPS) / _STEPS
    return rounded


def compacted(numbers: Ints) -> tuple[Ints, Ints]:
    """The distinct numbers in order, and each one's place among them. Close ones need no sorting."""
    size = int(numbers.max(initial=-1)) + 1
    if size > 32 * len(numbers):
        return distinct(numbers)[::2]
    is_used, places = np.zeros(size, np.bool_), np.empty(size, np.int32)
    is_used[numbers] = True
    used = np.flatnonzero(is_used)
    places[used] = np.arange(len(used), dtype=np.int32)
    return used, places[numbers]


class Totals:
    """A row of sums for each term. `+=` takes time in proportion to what is added."""

    def __init__(self, terms: Ints, sums: NDArray[Any]) -> None:
        self._terms, self._sums = terms, sums  # of one shard, which has few of the terms
        self._table: Growing | None = None  # in their place, once more is added

    @classmethod
    def of(cls, terms: Ints, *columns: NDArray[Any]) -> Self:
        """How often each term occurs, and then the sum of each column's values, which must be `summable`."""
        terms, places = compacted(terms)
        sums = [np.bincount(places, values, len(terms)) for values in (None, *columns)]
        return cls(terms, np.stack(sums, axis=1, dtype=np.float64))

    @classmethod
    def by_group(cls, terms: Ints, groups: Ints, count: int) -> Self:
        """How often each term occurs in each of `count` groups."""
        terms, places = compacted(terms)
        sums = np.bincount(places.astype(np.int64) * count + groups, minlength=len(terms) * count)
        return cls(terms, sums.astype(np.int32).reshape(-1, count))

    def __iadd__(self, other: "Totals") -> Self:
        self._add(*other._rows())
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Totals, self._rows()

    def table(self, size: int) -> NDArray[Any]:
        """Terms x sums."""
        if self._table is None:
            self._table = Growing(self._sums.dtype, self._sums.shape[1:])
            self._add(self._terms, self._sums)
        self._table.pad_to(max(size, len(self._table)))
        return self._table.values

    def _add(self, terms: Ints, sums: NDArray[Any]) -> None:
        add_rows(self.table(int(terms.max(initial=-1)) + 1), terms.astype(np.int32), sums)

    def _rows(self) -> tuple[Ints, NDArray[Any]]:
        if self._table is None:
            return self._terms, self._sums
        terms = np.flatnonzero(self._table.values.any(axis=1))
        return terms, self._table.values[terms]


class KeyTotals:
    """Like `Totals`, for terms that have keys but no numbers yet."""

    def __init__(self, keys: Keys, sums: Ints) -> None:
        """The keys are sorted and distinct, until more are added."""
        self.keys, self.sums = keys, sums
        self._growing: tuple[KeyIndex, Growing, Growing] | None = None

    def __iadd__(self, other: "KeyTotals") -> Self:
        parts = [other._in_order()]
        if self._growing is None:
            parts.insert(0, self._in_order())
            self._growing = KeyIndex(), Growing(np.uint64), Growing(self.sums.dtype, self.sums.shape[1:])
        index, all_keys, all_sums = self._growing
        for keys, sums in parts:
            numbers, new = index.number(keys)
            all_keys.extend(keys[new])
            all_sums.pad_to(len(all_keys))
            add_rows(all_sums.values, numbers, sums)
        self.keys, self.sums = all_keys.values, all_sums.values
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return KeyTotals, self._in_order()

    def _in_order(self) -> tuple[Keys, Ints]:
        order = slice(None) if self._growing is None else np.argsort(self.keys)
        return self.keys[order], self.sums[order]


@kernel
def add_rows(sums: NDArray[Any], terms: Ints, rows: NDArray[Any]) -> None:
    for entry in range(len(terms)):
        total, row = sums[terms[entry]], rows[entry]
        for column in range(len(row)):
            total[column] += row[column]
