"""Which topic each document belongs to, and a short, distinct label for each topic."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints, best_of_each_row, offsets_of, row_of_each, rows_at
from yomifuda.core.documents import Topic
from yomifuda.core.sharded import Sharded
from yomifuda.core.totals import Totals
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


class Members(NamedTuple):
    """What a shard's documents say of their topics."""

    topics: Ints  # `main_topics`
    purity: Floats  # `typicality`
    chosen: Ranked
    mention_offsets: Ints
    mentioned: Ints


def describe_topics(tagger: "Tagger", shards: Sharded[Members], is_shown: Bools) -> list[Topic]:
    """In order. `is_shown` is by term."""
    selector, count = tagger.selector, tagger.model.topic_counts.shape[1]
    tags = selector.names.tags
    shown_tags = np.where(is_shown, tags[: len(is_shown)], -1)
    uses, sizes, typical = shards.map(partial(_counted, shown_tags, count), shards.spans).total()
    telling = _telling_tags(uses.in_order(), count)
    telling = telling.select(selector.are_distinct(telling, tagger.ranker.may_overlap, _LABEL_CANDIDATES))
    top = tagger.choose(_top_terms(tagger, is_shown), _TERMS)
    terms = [tagger.tag_names(row) for row in np.split(top.terms, top.offsets[1:-1])]
    documents, topics, purity = map(np.concatenate, zip(*typical, strict=True))
    examples = [documents[places].tolist() for places in topic_members(topics, purity, count)[1]]

    step, is_candidate = shards.document_count // _LABEL_DOCUMENTS + 1, np.isin(tags, telling.terms)
    covered = partial(_covered, np.where(is_candidate, tags, -1), is_shown, step)
    coverage = _Coverage(*map(np.concatenate, shards.map(covered, shards.spans).total()))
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


def _counted(
    tags: Ints, count: int, shard: Members, span: range
) -> tuple[Totals, Ints, list[tuple[Ints, Ints, Floats]]]:
    """The uses of each tag by topic, with 0 for none; the topics' sizes; and their most typical documents."""
    given, topics = tags[shard.chosen.terms], shard.topics[shard.chosen.documents].astype(np.int64)
    sizes, examples = topic_members(shard.topics, shard.purity, count)
    places = np.array([place for row in examples for place in row], np.int64)
    typical = places + span.start, shard.topics[places], shard.purity[places]
    return Totals.of(((topics + 1) << 32 | given)[given >= 0]), sizes, [typical]


def _telling_tags(cells: Totals, count: int) -> Ranked:
    """For each topic, the tags that many of its documents have and few others do."""
    owners, terms, uses = cells.keys >> 32, cells.keys & 0xFFFFFFFF, cells.sums[:, 0]
    scores = uses * (uses / (np.bincount(terms, uses)[terms] + 1)) ** 0.7
    ranked = Ranked(np.searchsorted(owners, np.arange(count + 2)), terms, scores, terms)
    return ranked.of_documents(np.arange(count) + 1).best(4 * _TERMS)


def _covered(
    candidates: Ints, is_shown: Bools, step: int, shard: Members, span: range
) -> tuple[list[Ints], list[Ints]]:
    """Of every `step`th document: the candidate tags that it has or mentions, and its topic."""
    documents = np.arange(-span.start % step, len(span), step)
    numbers, cells = (documents + span.start) // step, list[Ints]()
    chosen = shard.chosen.select(is_shown[shard.chosen.terms])
    for all_offsets, terms in ((chosen.offsets, chosen.terms), (shard.mention_offsets, shard.mentioned)):
        offsets, places = rows_at(all_offsets, documents)
        tags = candidates[terms[places]].astype(np.int64)
        cells.append((tags << 32 | numbers[row_of_each(offsets)])[tags >= 0])
    return cells, [shard.topics[documents]]


class _Coverage:
    """Which documents have or mention each candidate tag. A large collection is sampled."""

    def __init__(self, cells: Ints, topics: Ints) -> None:
        self._cells, self._topics = np.sort(cells), topics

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
