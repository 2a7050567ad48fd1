"""Which topic each document belongs to, and a short, distinct label for each topic."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints, best_of_each_row, offsets_of
from yomifuda.core.documents import Topic
from yomifuda.tagging.ranked import Ranked

if TYPE_CHECKING:  # it brings in Numba, which listing the topics does without
    from yomifuda.tagging.tagger import Tagger


_EXAMPLES, _TERMS, _LABEL_TAGS, _LONGEST_TAG = 3, 10, 2, 30
_SAME_TOPIC = 0.4  # as Dice's coefficient of their documents
_ENOUGH_ALONE = 4  # a first tag this many times as telling as the second is the whole label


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


def describe_topics(
    tagger: "Tagger", chosen: Ranked, topics: Ints, purity: Floats, is_shown: Bools
) -> list[Topic]:
    """In order, from each document's tags, `main_topics` and `typicality`. `is_shown` is by term."""
    selector, count = tagger.selector, tagger.model.topic_counts.shape[1]
    chosen = chosen.select(is_shown[chosen.terms])
    telling = _telling_tags(topics[chosen.documents], selector.names.tags[chosen.terms], count)
    telling = telling.select(selector.are_distinct(telling, tagger.ranker.may_overlap, _TERMS))
    top = tagger.choose(_top_terms(tagger, is_shown), _TERMS)
    terms = [tagger.tag_names(row) for row in np.split(top.terms, top.offsets[1:-1])]
    sizes, examples = topic_members(topics, purity, count)
    labels = _labels(telling, selector.names.names, terms, np.argsort(-sizes, kind="stable"))
    rows = zip(labels, sizes.tolist(), terms, examples, strict=True)
    return [Topic(number, *row) for number, row in enumerate(rows, 1)]


def _top_terms(tagger: "Tagger", is_shown: Bools) -> Ranked:
    """By term-score. With one topic all those are zero, and frequency decides."""
    counts = tagger.model.topic_counts
    topics, terms = np.nonzero(counts.T)
    shares = counts[terms, topics] / counts.sum(axis=0)[topics]
    scores = shares if counts.shape[1] == 1 else tagger.model.term_scores[topics, terms]
    offsets = np.searchsorted(topics, np.arange(counts.shape[1] + 1))
    return Ranked(offsets, terms, scores, terms).select(is_shown[terms]).best(4 * _TERMS)


def _telling_tags(topics: Ints, tags: Ints, count: int) -> Ranked:
    """For each topic, the tags that many of its documents have and few others do."""
    size = int(tags.max(initial=0)) + 1
    cells, uses = np.unique((topics.astype(np.int64) * size + tags)[topics >= 0], return_counts=True)
    owners, terms = np.divmod(cells, size)
    scores = uses * (uses / (np.bincount(tags, minlength=size)[terms] + 1)) ** 1.2
    return Ranked(np.searchsorted(owners, np.arange(count + 1)), terms, scores, terms).best(4 * _TERMS)


def _labels(
    telling: Ranked, names: Sequence[str], terms: Sequence[list[str]], largest_first: Ints
) -> list[str]:
    labels: dict[int, str] = {}
    taken: set[str] = set()
    used: set[str] = set()
    for topic in largest_first.tolist():
        row = slice(*telling.offsets[topic : topic + 2])
        tags, scores = [names[tag] for tag in telling.terms[row]], telling.scores[row]
        stands_alone = len(tags) > 1 and scores[0] > _ENOUGH_ALONE * scores[1]
        tags = tags or terms[topic]
        tags.sort(key=lambda tag: (len(tag) > _LONGEST_TAG, tag in used))  # stable: otherwise as ranked
        choices = [" / ".join(tags[:length]) for length in range(1 if stands_alone else _LABEL_TAGS, _TERMS)]
        fallback = f"{choices[0] or 'topic'} ({topic + 1})"
        labels[topic] = next((label for label in choices if label and label not in taken), fallback)
        taken.add(labels[topic])
        used.update(labels[topic].split(" / "))
    return [labels[topic] for topic in range(len(labels))]
