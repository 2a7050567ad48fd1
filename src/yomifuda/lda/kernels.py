"""The Gibbs draws: one sweep over a block of tokens, and fold-in.

Both work on a batch of tokens, one in each slot, and take the whole batch through each step in turn, so that
no token waits for another. A token's weights are added up lane by lane across the vectors of its row.
`_draw` then picks a lane, and a vector within that lane.
"""

from typing import Any, NamedTuple

import numpy as np

from yomifuda.core.arrays import Floats, Ints
from yomifuda.core.jit import kernel
from yomifuda.lda.sparse import TermLists, move_in_list, prefetch_list, unpack_list
from yomifuda.lda.vectors import (
    CACHE_LINE,
    HALF,
    LANES,
    MAX_BATCH,
    add,
    aligned_zeros,
    choose_lanes,
    inlined,
    item_size,
    lane_numbers,
    lane_sum,
    least,
    load,
    load_difference,
    look_up,
    lowest_bit,
    padded,
    place_of,
    prefetch,
    slot_floats,
    slot_ints,
    splat,
    store,
    to_bits,
    to_floats,
    topic_at,
    uniforms,
    where,
)

_NEAR_CELLS = 2048  # this many factors and sums fit in the nearest cache, with room for the counts
_MOST_UNROLLED = 8  # vectors in a row
_REFRESHES = 8  # of the scales, in a large block


class Priors(NamedTuple):
    alpha: float
    beta: float
    beta_sum: float


class _Draws(NamedTuple):
    """By slot. A token's running sums are the vectors of `sums` from `firsts` to `lasts`."""

    firsts: Ints
    lasts: Ints
    remainders: Floats  # first a random fraction; then how far it reaches into the part that is left
    apart: Floats  # a weight before the sums; if it is drawn, the remainder is negative
    places: Ints  # what is drawn, as an index of `sums`
    probes: Ints


def batch_size_for(topics: int) -> int:
    return min(max(_NEAR_CELLS // padded(topics) // LANES, 1) * LANES, MAX_BATCH)


def scratch_for(topics: int) -> Floats:
    """One thread's work space: flat tables, with a row for each slot and two to spare."""
    scratch: Floats = aligned_zeros((4, (batch_size_for(topics) + 2) * padded(topics)), np.float32)
    return scratch


def unrolling_for(topics: int) -> tuple[int, ...]:
    """An item for each vector of a short row. A tuple's length is in its type, so Numba sees a constant."""
    vectors = padded(topics) // LANES
    return (0,) * vectors if vectors <= _MOST_UNROLLED else ()


@inlined
def _lay_out_rows(draws: _Draws, size: int, width: int) -> None:
    """Give each slot a whole row of sums."""
    for slot in range(0, size, LANES):
        store(draws.firsts, slot, (lane_numbers() + slot) * width)
        store(draws.lasts, slot, load(draws.firsts, slot) + (width - LANES))


@inlined
def _draw(sums: Floats, draws: _Draws, size: int, longest: int) -> None:
    """Fill `draws.places`. No token has more than `longest` weights. Rounding can give one of no weight."""
    firsts, lasts, remainders, apart, places, probes = draws
    for slot in range(0, size, LANES):
        lanes, rest = choose_lanes(sums, lasts, slot, load(remainders, slot), load(apart, slot))
        store(places, slot, load(firsts, slot) + lanes)
        store(probes, slot, load(lasts, slot) + lanes)
        store(remainders, slot, rest)
    step = HALF
    while 2 * step < longest:
        step *= 2
    for slot in range(0, size, LANES):  # which half of the vectors
        low, rest = look_up(sums, probes, slot), load(remainders, slot)
        store(remainders, slot, rest - where(low <= rest, low, splat(0.0)))
        _advance(draws, slot, where(low <= rest, splat(HALF), splat(0)), step)
    while step >= LANES:  # which vector, by binary search
        for slot in range(0, size, LANES):
            beyond = look_up(sums, probes, slot) <= load(remainders, slot)
            _advance(draws, slot, where(beyond, splat(step), splat(0)), step >> 1)
        step >>= 1


@inlined
def _advance(draws: _Draws, slot: int, distances: Any, next_step: int) -> None:
    places = load(draws.places, slot) + distances
    lasts = load(draws.lasts, slot) + (places & LANES - 1)
    store(draws.places, slot, least(places, lasts))
    store(draws.probes, slot, least(places + (next_step - LANES), lasts))


@inlined
def _prefetch_row(table: Any, row: int, width: int) -> None:
    column = 0
    while column < width:
        prefetch(table, row * width + column)
        column += CACHE_LINE // item_size(table)


@inlined
def _move(counts: Ints, row_start: int, old: int, new: int) -> None:
    add(counts, row_start + old, -1)
    add(counts, row_start + new, 1)


@inlined
def _weigh_lists(
    lists: TermLists, terms: Ints, owns: Ints, size: int, width: int, scratch: Floats, draws: _Draws
) -> int:
    """Lay the running sums of the slots' lists end to end. Returns the longest one's length."""
    sums, factors, places, carries = scratch[0], scratch[1], scratch[2].view(np.uint32), scratch[3]
    longest = end = 0
    for slot in range(size):
        first, end = end, unpack_list(lists, terms[slot], slot * width, owns[slot], places, sums, end)
        draws.firsts[slot], draws.lasts[slot], longest = first, end - LANES, max(longest, end - first)
        carries[np.uint64(first >> 4)] = 0
    running = splat(0.0)
    for first in range(0, end, LANES):  # one loop for all, so that the lookups wait for no branch
        vector = np.uint64(first >> 4)
        running = running * carries[vector] + load(sums, first) * look_up(factors, places, first)
        store(sums, first, running)
        carries[vector] = 1
    return longest


@inlined
def _place_listed(size: int, width: int, beta: float, scratch: Floats, draws: _Draws) -> None:
    """Turn what was drawn from `_weigh_lists` into indices of the factors."""
    factors, places, smoothed = scratch[1], scratch[2].view(np.uint32), 0
    for slot in range(0, size, LANES):
        store(draws.places, slot, look_up(places, draws.places, slot))
        smoothed |= to_bits(load(draws.remainders, slot) < 0) << slot
    smoothed &= _first_bits(size)
    while smoothed:
        at, smoothed = np.uint32(lowest_bit(smoothed)), smoothed & smoothed - 1
        place, end, rest = at * width, (at + 1) * width, -draws.remainders[at] / beta
        while place + LANES < end and lane_sum(load(factors, place)) <= rest:
            place, rest = place + LANES, rest - lane_sum(load(factors, place))
        while place + 1 < end and factors[place] <= rest:
            place, rest = place + 1, rest - factors[place]
        draws.places[at] = place


@inlined
def _first_bits(count: int) -> int:
    return ~(-2 << count - 1)


@kernel
def sweep_tokens(
    terms: Ints,
    documents: Ints,
    assigned: Ints,
    term_counts: Ints,
    lists: TermLists | None,
    document_counts: Ints,
    totals: Floats,
    priors: Priors,
    batch_size: int,
    key: int,
    scratch: Floats,
    unrolling: tuple[int, ...],
) -> None:
    """Draw each token's topic again, a batch against the same counts, and update the counts in place.

    A topic's weight is (term count + beta) * factor, where factor = (document count + alpha) * scale, and
    scale = 1 / (total + beta_sum). A slot stays with a document for a while, and keeps a row of its factors.
    Given `lists`, they are read and updated in place of `term_counts`.
    """
    tokens, topics = len(assigned), len(totals)
    width = len(unrolling) * LANES if len(unrolling) else document_counts.shape[1]
    alpha, beta = np.float32(priors.alpha), np.float32(priors.beta)
    sums, factors = scratch[0], scratch[1]
    scales = np.zeros(width, np.float32)  # by place; the padding's stay 0, which gives it no weight
    own_scales = np.zeros(topics, np.float32)  # without the token that is being drawn
    one_hot = np.zeros(2 * width, np.uint16)  # as seen from `width - topic`; from 0, all zeros
    one_hot[width] = 1
    draws = _Draws(slot_ints(), slot_ints(), slot_floats(), slot_floats(), slot_ints(), slot_ints())
    _lay_out_rows(draws, batch_size, width)
    held, wanted, olds, news = slot_ints(), slot_ints(), slot_ints(), slot_ints()
    old_places, old_factors, row_sums = slot_ints(), slot_floats(), slot_floats()
    period = max(1, min(batch_size**2, tokens // batch_size // _REFRESHES))
    if lists is not None:
        scratch[3] = 1

    for batch, start in enumerate(range(0, tokens, batch_size)):
        size = min(batch_size, tokens - start)
        ahead = min(start + batch_size, tokens - size)  # the tokens whose rows are fetched meanwhile
        if batch % period == 0:
            held[:] = -1
            for topic in range(topics):
                scales[place_of(topic)] = 1 / (totals[topic] + priors.beta_sum)
                own_scales[topic] = 1 / (max(totals[topic] - 1, 0) + priors.beta_sum)

        for slot in range(size):
            olds[slot], wanted[slot] = assigned[np.uint64(start + slot)], documents[np.uint64(start + slot)]
            if lists is not None:
                prefetch_list(lists, terms[np.uint64(ahead + slot)])
        outdated = 0
        for slot in range(0, size, LANES):
            slots = lane_numbers() + slot
            store(old_places, slot, slots * width + place_of(load(olds, slot)))
            store(draws.remainders, slot, uniforms(slots + start, key, key >> 32))
            outdated |= to_bits(load(wanted, slot) != load(held, slot)) << slot
        outdated &= _first_bits(size)
        while outdated:
            at, outdated = np.uint32(lowest_bit(outdated)), outdated & outdated - 1
            held[at], running, column = wanted[at], splat(0.0), 0
            while column < width:
                counts = load_difference(document_counts, held[at] * width + column, one_hot, 0)
                fresh = (counts + alpha) * load(scales, column)
                store(factors, at * width + column, fresh)
                running, column = running + fresh, column + LANES
            if lists is not None:
                row_sums[at] = lane_sum(running)
            _prefetch_row(document_counts, max(documents[np.uint64(ahead + at)], held[at] + 1), width)

        # Each token is taken out of its slot's factors for the draw, and put back after it.
        for slot in range(size):
            old, place = olds[slot], old_places[slot]
            without_token = (np.float32(document_counts[held[slot], old] - 1) + alpha) * own_scales[old]
            old_factors[slot], factors[place] = factors[place], without_token
            if lists is not None:
                draws.apart[slot] = beta * (row_sums[slot] - old_factors[slot] + without_token)
        if lists is not None:
            longest = _weigh_lists(lists, terms[start:], old_places, size, width, scratch, draws)
            _draw(sums, draws, size, longest)
            _place_listed(size, width, beta, scratch, draws)
        else:
            for slot in range(size):
                _prefetch_row(term_counts, terms[np.uint64(ahead + slot)], width)
                row, own, running, column = terms[np.uint64(start + slot)] * width, olds[slot], splat(0.0), 0
                while column < width:
                    counts = load_difference(term_counts, row + column, one_hot, width - own + column)
                    weights = (counts + beta) * load(factors, slot * width + column)
                    running = running + weights if column or not len(unrolling) else weights
                    store(sums, slot * width + column, running)
                    column += LANES
            _draw(sums, draws, size, width)
        for slot in range(size):
            factors[old_places[slot]] = old_factors[slot]

        moved = 0
        for slot in range(0, size, LANES):
            drawn = topic_at(load(draws.places, slot) - (lane_numbers() + slot) * width)
            store(news, slot, drawn)
            moved |= to_bits((drawn != load(olds, slot)) & (drawn < topics)) << slot
        moved &= _first_bits(size)
        while moved:
            at, moved = np.uint32(lowest_bit(moved)), moved & moved - 1
            token, old_place, new_place = np.uint64(start + at), old_places[at], draws.places[at]
            term, document, old, new = terms[token], held[at], olds[at], news[at]
            old_factor = (np.float32(document_counts[document, old] - 1) + alpha) * own_scales[old]
            new_factor = (np.float32(document_counts[document, new] + 1) + alpha) * own_scales[new]
            if lists is not None:
                row_sums[at] += old_factor - factors[old_place] + (new_factor - factors[new_place])
                move_in_list(lists, term, old_place - at * width, new_place - at * width)
            else:
                _move(term_counts, term * width, old, new)
            factors[old_place], factors[new_place], assigned[token] = old_factor, new_factor, new
            _move(document_counts, document * width, old, new)
            totals[old] -= 1
            totals[new] += 1


@kernel
def fold_documents(
    term_ids: Ints,
    offsets: Ints,
    documents: Ints,
    phi: Floats,
    alpha: float,
    iterations: int,
    key: int,
    scratch: Floats,
    averages: Floats,
) -> None:
    """Fill these documents' rows of `averages`. They come longest first, and LANES of them run in step."""
    topics, width, burn_in = averages.shape[1], phi.shape[1], iterations // 2
    sums, counts = scratch[0], scratch[1].view(np.int32)
    draws = _Draws(slot_ints(), slot_ints(), slot_floats(), slot_floats(), slot_ints(), slot_ints())
    _lay_out_rows(draws, LANES, width)
    low_keys, high_keys, lengths = slot_ints(), slot_ints(), slot_ints()
    starts = np.zeros(LANES, np.int64)
    for first in range(0, len(documents), LANES):
        size = min(LANES, len(documents) - first)
        for slot in range(size):
            document = documents[first + slot]
            starts[slot], lengths[slot] = offsets[document], offsets[document + 1] - offsets[document]
            # Keyed by content, a document draws the same numbers wherever it stands.
            own_key = key
            for token in range(starts[slot], offsets[document + 1]):
                own_key = (own_key ^ (own_key >> 29) ^ term_ids[token]) * 0x2545F4914F6CDD1D + 1
            low_keys[slot], high_keys[slot] = own_key, own_key >> 32

        counts[: size * width] = 0
        visits = np.zeros(size * width, np.int64)
        assigned = np.empty(lengths[:size].sum(), np.uint32)  # places, in the order of drawing
        for sweep in range(iterations):
            active, done = size, 0
            for position in range(np.int64(lengths[0])):
                while lengths[active - 1] <= position:
                    active -= 1
                # The first sweep places the tokens, so it has none to take out.
                for slot in range(active if sweep else 0):
                    add(counts, assigned[np.uint64(done + slot)], -1)
                counters = load(lengths, 0) * sweep + position
                store(draws.remainders, 0, uniforms(counters, load(low_keys, 0), load(high_keys, 0)))
                for slot in range(active):
                    token = starts[slot] + position
                    _prefetch_row(phi, term_ids[np.uint64(min(token + 1, len(term_ids) - 1))], width)
                    row, running, column = term_ids[np.uint64(token)] * width, splat(0.0), 0
                    while column < width:
                        of_document = to_floats(load(counts, slot * width + column)) + alpha
                        running = running + load(phi, row + column) * of_document
                        store(sums, slot * width + column, running)
                        column += LANES
                _draw(sums, draws, LANES, width)
                for slot in range(active):
                    place = min(draws.places[slot], np.uint32(slot * width + topics - 1))
                    assigned[np.uint64(done + slot)] = place
                    add(counts, place, 1)
                    add(visits, place, sweep >= burn_in)
                done += active

        for slot in range(size):
            document = documents[first + slot]
            for topic in range(topics):
                averages[document, topic] = visits[slot * width + topic] / (iterations - burn_in)
