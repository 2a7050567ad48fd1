"""The Gibbs draws: one sweep over a block of tokens, and fold-in.

Both draw LANES tokens at once. A token's weights are first added up lane by lane across the vectors of its
row; `_draw` then picks a lane, and a vector within that lane.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.extending import register_jitable

from yomifuda.core.arrays import Floats, Ints
from yomifuda.core.jit import kernel
from yomifuda.lda.vectors import (
    LANES,
    aligned_zeros,
    choose_lanes,
    gather,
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


def _inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    compiled: Callable[..., Any] = register_jitable(forceinline=True, error_model="numpy")(function)
    return compiled


def scratch_for(topics: int) -> Floats:
    """One thread's work space: LANES rows of running sums, and two rows of per-topic scales."""
    # An odd number of vectors a row spreads the rows over the cache's sets.
    scratch: Floats = aligned_zeros((LANES + 2, padded(topics) | LANES), np.float32)
    return scratch


@_inlined
def _others(counts: Ints, index: int, own: Any) -> Any:
    """A vector of counts, without the token that is being drawn."""
    return to_floats(load(counts, index) - where(own, splat(1), splat(0)))


@_inlined
def _draw(sums: Floats, width: int, topics: int, fractions: Any) -> Any:
    """A topic for each of LANES tokens, from their rows of lane-wise running sums."""
    stride = sums.shape[1]
    drawn, remainders = choose_lanes(sums, width - LANES, stride, fractions)
    rows = lane_numbers() * splat(stride)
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
) -> None:
    """Draw each token's topic again, a batch against the same counts, and update the counts in place."""
    tokens, topics, width = len(assigned), len(totals), term_counts.shape[1]
    sums, scales, own_scales = scratch[:LANES], scratch[LANES], scratch[LANES + 1]
    stride = sums.shape[1]
    drawn = np.zeros(MAX_BATCH, np.uint32)
    before = np.zeros(MAX_BATCH, np.uint32)
    alphas, betas = splat(alpha), splat(beta)
    for start in range(0, tokens, batch_size):
        size = min(batch_size, tokens - start)
        # The padding's scales stay 0, which gives it no weight.
        for topic in range(topics):
            scales[topic] = np.float32(1) / np.float32(totals[topic] + beta_sum)
            own_scales[topic] = np.float32(1) / np.float32(totals[topic] - 1 + beta_sum)

        moved = 0
        for first in range(0, size, LANES):
            for slot in range(min(LANES, size - first)):
                # Unsigned indices spare Numba's check for negative ones.
                token = np.uint64(start + first + slot)
                term_row, document_row = terms[token] * width, documents[token] * width
                coming = min(token + np.uint64(_LOOKAHEAD), np.uint64(tokens - 1))
                coming_term_row, coming_document_row = terms[coming] * width, documents[coming] * width
                before[np.uint64(first + slot)] = own_topic = assigned[token]
                columns, running, column = lane_numbers(), splat(0.0), 0
                while column < width:
                    prefetch(term_counts, coming_term_row + column)
                    prefetch(document_counts, coming_document_row + column)
                    own = columns == splat(own_topic)
                    of_term = _others(term_counts, term_row + column, own) + betas
                    of_document = _others(document_counts, document_row + column, own) + alphas
                    scale = where(own, load(own_scales, column), load(scales, column))
                    running = running + of_term * scale * of_document
                    store(sums, slot * stride + column, running)
                    columns, column = columns + splat(LANES), column + LANES
            fractions = uniforms(splat(start + first) + lane_numbers(), splat(key), splat(key >> 32))
            chosen = _draw(sums, width, topics, fractions)
            store(drawn, first, chosen)
            moved |= to_bits(chosen != load(before, first)) << first
        if size < MAX_BATCH:
            moved &= (1 << size) - 1

        while moved:
            mover = lowest_bit(moved)
            moved &= moved - 1
            token = np.uint64(start) + mover
            term, document, old, new = terms[token], documents[token], before[mover], drawn[mover]
            assigned[token] = new
            term_counts[term, old] -= 1
            term_counts[term, new] += 1
            document_counts[document, old] -= 1
            document_counts[document, new] += 1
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
                store(drawn, 0, _draw(sums, width, topics, fractions))
                for slot in range(active):
                    counts[slot, assigned[position * size + slot]] -= sweep > 0
                    counts[slot, drawn[slot]] += 1
                    visits[slot, drawn[slot]] += sweep >= burn_in
                    assigned[position * size + slot] = drawn[slot]

        for slot in range(size):
            for topic in range(topics):
                averages[documents[first + slot], topic] = visits[slot, topic] / (iterations - burn_in)
