"""The fitted part of the ranker: small boosted trees, made by `fitting/fit_ranker.py`."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from yomifuda.core.arrays import Floats, Ints
from yomifuda.core.errors import StoreError
from yomifuda.core.jit import kernel

WEIGHTS = Path(__file__).with_name("forest.json")
_MOST_LEAVES = 16
_BLOCK = 512

Tree = Any  # a leaf's value, or [feature, threshold, tree for values up to it, tree for values above]
# In a forest, [feature, weight] stands for a linear term. Those carry better to unfamiliar kinds of text.


class Forest:
    def __init__(self, trees: Sequence[Tree], features: Sequence[str]) -> None:
        """`features` names the rows that `score` will be given."""
        self._rows = {name: row for row, name in enumerate(features)}
        self._linear = [(self._row(tree[0]), np.float32(tree[1])) for tree in trees if _is_linear(tree)]
        trees = [tree for tree in trees if not _is_linear(tree)]
        shape = len(trees), max(map(_leaf_count, trees)) - 1
        self._tested, self._masks = np.zeros(shape, np.int32), np.full(shape, -1, np.int32)
        self._thresholds = np.zeros(shape, np.float32)
        self._leaves = np.zeros((len(trees), _MOST_LEAVES), np.float32)
        for number, tree in enumerate(trees):
            self._lay_out(number, tree, 0)

    def _row(self, feature: str) -> int:
        if feature not in self._rows:
            raise StoreError("tagging.unknown_feature", feature=feature)
        return self._rows[feature]

    def _lay_out(self, number: int, tree: Tree, first_leaf: int) -> int:
        """Returns the end of its leaves. A test is filed under the last leaf to its left."""
        if not isinstance(tree, list):
            self._leaves[number, first_leaf] = tree
            return first_leaf + 1
        feature, threshold, low, high = tree
        middle = self._lay_out(number, low, first_leaf)
        node = number, middle - 1
        self._tested[node], self._thresholds[node] = self._row(feature), threshold
        self._masks[node] = ~((1 << middle) - (1 << first_leaf))
        return self._lay_out(number, high, middle)

    def score(self, features: Floats) -> Floats:
        scores, scratch = np.zeros(features.shape[1], np.float32), np.empty(_BLOCK, np.int32)
        sum_trees(features, self._tested, self._thresholds, self._masks, self._leaves, scratch, scores)
        for row, weight in self._linear:
            scores += weight * features[row]
        return scores


def _is_linear(tree: Tree) -> bool:
    return isinstance(tree, list) and len(tree) == 2


def _leaf_count(tree: Tree) -> int:
    return _leaf_count(tree[2]) + _leaf_count(tree[3]) if isinstance(tree, list) else 1


@cache
def shipped_trees() -> list[Tree]:
    return list(json.loads(WEIGHTS.read_bytes()))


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
