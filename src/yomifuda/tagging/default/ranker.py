"""Rank each document's candidates by all the evidence."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints, best_of_each_row
from yomifuda.core.sharded import Sharded
from yomifuda.core.totals import Totals, summable
from yomifuda.messages import Message
from yomifuda.tagging.default.evidence import Measure, Sign, has_sign
from yomifuda.tagging.default.features import ENTRY_FEATURES, TermProfile, mixes_of, profile_terms, shortlist
from yomifuda.tagging.default.forest import Forest, Tree
from yomifuda.tagging.default.own_tags import OwnTags, learn_own_tags
from yomifuda.tagging.method import Grounds, TermModel, Training
from yomifuda.tagging.ranked import Ranked
from yomifuda.tagging.selection import SPARE, Selector
from yomifuda.text.mentions import Mentions

# Set by reading and measuring results, not fitted. They steady the trees on unfamiliar kinds of text.
_SALIENCE_WEIGHT, _ROUTINE_WEIGHT = 0.25, 1.3
_UBIQUITY_PENALTY = 6.0  # a tag that most documents could have narrows nothing down
_LONE_PENALTY = 1.5
_USUAL_CHANCE, _CHANCE_WEIGHT = 0.1, 0.25
_HIGHEST_FLOOR, _BELOW_USUAL, _FLOOR_ENTRIES = -2.0, 3.0, 60_000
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
        if self.own_tags is not None:
            ranked = _with_own_tags(self.own_tags, selector, mentions, ranked)
        return ranked if self.sharing is None else _with_bonus(self.sharing, selector, ranked)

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


def learn_ranker(training: Training, trees: Sequence[Tree]) -> tuple[DefaultRanker, Sharded[Ranked]]:
    """Rank the collection's own documents, and so learn which tags are the user's, and which shared."""
    corpus, selector = training.corpus, training.selector
    ranker = DefaultRanker(corpus.document_frequency, profile_terms(corpus, training.topic_counts), trees)
    ranker = replace(ranker, floor=_floor(ranker, training))
    rankings = training.rank_all(ranker)
    if own_tags := learn_own_tags(corpus, rankings, selector.most):
        ranker = replace(ranker, own_tags=own_tags)
        rankings = corpus.shards.map(partial(_with_own_tags, own_tags, selector), rankings).kept()
    sharing = _sharing(rankings, selector, ranker.may_overlap)
    if own_tags is None:
        sharing += _standing(rankings, corpus.document_frequency, selector.most + SPARE)
    return replace(ranker, sharing=sharing), rankings.map(partial(_with_bonus, sharing, selector))


def _floor(ranker: DefaultRanker, training: Training) -> float:
    """Far below a usual first tag. The more subjects a collection has, the lower all its scores are."""
    shards = training.corpus.shards
    chosen = shards.sample(_FLOOR_ENTRIES / max(int(ranker.document_frequency.sum()), 1))
    mentions, counts = shards.map(_sampled, training.topic_counts, chosen).total()
    best = ranker.rank(Mentions.joined(mentions), np.concatenate(counts), training.selector).best(1).scores
    return min(_HIGHEST_FLOOR, float(np.median(best)) - _BELOW_USUAL) if len(best) else _HIGHEST_FLOOR


def _sampled(mentions: Mentions, topic_counts: Floats, chosen: Ints) -> tuple[list[Mentions], list[Floats]]:
    return [mentions.of_documents(chosen)], [topic_counts[chosen]]


def _with_own_tags(own_tags: OwnTags, selector: Selector, mentions: Mentions, ranked: Ranked) -> Ranked:
    ranked = own_tags.rerank(mentions, ranked)
    bonus = selector.wanted_bonus[ranked.terms] * (ranked.entries >= 0)
    kept = own_tags.are_likely(ranked) | (bonus > 0)
    return selector.best(ranked.select(kept), bonus[kept])


def _with_bonus(bonus: Floats, selector: Selector, ranked: Ranked) -> Ranked:
    return selector.best(ranked, bonus[ranked.terms])


def _sharing(rankings: Sharded[Ranked], selector: Selector, may_overlap: Bools) -> Floats:
    bonus: Floats = np.zeros(len(may_overlap), np.float32)
    for _ in range(2):
        uses = rankings.map(partial(_tag_uses, bonus, selector, may_overlap)).total().table(len(bonus))
        bonus = np.where(uses[:, 0] > 1, 0, -_LONE_PENALTY).astype(np.float32)
    return bonus


def _tag_uses(bonus: Floats, selector: Selector, may_overlap: Bools, ranked: Ranked) -> Totals:
    """Bans play no part, so that one gives the same tags whether it came before the fit or after."""
    ranked = ranked.best(selector.most + SPARE, bonus[ranked.terms])
    return Totals.of(ranked.terms[selector.are_distinct(ranked, may_overlap)])


def _standing(rankings: Sharded[Ranked], frequency: Ints, most: int) -> Floats:
    """By term: a bonus for being the subject of the documents that have it, by the scores so far."""
    led = rankings.map(partial(_chances, most)).total().table(len(frequency))[:, 1]
    bonus: Floats = _CHANCE_WEIGHT * np.log((led + 0.05) / (frequency + 2.5) / _USUAL_CHANCE)
    return bonus


def _chances(most: int, ranked: Ranked) -> Totals:
    ranked = ranked.best(most)
    odds, documents = np.exp(ranked.scores, dtype=np.float64), ranked.documents
    return Totals.of(ranked.terms, summable(odds / np.bincount(documents, odds)[documents]))
