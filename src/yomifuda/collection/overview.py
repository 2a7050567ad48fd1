"""A collection at a glance: its topics on a map, its tags and its columns."""

import numpy as np

from yomifuda.collection.browsing import column_counts, groupable_columns
from yomifuda.collection.reading import topic_summaries
from yomifuda.collection.summary import tag_counts
from yomifuda.collection.view import View
from yomifuda.core.arrays import Floats
from yomifuda.core.results import Count, MappedTopic, Overview

_TAGS, _MAP_TERMS = 60, 3000
_MAP_STEPS = 200


def overview(view: View) -> Overview:
    def gather() -> Overview:
        topics = topic_summaries(view, view.alive)
        places = (
            _places(_distances(view, [topic.number - 1 for topic in topics])).round(4).tolist()
            if topics
            else []
        )
        return Overview(
            int(view.alive.sum()),
            int((view.alive & (view.array("tags/lengths") == 0)).sum()),
            [MappedTopic(*topic, x, y) for topic, (x, y) in zip(topics, places, strict=True)],
            [Count(*each) for each in tag_counts(view, view.alive, _TAGS)],
            [column_counts(view, name, view.alive) for name in groupable_columns(view)],
        )

    return view.remember("overview", gather)


def _distances(view: View, topics: list[int]) -> Floats:
    """Hellinger distances between the topics' use of the commonest candidate tags."""
    ranked, width = view.lists("ranked", "terms"), len(view.topic_labels)
    counts = np.bincount(ranked.values, minlength=1)
    columns = np.full(len(counts), _MAP_TERMS)
    columns[np.argsort(-counts, kind="stable")[:_MAP_TERMS]] = np.arange(min(len(counts), _MAP_TERMS))
    rows = np.where(view.alive, view.topics, -1).astype(np.int64)[ranked.slots] % width
    table = np.bincount(rows * (_MAP_TERMS + 1) + columns[ranked.values], minlength=width * (_MAP_TERMS + 1))
    table = table.reshape(width, -1)[topics, :-1]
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
