"""All that is learned from a collection, and how it then tags any document."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from yomifuda.core.arrays import Bools, Floats, Ints
from yomifuda.core.documents import DocumentTags, TagReason, why_untagged
from yomifuda.core.settings import Settings
from yomifuda.messages import Message
from yomifuda.tagging import published
from yomifuda.tagging.default.method import DefaultMethod
from yomifuda.tagging.method import Method, Ranker, TermModel, topic_tokens
from yomifuda.tagging.ranked import Ranked
from yomifuda.tagging.selection import Selector
from yomifuda.tagging.topics import main_topics, typicality
from yomifuda.text.mentions import Mentions, Shard

METHODS: dict[str, Method] = {
    "default": DefaultMethod(),
    "term-score": published.TERM_SCORE,
    "probability": published.PROBABILITY,
    "tf-idf": published.TF_IDF,
}
_FOLD_IN_SWEEPS = 50
_reason = lru_cache(4096)(Message)  # the same few are given again and again


class TaggedShard(NamedTuple):
    mentions: Mentions
    topics: Ints  # by document: its main topic, or -1
    typicality: Floats
    topic_counts: Floats  # documents x topics
    ranked: Ranked
    chosen: Ranked


def tagged(
    choose: Callable[[Ranked], Ranked], mentions: Mentions, topic_counts: Floats, ranked: Ranked
) -> TaggedShard:
    topics, purity = main_topics(topic_counts), typicality(topic_counts)
    return TaggedShard(mentions, topics, purity, topic_counts, ranked, choose(ranked))


@dataclass(frozen=True)
class Tagger:
    settings: Settings
    model: TermModel
    ranker: Ranker
    selector: Selector
    in_use: Bools | None = None  # by term; one that only removed documents had is given only where mentioned

    def mentions_in(self, shard: Shard) -> Mentions:
        """A new shard's mentions of the terms that were learned."""
        return shard.mentions.renumbered(self.model.vocabulary.find(shard.keys))

    def tag(self, shard: Shard) -> TaggedShard:
        """New documents. The result for each depends on that document alone."""
        mentions, settings = self.mentions_in(shard), self.settings
        tokens = topic_tokens(METHODS[settings.method], self.model.is_topical, mentions)
        counts = self.model.fixed_topics.fold_in(
            tokens, iterations=_FOLD_IN_SWEEPS, seed=settings.seed, workers=1
        )
        return tagged(self.choose, mentions, counts, self.ranker.rank(mentions, counts, self.selector))

    def choose(self, ranked: Ranked, most: int | None = None) -> Ranked:
        if self.in_use is not None:
            ranked = ranked.select(self.in_use[ranked.terms] | (ranked.entries >= 0))
        return self.selector.choose(ranked, self.ranker.may_overlap, most)

    def tag_names(self, terms: Ints) -> list[str]:
        names = self.selector.names
        return [names.names[tag] for tag in names.tags[terms].tolist()]

    def results(self, shard: TaggedShard, labels: Sequence[str], why: bool) -> Iterator[DocumentTags]:
        chosen, mentions = shard.chosen, shard.mentions
        tags = self.tag_names(chosen.terms)
        rows = zip(
            pairwise(chosen.offsets.tolist()), shard.topics.tolist(), mentions.is_blank.tolist(), strict=True
        )
        for (start, end), topic, is_blank in rows:
            label = labels[topic] if topic >= 0 else ""
            details: tuple[TagReason, ...] = ()
            if why:
                details = tuple(
                    self.explain(
                        tags[at], float(chosen.scores[at]), mentions, int(chosen.entries[at]), topic, label
                    )
                    for at in range(start, end)
                )
            yield DocumentTags(tags[start:end], label, why_untagged(end - start, is_blank), details)

    def explain(
        self, tag: str, score: float, mentions: Mentions, entry: int, topic: int, label: str
    ) -> TagReason:
        """`entry` is the tag's place in `mentions`, and `topic` the document's main topic."""
        score = float(f"{self.ranker.shown_score(score):.3g}")
        if entry < 0:
            return TagReason(tag, score, [_reason("tagging.on_similar_documents")])
        grounds = self.ranker.grounds(mentions, entry, topic)
        reasons: list[str] = [*grounds.signs]
        uses = grounds.uses
        reasons.append(_reason("tagging.used_once") if uses == 1 else _reason("tagging.used", count=uses))
        if topic >= 0 and grounds.is_typical:
            reasons.append(_reason("tagging.typical", topic=label))
        if grounds.is_own_tag:
            reasons.append(_reason("tagging.own_tag"))
        count = int(self.model.document_frequency[mentions.terms[entry]])
        reasons.append(_reason("tagging.in_documents", count=count, total=self.model.document_count))
        return TagReason(tag, score, reasons)
