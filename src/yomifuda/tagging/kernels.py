"""The default method's inner loops. Each entry's result depends on that entry alone, bit for bit."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from yomifuda.core.arrays import Bools, Floats, Ints
from yomifuda.core.jit import kernel


@kernel
def add_by_topic(table: Floats, offsets: Ints, terms: Ints, weights: Floats, mixes: Floats) -> None:
    """Spread each entry's weight over its term's row, by its document's topic mix."""
    for document in range(len(offsets) - 1):
        for entry in range(offsets[document], offsets[document + 1]):
            term, weight = terms[entry], weights[entry]
            for topic in range(mixes.shape[1]):
                table[term, topic] += weight * mixes[document, topic]


@kernel
def under_mix(table: Floats, offsets: Ints, terms: Ints, mixes: Floats, out: Floats) -> None:
    """The mean of each entry's row of the table, under its document's topic mix."""
    for document in range(len(offsets) - 1):
        for topic in range(mixes.shape[1]):
            share = mixes[document, topic]
            if share > 0:
                for entry in range(offsets[document], offsets[document + 1]):
                    out[entry] += share * table[terms[entry], topic]


@kernel
def add_rows(sums: Floats, terms: Ints, rows: Floats) -> None:
    for entry in range(len(terms)):
        for column in range(rows.shape[1]):
            sums[terms[entry], column] += rows[entry, column]


@kernel
def add_weighted_rows(table: Floats, offsets: Ints, rows: Ints, weights: Floats, out: Floats) -> None:
    """A sparse matrix times the table. BLAS would round differently from one batch size to another."""
    for document in range(len(offsets) - 1):
        sums = out[document]
        for entry in range(offsets[document], offsets[document + 1]):
            weight, row = weights[entry], table[rows[entry]]
            for column in range(len(sums)):
                sums[column] += weight * row[column]


@kernel
def sum_trees(
    features: Floats,
    tested: Ints,
    thresholds: Floats,
    masks: Ints,
    leaves: Floats,
    reachable: Ints,
    out: Floats,
) -> None:
    """Add up the trees' leaves for each column of `features`. `reachable` is scratch space for one block.

    No entry walks a tree. Each test that fails rules out the leaves to its left, for a whole block at once,
    and the leftmost leaf that remains is the right one (QuickScorer, by Lucchese et al.).
    """
    for start in range(0, len(out), len(reachable)):
        sums = out[start : start + len(reachable)]
        for tree in range(len(tested)):
            for entry in range(len(sums)):
                reachable[entry] = -1
            for node in range(tested.shape[1]):
                values = features[tested[tree, node], start : start + len(reachable)]
                threshold, mask = thresholds[tree, node], masks[tree, node]
                for entry in range(len(sums)):
                    reachable[entry] &= mask if values[entry] > threshold else np.int32(-1)
            for entry in range(len(sums)):
                sums[entry] += leaves[tree, trailing_zeros(reachable[entry])]


@kernel
def _holds(offsets: Ints, codes: Ints, breaks: Bools, whole: int, part: int) -> bool:
    """Whether one spelling is part of another. Latin words must match whole: Java is not in JavaScript."""
    start, end, part_start = offsets[whole], offsets[whole + 1], offsets[part]
    length = offsets[part + 1] - part_start
    for place in range(start, end - length + 1):
        if breaks[place] and breaks[place + length] and (length > 1 or place + length == end):
            matched = 0
            while matched < length and codes[place + matched] == codes[part_start + matched]:
                matched += 1
            if matched == length:
                return True
    return False


@kernel
def mark_distinct(
    offsets: Ints,
    tags: Ints,
    most: int,
    spelling_offsets: Ints,
    codes: Ints,
    breaks: Bools,
    acronyms: Ints,
    may_overlap: Bools,
    chosen: Bools,
) -> None:
    """Choose each document's first `most` tags, passing over any that says the same as an earlier choice."""
    for document in range(len(offsets) - 1):
        count = 0
        for entry in range(offsets[document], offsets[document + 1]):
            if count == most:
                break
            tag, is_new = tags[entry], True
            for earlier in range(offsets[document], entry):
                other = tags[earlier]
                if (
                    chosen[earlier]
                    and is_new
                    and (tag == other or not (may_overlap[tag] and may_overlap[other]))
                ):
                    is_new = not (
                        tag == other
                        or acronyms[tag] == other
                        or acronyms[other] == tag
                        or _holds(spelling_offsets, codes, breaks, tag, other)
                        or _holds(spelling_offsets, codes, breaks, other, tag)
                    )
            chosen[entry] = is_new
            count += is_new
