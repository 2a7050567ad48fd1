"""An exact sweep that visits only the topics that a token's term is in.

With c = (document count + alpha) / (topic total + beta_sum), a topic's weight is term count * c + beta * c.
The first part is 0 for most topics. The sum of the second is kept up to date, and is seldom drawn from.
"""

from typing import Any, NamedTuple

import numpy as np

from yomifuda.core.arrays import Floats, Ints, offsets_of
from yomifuda.core.jit import kernel
from yomifuda.lda.vectors import (
    LANES,
    add,
    aligned_zeros,
    inlined,
    lane_numbers,
    last_lane,
    load,
    look_up,
    lowest_bit,
    prefetch,
    running_sums,
    splat,
    store,
    to_bits,
    to_floats,
    uniforms,
    where,
)

_LOOKAHEAD = 8
_MIN_PRIOR = 1e-4  # smaller ones would be lost in the rounding of a sum that is kept up to date
# In the time that the dense sweep spends on one topic.
_COST_OF_TOKEN, _COST_OF_ENTRY = 220, 3


class TermLists(NamedTuple):
    """The nonzero cells of a term shard's table. Row r has `sizes[r]` entries, from `starts[r]` on.

    They are in topic order, so lists that another machine builds from the table give the same draws.
    A row has room for whole vectors. Spare entries have count 0, and a topic one past the last.
    """

    starts: Ints
    sizes: Ints
    topics: Ints
    counts: Ints


def sparse_is_faster(uses: Ints, topics: int, alpha: float, beta: float) -> bool:
    """Judged by how many topics the average token's term can be expected to settle in."""
    if min(alpha, beta) < _MIN_PRIOR or topics <= _COST_OF_TOKEN:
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
    starts = offsets_of(-(-np.minimum(uses, topics) // LANES) * LANES)
    room = (int(starts[-1]),)
    lists = TermLists(
        starts, np.zeros(len(table), np.int32), aligned_zeros(room, np.uint16), aligned_zeros(room, np.int32)
    )
    lists.topics[:] = topics
    _fill_lists(table, *lists)
    return lists


@kernel
def _fill_lists(table: Ints, starts: Ints, sizes: Ints, topics: Ints, counts: Ints) -> None:
    width = table.shape[1]
    for row in range(len(table)):
        for column in range(0, width, LANES):
            filled = to_bits(load(table, row * width + column) != splat(0))
            while filled:
                topic, entry = column + np.int64(lowest_bit(filled)), starts[row] + sizes[row]
                filled &= filled - 1
                topics[entry], counts[entry] = topic, table[row, topic]
                sizes[row] += 1


@inlined
def _pick(sums: Floats, size: int, by_lane: Any, target: float, edges: Floats) -> Any:
    """Which of `size` weights `target` falls in. `sums` runs down each lane, and `by_lane` across them."""
    lane = lowest_bit(~to_bits(by_lane <= splat(target)) | 1 << LANES - 1)
    store(edges, 1, by_lane)
    remainder = target - edges[lane]
    place, candidates = np.int64(lane), (size + LANES - 1) // LANES
    while candidates > 1:
        half = candidates >> 1
        place += half * LANES * (sums[np.uint64(place + (half - 1) * LANES)] <= remainder)
        candidates -= half
    return min(place, size - 1)  # rounding can carry a draw into the padding


@inlined
def _find(topics: Ints, start: int, size: int, topic: int) -> Any:
    """The entry of a topic in one list, or else the first spare one."""
    entry = start
    while entry < start + size:
        found = to_bits(load(topics, entry) == splat(topic))
        if found:
            return np.uint64(entry) + lowest_bit(found)
        entry += LANES
    return np.uint64(start + size)


@inlined
def _settle(topics: Ints, counts: Ints, start: int, end: int, hole: int, topic: int, count: int) -> None:
    """Slide a hole in a list to where a topic belongs, and fill it."""
    while hole > start and topics[np.uint64(hole - 1)] > topic:
        here, there = np.uint64(hole), np.uint64(hole - 1)
        topics[here], counts[here] = topics[there], counts[there]
        hole -= 1
    while hole + 1 < end and topics[np.uint64(hole + 1)] < topic:
        here, there = np.uint64(hole), np.uint64(hole + 1)
        topics[here], counts[here] = topics[there], counts[there]
        hole += 1
    topics[hole], counts[hole] = topic, count


@inlined
def _move_in_list(topics: Ints, counts: Ints, start: int, size: int, old: int, new: int, spare: int) -> int:
    """Move one token to another topic. Returns the change in the list's size."""
    source, goal = _find(topics, start, size, old), _find(topics, start, size, new)
    end = start + size
    counts[source] -= 1
    emptied = counts[source] == 0
    if goal == np.uint64(end):
        _settle(topics, counts, start, end, np.int64(source) if emptied else end, new, 1)
        return 0 if emptied else 1
    counts[goal] += 1
    if emptied:
        _settle(topics, counts, start, end, np.int64(source), spare, 0)
    return -1 if emptied else 0


@kernel
def sweep_sparsely(
    terms: Ints,
    documents: Ints,
    assigned: Ints,
    term_counts: Ints,
    document_counts: Ints,
    totals: Floats,
    alpha: float,
    beta: float,
    beta_sum: float,
    key: int,
    starts: Ints,
    sizes: Ints,
    listed_topics: Ints,
    listed_counts: Ints,
) -> None:
    """Draw each token's topic again, one after another, and update the counts and the lists in place."""
    tokens, topics, width = len(assigned), len(totals), document_counts.shape[1]
    scales = np.zeros(width, np.float32)
    factors = np.zeros(width + 1, np.float32)  # c; 0 past the last topic
    sums = np.zeros(width, np.float32)
    edges = np.zeros(LANES + 1, np.float32)
    fractions = np.zeros(LANES, np.float32)
    moves = np.empty((tokens, 2), np.uint32)
    for topic in range(topics):
        scales[topic] = 1 / (totals[topic] + beta_sum)
    prior, one = np.float32(alpha), np.float32(1)
    current, factor_sum, moved = -1, 0.0, 0
    for index in range(tokens):
        if index % LANES == 0:
            store(fractions, 0, uniforms(splat(index) + lane_numbers(), splat(key), splat(key >> 32)))
        token, coming = np.uint64(index), np.uint64(min(index + _LOOKAHEAD, tokens - 1))
        later = terms[np.uint64(min(index + 2 * _LOOKAHEAD, tokens - 1))]
        prefetch(starts, later)
        prefetch(sizes, later)
        coming_start = starts[terms[coming]]
        for ahead in (0, LANES, 2 * LANES):
            prefetch(listed_topics, coming_start + ahead)
            prefetch(listed_counts, coming_start + ahead)
        term, document, old = terms[token], documents[token], assigned[token]
        if document != current:
            current, running = document, splat(0.0)
            for column in range(0, width, LANES):
                prefetch(document_counts, documents[coming] * width + column)
                of_document = to_floats(load(document_counts, document * width + column)) + splat(prior)
                store(factors, column, of_document * load(scales, column))
                running = running + load(factors, column)
            factor_sum = np.float64(last_lane(running_sums(running)))

        with_token = factors[old]
        own_scale = one / np.float32(totals[old] - 1 + beta_sum)
        without_token = (np.float32(document_counts[document, old] - 1) + prior) * own_scale
        others_sum = factor_sum - with_token + without_token

        start, size = starts[term], sizes[term]
        running, column = splat(0.0), 0
        while column < size:
            own = load(listed_topics, start + column) == splat(old)
            counts = load(listed_counts, start + column) - where(own, splat(1), splat(0))
            found = look_up(factors, listed_topics, start + column)
            running = running + to_floats(counts) * where(own, splat(without_token), found)
            store(sums, column, running)
            column += LANES
        by_lane = running_sums(running)
        listed_mass, smoothing_mass = last_lane(by_lane), np.float32(beta * others_sum)
        target = fractions[token % np.uint64(LANES)] * (listed_mass + smoothing_mass)
        if target < listed_mass:
            new = listed_topics[np.uint64(start + _pick(sums, size, by_lane, target, edges))]
        else:
            factors[old] = without_token
            running = splat(0.0)
            for column in range(0, width, LANES):
                running = running + load(factors, column)
                store(sums, column, running)
            target = (target - listed_mass) / np.float32(beta)
            new = np.uint16(_pick(sums, topics, running_sums(running), target, edges))
        if new == old:
            factors[old] = with_token
            continue

        assigned[token] = new
        factors[old] = without_token
        moves[moved, 0], moves[moved, 1] = index, old
        moved += 1
        document_counts[document, old] -= 1
        document_counts[document, new] += 1
        totals[old] -= 1
        totals[new] += 1
        scales[old], scales[new] = own_scale, one / np.float32(totals[new] + beta_sum)
        factor = (np.float32(document_counts[document, new]) + prior) * scales[new]
        factor_sum = others_sum - factors[new] + factor
        factors[new] = factor

        sizes[term] += _move_in_list(listed_topics, listed_counts, start, size, old, new, topics)

    # The table is far larger than the cache. In a loop of their own, its misses overlap.
    for move in range(moved):
        mover = moves[move, 0]
        add(term_counts, terms[mover] * width + moves[move, 1], -1)
        add(term_counts, terms[mover] * width + assigned[mover], 1)
