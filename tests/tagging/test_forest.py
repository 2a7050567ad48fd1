import random

import numpy as np
import pytest

from yomifuda.tagging.default.features import ENTRY_FEATURES, TERM_FEATURES
from yomifuda.tagging.default.forest import Forest, shipped_trees

FEATURES = (*ENTRY_FEATURES, *TERM_FEATURES)


def random_tree(draw, leaves):
    if leaves == 1:
        return draw.uniform(-1, 1)
    low = draw.randrange(1, leaves)
    return [
        draw.choice(FEATURES),
        draw.randint(-2, 2),
        random_tree(draw, low),
        random_tree(draw, leaves - low),
    ]


def test_linear_terms_add_to_the_trees():
    forest = Forest([["a", 0, 1.0, 2.0], ["b", 0.5], -1.0], ["a", "b"])
    assert forest.score(np.array([[0, 1], [4, -2]], np.float32)).tolist() == [2, 0]


def walk(tree, values):
    if isinstance(tree, list) and len(tree) == 2:
        return tree[1] * values[FEATURES.index(tree[0])]
    while isinstance(tree, list):
        feature, threshold, low, high = tree
        tree = low if values[FEATURES.index(feature)] <= np.float32(threshold) else high
    return tree


def assert_same_as_walking(forest, trees, entries):
    # Whole numbers, so that many values fall exactly on a threshold.
    features = np.random.default_rng(entries).integers(-3, 4, (len(FEATURES), entries)).astype(np.float32)
    expected = [sum(walk(tree, values) for tree in trees) for values in features.T]
    assert forest.score(features).tolist() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("entries", [0, 1, 7, 512, 1030])
def test_random_trees(entries):
    draw = random.Random(entries)
    trees = [random_tree(draw, leaves) for leaves in (1, 2, 3, 9, 16, 16)]
    assert_same_as_walking(Forest(trees, FEATURES), trees, entries)


def test_the_shipped_trees():
    assert_same_as_walking(Forest(shipped_trees(), FEATURES), shipped_trees(), 10)
