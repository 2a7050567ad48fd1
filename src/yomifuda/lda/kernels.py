"""The Gibbs draws: one sweep over a block of tokens, and fold-in.

Both draw LANES tokens at once. A token's weights are first added up lane by lane across the vectors of its
row; `_draw` then picks a lane, and a vector within that lane.
"""

from typing import Any

import numpy as np

from yomifuda.core.arrays import Floats, Ints
from yomifuda.core.jit import kernel
from yomifuda.lda.vectors import (
    CACHE_LINE,
    LANES,
    add,
    aligned_zeros,
    choose_lanes,
    gather,
    inlined,
    item_size,
    lane_numbers,
    load,
    lowest_bit,
    padded,
    prefetch,
    splat,
    store,
    to_bits,
    to_floats,
    uniforms,
    where,
)

MAX_BATCH = 64  # one bit of an int64 for each token
_LOOKAHEAD = 32
_MOST_UNROLLED = 8  # vectors in a row
_CACHED_BYTES = 1 << 20  # a table this small stays in the cache without help


def scratch_for(topics: int) -> Floats:
    """One thread's work space: MAX_BATCH rows of running sums, and two rows of per-topic scales."""
    # An odd number of vectors a row spreads the rows over the cache's sets.
    scratch: Floats = aligned_zeros((MAX_BATCH + 2, padded(topics) | LANES), np.float32)
    return scratch


def unrolling_for(topics: int) -> tuple[int, ...]:
    """An item for each vector of a short row. A tuple's length is in its type, so Numba sees a constant."""
    vectors = padded(topics) // LANES
    return (0,) * vectors if vectors <= _MOST_UNROLLED else ()


@inlined
def _others(counts: Ints, index: int, own: Any) -> Any:
    """A vector of counts, without the token that is being drawn."""
    return to_floats(load(counts, index) - where(own, splat(1), splat(0)))


@inlined
def _prefetch_row(counts: Ints, row: int, width: int) -> None:
    column = 0
    while column < width:
        prefetch(counts, row * width + column)
        column += CACHE_LINE // item_size(counts)


@inlined
def _move(counts: Ints, row_start: int, old: int, new: int) -> None:
    add(counts, row_start + old, -1)
    add(counts, row_start + new, 1)


@inlined
def _draw(sums: Floats, start: int, stride: int, width: int, topics: int, fractions: Any) -> Any:
    """A topic for each of LANES tokens, from their rows of lane-wise running sums."""
    drawn, remainders = choose_lanes(sums, start + width - LANES, stride, fractions)
    rows = lane_numbers() * splat(stride) + splat(start)
    candidates = width // LANES
    while candidates > 1:
        half = candidates >> 1
        beyond = gather(sums, rows + drawn + splat((half - 1) * LANES)) <= remainders
        drawn = where(beyond, drawn + splat(half * LANES), drawn)
        candidates -= half
    last = splat(topics - 1)
    return where(drawn <= last, drawn, last)  # rounding can carry a draw into the padding


@kernel
def sweep_tokens(
    terms: Ints,
    documents: Ints,
    assigned: Ints,
    term_counts: Ints,
    document_counts: Ints,
    totals: Floats,
    alpha: float,
    beta: float,
    beta_sum: float,
    batch_size: int,
    key: int,
    scratch: Floats,
    unrolling: tuple[int, ...],
) -> None:
    """Draw each token's topic again, a batch against the same counts, and update the counts in place."""
    tokens, topics = len(assigned), len(totals)
    width = len(unrolling) * LANES if len(unrolling) else term_counts.shape[1]
    stride = width | LANES
    # Draws that follow each other overlap, but their sums must fit in the nearest cache.
    group = MAX_BATCH if 0 < len(unrolling) <= 4 else LANES
    far_documents = document_counts.size * document_counts.itemsize > _CACHED_BYTES
    scales, own_scales = scratch[MAX_BATCH], scratch[MAX_BATCH + 1]
    drawn = np.zeros(MAX_BATCH, np.uint32)
    before = np.zeros(MAX_BATCH, np.uint32)
    alphas, betas = splat(alpha), splat(beta)
    wide_totals = np.zeros(width, np.int32)
    for topic in range(topics):
        wide_totals[topic] = totals[topic]
    for start in range(0, tokens, batch_size):
        size = min(batch_size, tokens - start)
        for column in range(0, width, LANES):
            # The padding's scales are 0, which gives it no weight.
            real = where(lane_numbers() <= splat(topics - 1 - column), splat(1.0), splat(0.0))
            total = load(wide_totals, column)
            store(scales, column, real / (to_floats(total) + splat(beta_sum)))
            store(own_scales, column, real / (to_floats(total - splat(1)) + splat(beta_sum)))

        moved = 0
        for first in range(0, size, group):
            slots = min(group, size - first)
            for slot in range(slots):
                # Unsigned indices spare Numba's check for negative ones.
                token = np.uint64(start + first + slot)
                term_row, document_row = terms[token] * width, documents[token] * width
                coming = min(token + np.uint64(_LOOKAHEAD), np.uint64(tokens - 1))
                _prefetch_row(term_counts, terms[coming], width)
                if far_documents:
                    _prefetch_row(document_counts, documents[coming], width)
                before[np.uint64(first + slot)] = own_topic = assigned[token]
                running, column = splat(0.0), 0
                while column < width:
                    own = lane_numbers() + splat(column) == splat(own_topic)
                    of_term = _others(term_counts, term_row + column, own) + betas
                    of_document = _others(document_counts, document_row + column, own) + alphas
                    weights = (
                        of_term * where(own, load(own_scales, column), load(scales, column)) * of_document
                    )
                    running = running + weights if column else weights
                    store(scratch, slot * stride + column, running)
                    column += LANES
            for slot in range(0, slots, LANES):
                place = first + slot
                fractions = uniforms(splat(start + place) + lane_numbers(), splat(key), splat(key >> 32))
                chosen = _draw(scratch, slot * stride, stride, width, topics, fractions)
                store(drawn, place, chosen)
                moved |= to_bits(chosen != load(before, place)) << place
        if size < MAX_BATCH:
            moved &= (1 << size) - 1

        while moved:
            mover = lowest_bit(moved)
            moved &= moved - 1
            token = np.uint64(start) + mover
            term, document, old, new = terms[token], documents[token], before[mover], drawn[mover]
            assigned[token] = new
            _move(term_counts, term * width, old, new)
            _move(document_counts, document * width, old, new)
            _move(wide_totals, 0, old, new)
    for topic in range(topics):
        totals[topic] = wide_totals[topic]


@kernel
def fold_documents(
    term_ids: Ints,
    offsets: Ints,
    documents: Ints,
    phi: Floats,
    alpha: float,
    iterations: int,
    key: int,
    sums: Floats,
    averages: Floats,
) -> None:
    """Fill these documents' rows of `averages`. They come longest first, and LANES of them run in step."""
    topics, width, stride = averages.shape[1], phi.shape[1], sums.shape[1]
    burn_in = iterations // 2
    alphas = splat(alpha)
    drawn = np.zeros(LANES, np.uint32)
    keys = np.zeros(2 * LANES, np.uint32)
    starts = np.zeros(LANES, np.int64)
    lengths = np.zeros(LANES, np.int32)
    for first in range(0, len(documents), LANES):
        size = min(LANES, len(documents) - first)
        for slot in range(size):
            document = documents[first + slot]
            starts[slot] = offsets[document]
            lengths[slot] = offsets[document + 1] - starts[slot]
            # Keyed by content, a document draws the same numbers wherever it stands.
            own_key = key
            for token in range(starts[slot], offsets[document + 1]):
                own_key = (own_key ^ (own_key >> 29) ^ term_ids[token]) * 0x2545F4914F6CDD1D + 1
            keys[slot], keys[LANES + slot] = own_key, own_key >> 32

        counts = np.zeros((size, width), np.int32)
        visits = np.zeros((size, width), np.int64)
        assigned = np.zeros(lengths[0] * size, np.uint16)
        for sweep in range(iterations):
            active = size
            for position in range(lengths[0]):
                while lengths[active - 1] <= position:
                    active -= 1
                for slot in range(active):
                    term_row = term_ids[starts[slot] + position] * width
                    # The first sweep places the tokens, so it has none to take out.
                    own_topic = splat(assigned[position * size + slot] if sweep else -1) - lane_numbers()
                    running = splat(0.0)
                    column = 0
                    while column < width:
                        own = own_topic == splat(column)
                        of_document = _others(counts, slot * width + column, own) + alphas
                        running = running + load(phi, term_row + column) * of_document
                        store(sums, slot * stride + column, running)
                        column += LANES
                counters = splat(sweep) * load(lengths, 0) + splat(position)
                fractions = uniforms(counters, load(keys, 0), load(keys, LANES))
                store(drawn, 0, _draw(sums, 0, stride, width, topics, fractions))
                for slot in range(active):
                    counts[slot, assigned[position * size + slot]] -= sweep > 0
                    counts[slot, drawn[slot]] += 1
                    visits[slot, drawn[slot]] += sweep >= burn_in
                    assigned[position * size + slot] = drawn[slot]

        for slot in range(size):
            for topic in range(topics):
                averages[documents[first + slot], topic] = visits[slot, topic] / (iterations - burn_in)
