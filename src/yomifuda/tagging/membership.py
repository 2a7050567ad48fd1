"""Which topic each document belongs to."""

import numpy as np

from yomifuda.core.arrays import Floats, Ints, best_of_each_row, offsets_of

_EXAMPLES = 3


def main_topics(topic_counts: Floats) -> Ints:
    """Each document's most probable topic, from 0, or -1 if it has no terms."""
    return np.where(topic_counts.any(axis=1), topic_counts.argmax(axis=1), -1)


def typicality(topic_counts: Floats) -> Floats:
    """How purely each document belongs to its main topic. A few terms prove little."""
    purity: Floats = topic_counts.max(axis=1) / (topic_counts.sum(axis=1) + 10)
    return purity


def topic_members(topics: Ints, purity: Floats, count: int) -> tuple[Ints, list[list[int]]]:
    """The size of each topic, and its most typical documents."""
    members = np.flatnonzero(topics >= 0)
    members = members[np.argsort(topics[members], kind="stable")]
    sizes = np.bincount(topics[members], minlength=count)
    best, offsets = best_of_each_row(offsets_of(sizes), purity[members], _EXAMPLES)
    return sizes, [row.tolist() for row in np.split(members[best], offsets[1:-1])]
