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
    load_counts,
    look_up,
    lowest_bit,
    padded,
    place_of,
    prefetch,
    slot_floats,
    slot_ints,
    slot_offsets,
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
_KEPT_SUMS = 3072  # room for the sums of earlier batches' lists
_TOKENS_AHEAD = 512  # of a block's arrays, which the CPU fetches too late by itself
_PAGE_CELLS = 1024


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


class _Batch(NamedTuple):
    """By slot."""

    terms: Ints
    rows: Ints  # where the slot's factors start
    owns: Ints  # the index of the factor of the token's present topic


def batch_size_for(topics: int) -> int:
    return min(max(_NEAR_CELLS // padded(topics) // LANES, 1) * LANES, MAX_BATCH)


def scratch_for(topics: int) -> Floats:
    """One thread's work space: flat tables, with a row for each slot and two to spare.

    They are whole pages apart, or the CPU would take a load from one for a recent store to another, and wait.
    """
    cells = (batch_size_for(topics) + 2) * padded(topics) + _KEPT_SUMS
    scratch: Floats = aligned_zeros((4, -(-cells // _PAGE_CELLS) * _PAGE_CELLS), np.float32)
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
def _move(counts: Ints, cell: int, step: int) -> None:
    add(counts, cell, -1)
    add(counts, cell + step, 1)


@inlined
def _weigh_lists(
    lists: TermLists, batch: _Batch, slots: int, start: int, scratch: Floats, draws: _Draws
) -> tuple[int, int]:
    """Lay these slots' running sums end to end from `start`. Returns the end, and the greatest length."""
    sums, factors, places, carries = scratch[0], scratch[1], scratch[2].view(np.uint32), scratch[3]
    longest, end = 0, start
    while slots:
        at, slots = np.uint32(lowest_bit(slots)), slots & slots - 1
        first = end
        end = unpack_list(lists, batch.terms[at], batch.rows[at], batch.owns[at], places, sums, first)
        draws.firsts[at], draws.lasts[at], longest = first, end - LANES, max(longest, end - first)
        carries[np.uint64(first >> 4)] = 0
    running = splat(0.0)
    for first in range(start, end, LANES):  # one loop for all, so that the lookups wait for no branch
        vector = np.uint64(first >> 4)
        running = running * carries[vector] + load(sums, first) * look_up(factors, places, first)
        store(sums, first, running)
        carries[vector] = 1
    return end, longest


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
def _move_listed(lists: TermLists, batch: _Batch, size: int, moved: int, places: Ints) -> int:
    """Move these slots' tokens to the places drawn. Returns the slots whose lists have changed."""
    changed = 0
    while moved:
        at, moved = np.uint32(lowest_bit(moved)), moved & moved - 1
        for slot in range(0, size, LANES):
            changed |= to_bits(load(batch.terms, slot) == batch.terms[at]) << slot
        move_in_list(lists, batch.terms[at], batch.owns[at] - batch.rows[at], places[at] - batch.rows[at])
    return changed


@inlined
def _renew(held: Ints, wanted: Ints, size: int) -> int:
    """Copy the slots' values, and return a bit for each that differed."""
    differing = 0
    for slot in range(0, size, LANES):
        differing |= to_bits(load(wanted, slot) != load(held, slot)) << slot
        store(held, slot, load(wanted, slot))
    return differing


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
    Given `lists`, they are read and updated in place of `term_counts`. A token like the last in its slot then
    reuses that one's sums if they still hold, so it pays to sort each document's terms.
    """
    tokens, topics = len(assigned), len(totals)
    width = len(unrolling) * LANES if len(unrolling) else document_counts.shape[1]
    alpha, beta = np.float32(priors.alpha), np.float32(priors.beta)
    sums, factors = scratch[0], scratch[1]
    scales = np.zeros(width, np.float32)  # by place; the padding's stay 0, which gives it no weight
    own_scales = np.zeros(topics, np.float32)  # without the token that is being drawn
    draws = _Draws(slot_ints(), slot_ints(), slot_floats(), slot_floats(), slot_ints(), slot_ints())
    _lay_out_rows(draws, batch_size, width)
    batch = _Batch(slot_ints(), slot_ints(), slot_ints())
    for slot in range(0, batch_size, LANES):
        store(batch.rows, slot, load(draws.firsts, slot))
    held, wanted, olds, news = slot_ints(), slot_ints(), slot_ints(), slot_ints()
    term_cells, document_cells = slot_offsets(), slot_offsets()  # where each token is counted
    # The factor of each token's present topic: with the token, without it, and while it is being drawn.
    with_tokens, without_tokens, stand_ins = slot_floats(), slot_floats(), slot_floats()
    weighed_terms, weighed_owns, row_sums = slot_ints(), slot_ints(), slot_floats()  # only for lists
    stale = sums_end = longest = 0  # the slots whose lists must be weighed again; what `_weigh_lists` gave
    skips_documents = tokens < 3 * len(document_counts)  # many have no token in this block
    period = max(1, min(batch_size**2, tokens // batch_size // _REFRESHES))
    if lists is not None:
        scratch[3] = 1

    for number, start in enumerate(range(0, tokens, batch_size)):
        size = min(batch_size, tokens - start)
        ahead = min(start + batch_size, tokens - size)  # the tokens whose rows are fetched meanwhile
        if number % period == 0:
            held[:] = -1
            for topic in range(topics):
                scales[place_of(topic)] = 1 / (totals[topic] + priors.beta_sum)
                own_scales[topic] = 1 / (max(totals[topic] - 1, 0) + priors.beta_sum)

        for slot in range(size):
            token = np.uint64(start + slot)
            batch.terms[slot], wanted[slot], olds[slot] = terms[token], documents[token], assigned[token]
            term_cells[slot] = batch.terms[slot] * width + olds[slot]
            document_cells[slot] = wanted[slot] * width + olds[slot]
        for slot in range(0, size, LANES):
            prefetch(terms, start + slot + _TOKENS_AHEAD)
            prefetch(documents, start + slot + _TOKENS_AHEAD)
            prefetch(assigned, start + slot + _TOKENS_AHEAD)
            store(batch.owns, slot, load(batch.rows, slot) + place_of(load(olds, slot)))
            store(draws.remainders, slot, uniforms(lane_numbers() + (start + slot), key, key >> 32))
        outdated = _renew(held, wanted, size) & _first_bits(size)
        stale |= outdated
        while outdated:
            at, outdated = np.uint32(lowest_bit(outdated)), outdated & outdated - 1
            running, column = splat(0.0), 0
            while column < width:
                counts = load_counts(document_counts, held[at] * width + column)
                fresh = (counts + alpha) * load(scales, column)
                store(factors, at * width + column, fresh)
                running, column = running + fresh, column + LANES
            if lists is not None:
                row_sums[at] = lane_sum(running)
            _prefetch_row(document_counts, held[at] + 1, width)
        if skips_documents:
            for slot in range(size):
                _prefetch_row(document_counts, documents[np.uint64(ahead + slot)], width)

        # Each token is taken out of its slot's factors for the draw, and put back after it.
        for slot in range(0, size, LANES):
            own_scale = look_up(own_scales, olds, slot)
            without = (to_floats(look_up(document_counts, document_cells, slot) - 1) + alpha) * own_scale
            store(without_tokens, slot, without)
            if lists is not None:
                store(with_tokens, slot, look_up(factors, batch.owns, slot))
                store(stand_ins, slot, without)
                store(draws.apart, slot, (load(row_sums, slot) - load(with_tokens, slot) + without) * beta)
            else:  # the factor also makes up for the token in its term's count
                count = look_up(term_counts, term_cells, slot)
                store(with_tokens, slot, without + own_scale)
                store(stand_ins, slot, without * ((to_floats(count - 1) + beta) / (to_floats(count) + beta)))
        for slot in range(size):
            factors[batch.owns[slot]] = stand_ins[slot]
        if lists is not None:
            later = min(ahead + batch_size, tokens - size)
            for slot in range(size):
                prefetch_list(lists, terms[np.uint64(ahead + slot)], terms[np.uint64(later + slot)])
            stale |= _renew(weighed_terms, batch.terms, size) | _renew(weighed_owns, batch.owns, size)
            if sums_end + (batch_size + 2) * width > len(sums):
                stale, sums_end, longest = -1, 0, 0
            sums_end, length = _weigh_lists(lists, batch, stale & _first_bits(size), sums_end, scratch, draws)
            longest = max(longest, length)
            _draw(sums, draws, size, longest)
            _place_listed(size, width, beta, scratch, draws)
            for slot in range(size):
                factors[batch.owns[slot]] = with_tokens[slot]
        else:
            for slot in range(size):
                _prefetch_row(term_counts, terms[np.uint64(ahead + slot)], width)
                row, running, column = batch.terms[slot] * width, splat(0.0), 0
                while column < width:
                    counts = load_counts(term_counts, row + column)
                    weights = (counts + beta) * load(factors, slot * width + column)
                    running = running + weights if column or not len(unrolling) else weights
                    store(sums, slot * width + column, running)
                    column += LANES
                factors[batch.owns[slot]] = with_tokens[slot]
            _draw(sums, draws, size, width)

        moved = 0
        for slot in range(0, size, LANES):
            drawn = topic_at(load(draws.places, slot) - load(batch.rows, slot))
            store(news, slot, drawn)
            moved |= to_bits((drawn != load(olds, slot)) & (drawn < topics)) << slot
        moved &= _first_bits(size)
        if lists is not None:
            stale = _move_listed(lists, batch, size, moved, draws.places)
        while moved:
            at, moved = np.uint32(lowest_bit(moved)), moved & moved - 1
            old, new, old_place, new_place = olds[at], news[at], batch.owns[at], draws.places[at]
            cell, step, old_factor = np.int64(document_cells[at]), np.int64(new) - old, without_tokens[at]
            new_factor = (np.float32(document_counts.flat[cell + step] + 1) + alpha) * own_scales[new]
            if lists is not None:
                row_sums[at] += old_factor - factors[old_place] + (new_factor - factors[new_place])
            else:
                _move(term_counts, np.int64(term_cells[at]), step)
            factors[old_place], factors[new_place] = old_factor, new_factor
            _move(document_counts, cell, step)
            assigned[np.uint64(start + at)] = new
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
