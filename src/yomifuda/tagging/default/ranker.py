"""Rank each document's candidates by all the evidence."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints, best_of_each_row
from yomifuda.core.executor import thread_map
from yomifuda.messages import Message
from yomifuda.tagging.default.evidence import Measure, Sign, has_sign
from yomifuda.tagging.default.features import ENTRY_FEATURES, TermProfile, mixes_of, profile_terms, shortlist
from yomifuda.tagging.default.forest import Forest, Tree
from yomifuda.tagging.default.own_tags import OwnTags, learn_own_tags
from yomifuda.tagging.method import Grounds, TermModel, Training
from yomifuda.tagging.ranked import Ranked, joined
from yomifuda.tagging.selection import SPARE, Selector
from yomifuda.text.mentions import Mentions

# Set by reading and measuring results, not fitted. They steady the trees on unfamiliar kinds of text.
_SALIENCE_WEIGHT, _ROUTINE_WEIGHT = 0.25, 1.3
_UBIQUITY_PENALTY = 6.0  # a tag that most documents could have narrows nothing down
_LONE_PENALTY = 1.5
_USUAL_CHANCE, _CHANCE_WEIGHT = 0.1, 0.25
_HIGHEST_FLOOR, _BELOW_USUAL = -2.0, 3.0
_TYPICAL_LIFT = 2
_SIGNS = {
    Sign.TITLE: Message("tagging.in_title"),
    Sign.HEADING: Message("tagging.in_heading"),
    Sign.DESCRIBED: Message("tagging.described"),
    Sign.LISTED: Message("tagging.listed"),
}
_PROFILE_PARTS = ("boilerplate", "appeal", "feature_names", "features", "lifts", "term_scores", "leads")
_OWN_TAG_PARTS = ("rows", "rarity", "tags", "weights", "given", "offered", "taken", "blend", "thresholds")


@dataclass(frozen=True)
class DefaultRanker:
    """Scores are on a scale of log-odds. The last three fields are learned in turn."""

    document_frequency: Ints
    profile: TermProfile
    trees: Sequence[Tree]
    floor: float = -1e9  # no tag is better than one below it
    own_tags: OwnTags | None = None
    sharing: Floats | None = None  # by term: a bonus, from how it ranks in other documents

    @cached_property
    def may_overlap(self) -> Bools:
        """Tags that the user tells apart are not the same."""
        given = np.zeros_like(self.document_frequency) if self.own_tags is None else self.own_tags.given
        return given > 0

    @cached_property
    def _features(self) -> list[str]:
        return [*ENTRY_FEATURES, *self.profile.feature_names]

    @cached_property
    def _forest(self) -> Forest:
        return Forest(self.trees, self._features)

    def rank(self, mentions: Mentions, topic_counts: Floats, selector: Selector) -> Ranked:
        listed = shortlist(mentions, mixes_of(topic_counts), self.profile, selector.most + SPARE)
        features = dict(zip(self._features, listed.features, strict=True))
        scores = self._forest.score(listed.features) + _SALIENCE_WEIGHT * features["salience gap"]
        excess = np.maximum(np.exp(features["share"]) - 0.5, 0)
        scores -= _UBIQUITY_PENALTY * excess
        is_good = (has_sign(mentions.evidence[listed.entries], Sign.LISTED) > 0) | (scores > self.floor)
        # Where all documents are alike, every term is in most of them, and the best is still a tag.
        best = best_of_each_row(listed.offsets, scores, 1)[0]
        is_good[best] |= excess[best] > 0
        # Only now, so that a document of stock phrases has tags too.
        scores -= _ROUTINE_WEIGHT * features.get("routine", 0) * (1 - features["title"])
        ranked = Ranked(listed.offsets, mentions.terms[listed.entries], scores, listed.entries).select(
            is_good
        )
        ranked = selector.best(ranked, selector.wanted_bonus[ranked.terms])
        return self.with_sharing(self.with_own_tags(mentions, ranked, selector), selector)

    def with_own_tags(self, mentions: Mentions, ranked: Ranked, selector: Selector) -> Ranked:
        if self.own_tags is None:
            return ranked
        ranked = self.own_tags.rerank(mentions, ranked)
        bonus = selector.wanted_bonus[ranked.terms] * (ranked.entries >= 0)
        kept = self.own_tags.are_likely(ranked) | (bonus > 0)
        return selector.best(ranked.select(kept), bonus[kept])

    def with_sharing(self, ranked: Ranked, selector: Selector) -> Ranked:
        return ranked if self.sharing is None else selector.best(ranked, self.sharing[ranked.terms])

    def shown_score(self, score: float) -> float:
        return 0.5 + 0.5 * math.tanh(score / 2)

    def grounds(self, mentions: Mentions, entry: int, topic: int) -> Grounds:
        term, evidence = mentions.terms[entry], mentions.evidence[entry : entry + 1]
        return Grounds(
            max(int(mentions.counts[entry]), int(evidence[0, Measure.USES])),
            bool(self.profile.lifts[term, topic] > _TYPICAL_LIFT and self.document_frequency[term] > 1),
            [reason for sign, reason in _SIGNS.items() if has_sign(evidence, sign)[0]],
            bool(self.may_overlap[term]),
        )

    def parts(self) -> dict[str, Any]:
        parts = {"trees": self.trees, "floor": self.floor, "sharing": self.sharing}
        parts |= {f"profile/{name}": getattr(self.profile, name) for name in _PROFILE_PARTS}
        if self.own_tags is not None:
            parts |= {f"own_tags/{name}": getattr(self.own_tags, name) for name in _OWN_TAG_PARTS}
        return parts

    @classmethod
    def restore(cls, model: TermModel, parts: Mapping[str, Any]) -> Self:
        profile = TermProfile(**{name: parts[f"profile/{name}"] for name in _PROFILE_PARTS})
        own_tags = None
        if "own_tags/blend" in parts:
            own_tags = OwnTags(**{name: parts[f"own_tags/{name}"] for name in _OWN_TAG_PARTS})
        return cls(
            model.document_frequency, profile, parts["trees"], parts["floor"], own_tags, parts["sharing"]
        )


def learn_ranker(training: Training, trees: Sequence[Tree]) -> tuple[DefaultRanker, list[Ranked]]:
    """Rank the collection's own documents, and so learn which tags are the user's, and which shared."""
    corpus, selector, workers = training.corpus, training.selector, training.workers
    profile = profile_terms(corpus, training.topic_counts, workers)
    ranker = DefaultRanker(corpus.document_frequency, profile, trees)
    ranker = replace(ranker, floor=_floor(ranker, training))
    rankings = training.rank_all(ranker)
    if own_tags := learn_own_tags(corpus, rankings, selector.most):
        ranker = replace(ranker, own_tags=own_tags)
        shards = zip(corpus.shards, rankings, strict=True)
        rankings = list(training.executor.map(_with_own_tags, (ranker, selector), shards))
    # What is left takes less time here than sending the rankings to a cluster would.
    sharing = _sharing(rankings, selector, ranker.may_overlap, workers)
    if own_tags is None:
        sharing += _standing(rankings, corpus.document_frequency, selector.most + SPARE)
    ranker = replace(ranker, sharing=sharing)
    return ranker, list(thread_map(lambda ranked: ranker.with_sharing(ranked, selector), rankings, workers))


def _floor(ranker: DefaultRanker, training: Training) -> float:
    """Far below a usual first tag. The more subjects a collection has, the lower all its scores are."""
    shards = list(zip(training.corpus.shards, training.topic_counts, strict=True))
    sample = shards[len(shards) // 4 :: len(shards) // 2 + 1]
    best = joined([ranker.rank(*shard, training.selector) for shard in sample]).best(1).scores
    return min(_HIGHEST_FLOOR, float(np.median(best)) - _BELOW_USUAL) if len(best) else _HIGHEST_FLOOR


def _with_own_tags(shared: tuple[DefaultRanker, Selector], shard: tuple[Mentions, Ranked]) -> Ranked:
    return shared[0].with_own_tags(*shard, shared[1])


def _sharing(rankings: Sequence[Ranked], selector: Selector, may_overlap: Bools, workers: int) -> Floats:
    """Bans play no part, so that one gives the same tags whether it came before the fit or after."""
    bonus: Floats = np.zeros(len(may_overlap), np.float32)

    def choose(ranked: Ranked) -> Ints:
        ranked = ranked.best(selector.most + SPARE, bonus[ranked.terms])
        return ranked.terms[selector.are_distinct(ranked, may_overlap)]

    for _ in range(2):
        uses = np.bincount(np.concatenate(list(thread_map(choose, rankings, workers))), minlength=len(bonus))
        bonus = np.where(uses > 1, 0, -_LONE_PENALTY).astype(np.float32)
    return bonus


def _standing(rankings: Sequence[Ranked], frequency: Ints, most: int) -> Floats:
    """By term: a bonus for being the subject of the documents that have it, by the scores so far."""
    led = np.zeros(len(frequency))
    for ranked in (ranked.best(most) for ranked in rankings):
        odds, documents = np.exp(ranked.scores, dtype=np.float64), ranked.documents
        np.add.at(led, ranked.terms, odds / np.bincount(documents, odds)[documents])
    bonus: Floats = _CHANCE_WEIGHT * np.log((led + 0.05) / (frequency + 2.5) / _USUAL_CHANCE)
    return bonus
