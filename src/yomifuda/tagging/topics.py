"""Which topic each document belongs to, and a short, distinct label for each topic."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints, best_of_each_row, offsets_of
from yomifuda.core.documents import Topic
from yomifuda.tagging.ranked import Ranked

if TYPE_CHECKING:  # it brings in Numba, which listing the topics does without
    from yomifuda.tagging.tagger import Tagger


_EXAMPLES, _TERMS = 3, 10
_LABEL_TAGS, _LABEL_CANDIDATES, _LONGEST_TAG, _LABEL_DOCUMENTS = 3, 15, 30, 20_000
_LEAST_GAIN, _LATER_CANDIDATE = 0.06, 0.98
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


def describe_topics(
    tagger: "Tagger",
    chosen: Ranked,
    mentioned: Iterable[tuple[Ints, Ints]],
    topics: Ints,
    purity: Floats,
    is_shown: Bools,
) -> list[Topic]:
    """In order, from each document's tags, `main_topics` and `typicality`. `is_shown` is by term.

    `mentioned` has the offsets and terms of the documents' mentions, shard by shard.
    """
    selector, count = tagger.selector, tagger.model.topic_counts.shape[1]
    chosen, tags = chosen.select(is_shown[chosen.terms]), selector.names.tags
    telling = _telling_tags(topics[chosen.documents], tags[chosen.terms], count)
    telling = telling.select(selector.are_distinct(telling, tagger.ranker.may_overlap, _LABEL_CANDIDATES))
    top = tagger.choose(_top_terms(tagger, is_shown), _TERMS)
    terms = [tagger.tag_names(row) for row in np.split(top.terms, top.offsets[1:-1])]
    sizes, examples = topic_members(topics, purity, count)

    coverage = _Coverage(topics, tags, telling.terms, [(chosen.offsets, chosen.terms)], mentioned)
    labels = [""] * count
    for topic in np.argsort(-sizes, kind="stable").tolist():
        candidates = telling.terms[slice(*telling.offsets[topic : topic + 2])].tolist()
        candidates = [tag for tag in candidates if len(selector.names.names[tag]) <= _LONGEST_TAG]
        best = coverage.best_tags(topic, candidates)
        names = [selector.names.names[tag] for tag in dict.fromkeys(best + candidates)] or terms[topic]
        choices = [" / ".join(names[:length]) for length in range(len(best) or 1, _TERMS)]
        fallback = f"{choices[0] or 'topic'} ({topic + 1})"
        labels[topic] = next((label for label in choices if label and label not in labels), fallback)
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
    scores = uses * (uses / (np.bincount(tags, minlength=size)[terms] + 1)) ** 0.7
    return Ranked(np.searchsorted(owners, np.arange(count + 1)), terms, scores, terms).best(4 * _TERMS)


class _Coverage:
    """Which documents have or mention each candidate tag. A large collection is sampled."""

    def __init__(
        self, topics: Ints, tags: Ints, candidates: Ints, *uses: Iterable[tuple[Ints, Ints]]
    ) -> None:
        step, is_candidate, cells = len(topics) // _LABEL_DOCUMENTS + 1, np.isin(tags, candidates), []
        for shards in uses:
            first = 0
            for offsets, terms in shards:
                places = np.flatnonzero(is_candidate[terms])
                documents = np.searchsorted(offsets, places, side="right") - 1 + first
                kept = documents % step == 0
                cells.append(tags[terms[places[kept]]].astype(np.int64) << 32 | documents[kept] // step)
                first += len(offsets) - 1
        self._cells, self._topics = np.sort(np.concatenate(cells)), topics[::step]

    def best_tags(self, topic: int, candidates: list[int]) -> list[int]:
        """One to three that together are in most of the topic's documents, and in few others."""
        inside = self._topics == topic
        # Whole numbers, in proportion to the share inside less the share outside.
        size, rest = max(int(inside.sum()), 1), max(int((~inside).sum()), 1)
        worth, best = np.where(inside, rest, -size), list[int]()
        while candidates and len(best) < _LABEL_TAGS:
            documents = [self._documents(tag) for tag in candidates]
            # Of two that cover alike, the one that is more often a tag reads better.
            gains = [worth[each].sum() * _LATER_CANDIDATE**place for place, each in enumerate(documents)]
            place = int(np.argmax(gains))
            if best and gains[place] < _LEAST_GAIN * size * rest:
                break
            best.append(candidates[place])
            worth[documents[place]] = 0
        return best

    def _documents(self, tag: int) -> Ints:
        start, end = np.searchsorted(self._cells, [tag << 32, (tag + 1) << 32])
        return np.unique(self._cells[start:end] & 0xFFFFFFFF)
