"""Array types, and helpers for ragged data kept as flat values with row offsets."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Columns = TypeVar("Columns", bound=tuple[Any, ...])
Item = TypeVar("Item")


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Like `itertools.batched`, which Python 3.11 lacks."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def offsets_of(lengths: Any) -> Ints:
    """Row offsets for rows of these lengths: row i is `values[offsets[i]:offsets[i + 1]]`."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def row_of_each(offsets: Ints) -> Ints:
    """The row that each value belongs to."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`starts[i], starts[i] + 1, ...` for `lengths[i]` steps, for every i, end to end."""
    offsets = offsets_of(lengths)
    steps: Ints = np.repeat(starts - offsets[:-1], lengths)
    steps += np.arange(offsets[-1])
    return steps


def rows_at(offsets: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """The offsets of these rows alone, and the positions of their values."""
    lengths = offsets[rows + 1] - offsets[rows]
    return offsets_of(lengths), ranges(offsets[rows], lengths)


def joined_offsets(parts: Sequence[Ints]) -> Ints:
    """The offsets of several tables' rows, end to end."""
    return offsets_of(np.concatenate([np.diff(offsets) for offsets in parts]))


def cut_up(starts: Ints, ends: Ints, longest: int) -> tuple[Ints, Ints]:
    """The same stretches, with each longer one cut after every `longest` steps."""
    if (ends - starts).max(initial=0) <= longest:
        return starts, ends
    counts = -((starts - ends) // longest)
    starts = np.repeat(starts, counts) + ranges(np.zeros_like(counts), counts) * longest
    return starts, np.minimum(starts + longest, np.repeat(ends, counts))


def among(values: Ints, options: Iterable[int]) -> Bools:
    """`np.isin` for a few options, with which comparing is far faster than looking up."""
    found = np.zeros(len(values), np.bool_)
    for option in options:
        found |= values == int(option)
    return found


def take_rows(columns: Columns, rows: Ints | Bools) -> Columns:
    """The same rows of every array of a named tuple."""
    places = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows  # a mask is slow to apply
    return type(columns)(*(column.take(places, axis=0) for column in columns))


def before(values: NDArray[Any], fill: Any = 0, steps: int = 1) -> NDArray[Any]:
    """At each position, the value that many steps earlier."""
    shifted = np.empty_like(values)
    shifted[:steps] = fill
    shifted[steps:] = values[:-steps]
    return shifted


def after(values: NDArray[Any], fill: Any = 0, steps: int = 1) -> NDArray[Any]:
    """At each position, the value that many steps later."""
    shifted = np.empty_like(values)
    shifted[-steps:] = fill
    shifted[:-steps] = values[steps:]
    return shifted


def group_starts(ordered: NDArray[Any]) -> Ints:
    """Where each run of equal values begins."""
    is_first = np.ones(len(ordered), np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return np.flatnonzero(is_first)


def sort_order(values: Ints) -> Ints:
    """A stable `argsort` of integers. Sorting each packed with its position is several times as fast."""
    if not len(values):
        return np.empty(0, np.int64)
    packed = values.astype(np.uint64)
    packed -= values.min().astype(np.uint64)
    place_bits = len(values).bit_length()
    lost_bits = max(int(packed.max()).bit_length() + place_bits - 64, 0)
    packed >>= np.uint64(lost_bits)
    packed <<= np.uint64(place_bits)
    packed |= np.arange(len(values), dtype=np.uint64)
    packed.sort()
    order = packed.view(np.int64) & (1 << place_bits) - 1
    if lost_bits and ((ordered := values.take(order))[1:] < ordered[:-1]).any():
        return order[np.argsort(ordered, kind="stable")]
    return order


def distinct(values: Ints) -> tuple[NDArray[Any], Ints, Ints]:
    """The sorted distinct values, the first position of each, and each value's place among them."""
    order = sort_order(values)
    ordered = values.take(order)
    starts = group_starts(ordered)
    steps = np.zeros(len(values), np.int32)
    steps[starts[1:]] = 1
    places = np.empty_like(steps)
    places[order] = np.cumsum(steps, out=steps)
    return ordered[starts], order[starts], places


def locate(ordered: NDArray[Any], wanted: NDArray[Any]) -> Ints:
    """The position of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    places = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[places] == wanted, places, -1)


class Growing:
    """An array that can be appended to in amortised constant time. Earlier views stay valid."""

    def __init__(self, dtype: Any, row_shape: tuple[int, ...] = ()) -> None:
        self._buffer = np.zeros((64, *row_shape), dtype)
        self._size = 0

    def __len__(self) -> int:
        return self._size

    @property
    def values(self) -> NDArray[Any]:
        return self._buffer[: self._size]

    def extend(self, rows: Any) -> None:
        start = self._size
        self.pad_to(start + len(rows))
        if len(rows):
            self._buffer[start : self._size] = rows

    def pad_to(self, size: int) -> None:
        if size > len(self._buffer):
            larger = np.zeros((size * 3 // 2, *self._buffer.shape[1:]), self._buffer.dtype)
            larger[: self._size] = self.values
            self._buffer = larger
        self._size = size


def best_first(rows: Ints, scores: Floats) -> Ints:
    """The order that sorts by row, then by falling score. Ties keep their order."""
    bits = (scores.astype(np.float32) + np.float32(0)).view(np.int32).astype(np.int64)
    rising = np.where(bits < 0, ~bits, bits + 2**31)  # floats of either sign, as integers in the same order
    return sort_order((rows.astype(np.int64) << 32) - rising)


def best_of_each_row(offsets: Ints, scores: Floats, most: int) -> tuple[Ints, Ints]:
    """The positions of each row's highest scores, best first, with their own row offsets."""
    lengths = np.minimum(np.diff(offsets), most)
    return best_first(row_of_each(offsets), scores)[ranges(offsets[:-1], lengths)], offsets_of(lengths)
