"""The default method's inner loops. Each entry's result depends on that entry alone, bit for bit."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from yomifuda.core.arrays import Floats, Ints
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
