"""Which topic each document belongs to."""

from collections.abc import Sequence

import numpy as np

from yomifuda.core.arrays import Floats, Ints, best_of_each_row, offsets_of

_EXAMPLES = 3
_SAME_TOPIC = 0.4  # as Dice's coefficient of their documents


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


def following_topics(before: Ints, after: Ints, topics: Sequence[int]) -> dict[int, int]:
    """For each of these topics, the new one with much the same documents, if any. None is given twice.

    `before` and `after` hold each document's main topic in two fits.
    """
    sizes, matches = np.bincount(after[after >= 0]), []
    for old in topics:
        shared = np.bincount(after[(before == old) & (after >= 0)], minlength=len(sizes))
        dice = 2 * shared / np.maximum(sizes + np.count_nonzero(before == old), 1)
        matches += [(-dice[new], old, new) for new in np.flatnonzero(dice >= _SAME_TOPIC).tolist()]
    followers: dict[int, int] = {}
    for _, old, new in sorted(matches):
        if old not in followers and new not in followers.values():
            followers[old] = new
    return followers
