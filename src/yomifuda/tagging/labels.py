"""Describe each topic: a short, distinct label, its terms and its most typical documents."""

from functools import partial
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints, group_starts, row_of_each, rows_at
from yomifuda.core.documents import Topic
from yomifuda.core.sharded import Sharded
from yomifuda.core.totals import Totals
from yomifuda.tagging.ranked import Ranked
from yomifuda.tagging.tagger import Tagger
from yomifuda.tagging.topics import topic_members

_TERMS = 10
_LABEL_TAGS, _LABEL_CANDIDATES, _LONGEST_TAG, _LABEL_DOCUMENTS = 3, 15, 30, 20_000
_LEAST_GAIN, _LATER_CANDIDATE = 0.06, 0.98


class Members(NamedTuple):
    """What a shard's documents say of their topics."""

    topics: Ints  # `main_topics`
    purity: Floats  # `typicality`
    chosen: Ranked
    mention_offsets: Ints
    mentioned: Ints


def describe_topics(tagger: Tagger, shards: Sharded[Members], is_shown: Bools) -> list[Topic]:
    """In order. `is_shown` is by term."""
    selector, count = tagger.selector, tagger.model.topic_counts.shape[1]
    tags = selector.names.tags
    shown_tags = np.where(is_shown, tags[: len(is_shown)], -1)
    uses, sizes, typical = shards.map(partial(_counted, shown_tags, count), shards.spans).total()
    telling = _telling_tags(uses.table(len(tags)))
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


def _top_terms(tagger: Tagger, is_shown: Bools) -> Ranked:
    """By term-score. With one topic all those are zero, and frequency decides."""
    counts = tagger.model.topic_counts
    topics, terms = np.divmod(np.flatnonzero((counts > 0).T), len(counts))
    scores = (tagger.model.phi if counts.shape[1] == 1 else tagger.model.term_scores)(topics, terms)
    offsets = np.searchsorted(topics, np.arange(counts.shape[1] + 1))
    return Ranked(offsets, terms, scores, terms).select(is_shown[terms]).best(4 * _TERMS)


def _counted(
    tags: Ints, count: int, shard: Members, span: range
) -> tuple[Totals, Ints, list[tuple[Ints, Ints, Floats]]]:
    """The uses of each tag by topic, with 0 for none; the topics' sizes; and their most typical documents."""
    given, topics = tags[shard.chosen.terms], shard.topics[shard.chosen.documents]
    sizes, examples = topic_members(shard.topics, shard.purity, count)
    places = np.array([place for row in examples for place in row], np.int64)
    typical = places + span.start, shard.topics[places], shard.purity[places]
    return Totals.by_group(given[given >= 0], topics[given >= 0] + 1, count + 1), sizes, [typical]


def _telling_tags(by_topic: Ints) -> Ranked:
    """For each topic, the tags that many of its documents have and few others do."""
    used = np.flatnonzero(totals := by_topic.sum(axis=1))
    topics, places = np.nonzero(by_topic[used, 1:].T)
    terms = used[places]
    uses = by_topic[terms, topics + 1].astype(np.float64)
    scores = uses * (uses / (totals[terms] + 1)) ** 0.7
    return Ranked(np.searchsorted(topics, np.arange(by_topic.shape[1])), terms, scores, terms).best(
        4 * _TERMS
    )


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
        cells = np.sort(cells)
        self._cells, self._topics = cells[group_starts(cells)], topics

    def best_tags(self, topic: int, candidates: list[int]) -> list[int]:
        """One to three that together are in most of the topic's documents, and in few others."""
        inside = self._topics == topic
        # Whole numbers, in proportion to the share inside less the share outside.
        size, rest = max(int(inside.sum()), 1), max(int((~inside).sum()), 1)
        worth, best = np.where(inside, rest, -size), list[int]()
        documents = [self._documents(tag) for tag in candidates]
        while candidates and len(best) < _LABEL_TAGS:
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
        return self._cells[start:end] & 0xFFFFFFFF
