"""Places on a map for the topics, so that those whose documents use the same terms lie close."""

import numpy as np

from yomifuda.core.arrays import Floats, Ints
from yomifuda.core.lists import Lists

_MAP_TERMS, _MAP_STEPS = 3000, 200


def topic_places(topics: Ints, terms: Lists, shown: list[int]) -> Floats:
    """An x and a y from 0 to 1 for each topic shown, given each document's topic and terms."""
    return _places(_distances(topics, terms, shown)) if shown else np.empty((0, 2))


def _distances(topics: Ints, terms: Lists, shown: list[int]) -> Floats:
    """Hellinger distances between the topics' use of the commonest terms."""
    counts, width = np.zeros(terms.values.max(initial=0) + 1, np.int64), max(shown) + 2
    np.add.at(counts, terms.values, 1)  # `bincount` would copy them all
    columns = np.full(len(counts), _MAP_TERMS)
    columns[np.argsort(-counts, kind="stable")[:_MAP_TERMS]] = np.arange(min(len(counts), _MAP_TERMS))
    starts = topics.astype(np.int64) % width * (_MAP_TERMS + 1)
    table = np.zeros(width * (_MAP_TERMS + 1), np.int64)
    for block in terms.blocks():
        part = terms.part(block)
        np.add.at(table, part.spread(starts[block.start : block.stop]) + columns.take(part.values), 1)
    table = table.reshape(width, -1)[shown, :-1]
    roots = np.sqrt(table / np.maximum(table.sum(axis=1, keepdims=True), 1))
    distances: Floats = np.sqrt(np.maximum(1 - roots @ roots.T, 0))
    return distances


def _places(distances: Floats) -> Floats:
    """Classical scaling, after which topics that would hide one another are pushed apart."""
    count = len(distances)
    if count < 3:
        return np.array([[0.5, 0.5]] if count == 1 else [[0.2, 0.5], [0.8, 0.5]])
    centring = np.eye(count) - 1 / count
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    places: Floats = vectors[:, :-3:-1] * np.sqrt(np.maximum(values[:-3:-1], 1e-9))
    places = _in_unit_square(places + np.random.default_rng(0).normal(0, 1e-4, places.shape))
    for _ in range(_MAP_STEPS if count <= 200 else 0):
        between = places[:, None] - places
        gaps = np.linalg.norm(between, axis=2, keepdims=True) + 1e-9
        push = np.maximum(0.8 / np.sqrt(count) - gaps, 0) / gaps
        places = np.clip(places + 0.2 * (push * between).sum(axis=1), 0, 1)
    return places


def _in_unit_square(places: Floats) -> Floats:
    scaled: Floats = (places - places.min(axis=0)) / np.ptp(places, axis=0)
    return scaled
