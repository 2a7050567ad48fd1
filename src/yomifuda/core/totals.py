"""Sums by key, which come out the same however the documents were divided and in whatever order."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from yomifuda.core.arrays import Floats, Growing, Ints, distinct
from yomifuda.core.keys import KeyIndex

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
    """A row of sums for each key. `+=` takes time in proportion to what is added."""

    def __init__(self, keys: NDArray[Any], sums: NDArray[Any]) -> None:
        """The keys are sorted and distinct, until more are added."""
        self.keys, self.sums = keys, sums
        self._growing: tuple[KeyIndex, Growing, Growing] | None = None

    @classmethod
    def of(cls, keys: Ints, *columns: NDArray[Any]) -> Self:
        """How often each key occurs, and then the sum of each column's values, which must be `summable`."""
        keys, places = compacted(keys)
        sums = [np.bincount(places, values, len(keys)) for values in (None, *columns)]
        return cls(keys, np.stack(sums, axis=1))

    def __iadd__(self, other: "Totals") -> Self:
        parts = [other.in_order()]
        if self._growing is None:
            self._growing = (
                KeyIndex(),
                Growing(self.keys.dtype),
                Growing(self.sums.dtype, self.sums.shape[1:]),
            )
            parts.insert(0, Totals(self.keys, self.sums))
        index, keys, sums = self._growing
        for part in parts:
            numbers, new = index.number(part.keys.astype(np.uint64, copy=False))
            keys.extend(part.keys[new])
            sums.pad_to(len(keys))
            sums.values[numbers] += part.sums.astype(self.sums.dtype, copy=False)
        self.keys, self.sums = keys.values, sums.values
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        ordered = self.in_order()
        return Totals, (ordered.keys, ordered.sums)

    def in_order(self) -> "Totals":
        if self._growing is None:
            return self
        order = np.argsort(self.keys)
        return Totals(self.keys[order], self.sums[order])

    def table(self, size: int, dtype: Any = np.float64) -> NDArray[Any]:
        """The sums of keys 0 to `size` - 1."""
        table = np.zeros((size, *self.sums.shape[1:]), dtype)
        table[self.keys] = self.sums
        return table
