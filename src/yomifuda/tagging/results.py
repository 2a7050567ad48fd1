"""A shard's chosen tags, as plain values."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from yomifuda.core.arrays import Floats
from yomifuda.core.documents import DocumentTags, TagReason, why_untagged
from yomifuda.tagging.membership import main_topics
from yomifuda.tagging.ranked import Ranked
from yomifuda.tagging.reasons import explain_tag
from yomifuda.tagging.tagger import Tagger
from yomifuda.text.mentions import Mentions


def results_of(
    tagger: Tagger,
    labels: Sequence[str],
    mentions: Mentions,
    topic_counts: Floats,
    chosen: Ranked,
    why: bool,
) -> Iterator[DocumentTags]:
    names = tagger.selector.names
    tags = [names[tag] for tag in chosen.terms.tolist()]
    rows = zip(
        pairwise(chosen.offsets.tolist()),
        main_topics(topic_counts).tolist(),
        mentions.is_blank.tolist(),
        strict=True,
    )
    for (start, end), topic, is_blank in rows:
        label = labels[topic] if topic >= 0 else ""
        details: tuple[TagReason, ...] = ()
        if why:
            details = tuple(
                explain_tag(
                    tagger, tags[i], float(chosen.scores[i]), mentions, int(chosen.entries[i]), topic, label
                )
                for i in range(start, end)
            )
        yield DocumentTags(tags[start:end], label, why_untagged(end - start, is_blank), details)
