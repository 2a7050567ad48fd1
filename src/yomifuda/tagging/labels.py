"""A short, distinct label for each topic, from the tags that its documents got."""

from collections.abc import Sequence

import numpy as np

from yomifuda.core.arrays import Floats, Ints
from yomifuda.core.documents import Topic
from yomifuda.tagging.membership import topic_members
from yomifuda.tagging.ranked import Ranked
from yomifuda.tagging.tagger import Tagger

_TERMS, _LABEL_TAGS, _LONGEST_TAG = 10, 2, 30
_ENOUGH_ALONE = 4  # a first tag this many times as telling as the second is the whole label


def describe_topics(tagger: Tagger, tags: Ranked, topics: Ints, purity: Floats) -> list[Topic]:
    """Every topic, in order. The arguments are by document: its tags, `main_topics` and `typicality`."""
    selector, count = tagger.selector, tagger.term_topic_counts.shape[1]
    telling = selector.distinct(_telling_tags(topics[tags.documents], tags.terms, count), _TERMS)
    top = selector.choose(_top_terms(tagger), _TERMS)
    terms = [[selector.names[term] for term in row] for row in np.split(top.terms, top.offsets[1:-1])]
    sizes, examples = topic_members(topics, purity, count)
    labels = _labels(telling, selector.names, terms, np.argsort(-sizes, kind="stable"))
    rows = zip(labels, sizes.tolist(), terms, examples, strict=True)
    return [Topic(number, *row) for number, row in enumerate(rows, 1)]


def _top_terms(tagger: Tagger) -> Ranked:
    """By term-score. With one topic all those are zero, and frequency decides."""
    counts = tagger.term_topic_counts
    topics, terms = np.nonzero(counts.T)
    shares = counts[terms, topics] / counts.sum(axis=0)[topics]
    scores = shares if counts.shape[1] == 1 else tagger.term_scores[topics, terms]
    return Ranked(np.searchsorted(topics, np.arange(counts.shape[1] + 1)), terms, scores, terms).best(
        4 * _TERMS
    )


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
