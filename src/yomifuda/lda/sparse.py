"""Term counts as lists of the topics that each term is in. Of many topics, most terms are in a few.

A topic's weight is term count * factor + beta * factor. The lists give the first part. The sweep keeps the
sum of the second, which is seldom drawn from.

Numba's cache does not watch the inlined parts: after changing them, delete `__pycache__`.
"""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Floats, Ints, offsets_of
from yomifuda.core.jit import kernel
from yomifuda.lda.vectors import (
    LANES,
    aligned_zeros,
    bit_count,
    inlined,
    load,
    load_counts,
    lowest_bit,
    padded,
    prefetch,
    splat,
    store,
    to_bits,
    to_floats,
    topic_at,
    where,
)

_MIN_PRIOR = 1e-4  # smaller ones would be lost in the rounding of a sum that is kept up to date
# In the time that the dense sweep spends on one topic.
_COST_OF_TOKEN, _COST_OF_ENTRY = 220, 3


class TermLists(NamedTuple):
    """The nonzero cells of a term shard's table. Row r has `sizes[r]` entries, from `starts[r]` on.

    An entry has its topic's place above `count_bits` bits of count. Entries are in order, so lists that
    another machine builds from the table give the same draws. A row has room for whole vectors, and its
    other entries are `spare`, which has no count and a place past the last.
    """

    starts: Ints
    sizes: Ints
    entries: Ints
    count_bits: int
    spare: int


def _count_bits(topics: int) -> int:
    return 31 - padded(topics).bit_length()


def sparse_is_faster(uses: Ints, topics: int, alpha: float, beta: float) -> bool:
    """Judged by how many topics the average token's term can be expected to settle in."""
    if (
        min(alpha, beta) < _MIN_PRIOR
        or topics <= _COST_OF_TOKEN
        or uses.max(initial=0) >> _count_bits(topics)
    ):
        return False
    # The prior scatters a term about logarithmically, and a common term has more senses too.
    # No library logarithm is used, so that every CPU decides alike.
    mass = topics * beta
    doublings = np.frexp(1 + uses / mass)[1]
    entries = np.minimum(0.6 * mass * doublings + np.sqrt(uses) / 2, np.minimum(uses, topics))
    costs = _COST_OF_TOKEN + _COST_OF_ENTRY * entries.astype(np.int64)
    return int(costs @ uses) < topics * int(uses.sum())


def lists_of(table: Ints, uses: Ints, topics: int) -> TermLists:
    """`uses` has the sum of each row."""
    starts, bits = offsets_of(-(-np.minimum(uses, topics) // LANES) * LANES), _count_bits(topics)
    entries = aligned_zeros((int(starts[-1]) + LANES,), np.uint32)
    lists = TermLists(starts, np.zeros(len(table), np.uint32), entries, bits, padded(topics) << bits)
    entries[:] = lists.spare
    _fill_lists(table, lists)
    return lists


@kernel
def _fill_lists(table: Ints, lists: TermLists) -> None:
    width = table.shape[1]
    for row in range(len(table)):
        entry = lists.starts[row]
        for column in range(0, width, LANES):
            filled = to_bits(load_counts(table, row * width + column) != 0)
            while filled:
                place, filled = column + np.int64(lowest_bit(filled)), filled & filled - 1
                lists.entries[entry] = place << lists.count_bits | table[row, topic_at(place)]
                entry += 1
        lists.sizes[row] = entry - lists.starts[row]


@kernel
def write_back(lists: TermLists, table: Ints) -> None:
    """Bring the table that the lists were built from up to date."""
    table[:] = 0
    for row in range(len(table)):
        for entry in lists.entries[lists.starts[row] : lists.starts[row] + lists.sizes[row]]:
            table[row, topic_at(entry >> lists.count_bits)] = entry & (1 << lists.count_bits) - 1


@inlined
def prefetch_list(lists: TermLists, term: int, later_term: int) -> None:
    prefetch(lists.starts, later_term)
    prefetch(lists.sizes, term)
    prefetch(lists.entries, lists.starts[term])
    prefetch(lists.entries, lists.starts[term] + LANES)


@inlined
def unpack_list(
    lists: TermLists, term: int, row: int, own: int, places: Ints, counts: Floats, at: int
) -> int:
    """From `at` on, write a list's places plus `row`, and its counts without the token at `own`.

    Returns where they end.
    """
    start, bits = lists.starts[term], lists.count_bits
    length: int = lists.sizes[term] + LANES - 1 & -LANES
    column = 0
    while True:
        for _ in range(2):  # most lists fit in two vectors, so the loop's end is easy to foresee
            entries = load(lists.entries, start + column)
            listed, whole = (entries >> bits) + row, entries & (1 << bits) - 1
            store(places, at + column, listed)
            store(counts, at + column, to_floats(whole - where(listed == own, splat(1), splat(0))))
            column += LANES
        if column >= length:
            return at + length


@inlined
def move_in_list(lists: TermLists, term: int, old: int, new: int) -> None:
    """Move one token from one place to another."""
    entries, start, bits = lists.entries, lists.starts[term], lists.count_bits
    end, old_entry, new_entry = start + lists.sizes[term], np.int64(old) << bits, np.int64(new) << bits
    source = goal = entry = start
    while entry < end and entry == max(source, goal):
        source += bit_count(to_bits(load(entries, entry) <= old_entry))
        goal += bit_count(to_bits(load(entries, entry) <= new_entry))
        entry += LANES
    entries[np.uint64(source)] -= 1
    emptied = entries[np.uint64(source)] == old_entry
    if goal < end and entries[np.uint64(goal)] < new_entry + (1 << bits):
        entries[np.uint64(goal)] += 1
        if emptied:
            _slide(entries, source, end - 1, lists.spare)
            lists.sizes[term] -= 1
    elif emptied:
        _slide(entries, source, goal - (source < goal), new_entry + 1)
    else:
        _slide(entries, end, goal, new_entry + 1)
        lists.sizes[term] += 1


@inlined
def _slide(entries: Ints, hole: int, goal: int, entry: int) -> None:
    """Move a hole in a list to where an entry belongs, and fill it."""
    step = 1 if hole < goal else -1
    while hole != goal:
        entries[np.uint64(hole)] = entries[np.uint64(hole + step)]
        hole += step
    entries[np.uint64(goal)] = entry
