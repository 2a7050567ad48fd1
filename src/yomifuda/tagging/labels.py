"""A short, distinct label for each topic, from the tags that its documents got."""

from collections.abc import Sequence

import numpy as np

from yomifuda.core.arrays import Floats, Ints, best_of_each_row
from yomifuda.core.documents import Topic
from yomifuda.tagging.ranked import Ranked
from yomifuda.tagging.tagger import Tagger

_TERMS, _EXAMPLES, _LABEL_TAGS, _LONGEST_TAG = 10, 3, 2, 30
_ENOUGH_ALONE = 4  # a first tag this many times as telling as the second is the whole label


def main_topics(topic_counts: Floats) -> Ints:
    """Each document's most probable topic, or -1 if it has no terms."""
    return np.where(topic_counts.any(axis=1), topic_counts.argmax(axis=1), -1)


def typicality(topic_counts: Floats) -> Floats:
    """How purely each document belongs to its main topic. A few terms prove little."""
    purity: Floats = topic_counts.max(axis=1) / (topic_counts.sum(axis=1) + 10)
    return purity


def describe_topics(tagger: Tagger, tags: Sequence[Ranked], topic_counts: Sequence[Floats]) -> list[Topic]:
    """Every topic, in order. `tags` and `topic_counts` are by shard."""
    selector, count = tagger.selector, tagger.term_topic_counts.shape[1]
    topics = [main_topics(counts) for counts in topic_counts]
    tag_topics = np.concatenate([own[chosen.documents] for own, chosen in zip(topics, tags, strict=True)])
    telling = _telling_tags(tag_topics, np.concatenate([chosen.terms for chosen in tags]), count)
    top_terms = selector.choose(_top_terms(tagger), _TERMS)

    every_topic = np.concatenate(topics)
    offsets = np.searchsorted(
        every_topic[order := np.argsort(every_topic, kind="stable")], np.arange(count + 1)
    )
    order = order[offsets[0] :]
    purity = np.concatenate([typicality(counts) for counts in topic_counts])
    examples, example_offsets = best_of_each_row(offsets - offsets[0], purity[order], _EXAMPLES)
    sizes = np.diff(offsets)

    terms = [
        [selector.names[term] for term in row] for row in np.split(top_terms.terms, top_terms.offsets[1:-1])
    ]
    labels = _labels(
        selector.distinct(telling, _TERMS), selector.names, terms, np.argsort(-sizes, kind="stable")
    )
    rows = zip(labels, sizes.tolist(), terms, np.split(order[examples], example_offsets[1:-1]), strict=True)
    return [
        Topic(number, label, size, row, typical.tolist())
        for number, (label, size, row, typical) in enumerate(rows, 1)
    ]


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
