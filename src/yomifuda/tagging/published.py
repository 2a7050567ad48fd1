"""The term-score method of Kato, Yoshikawa and Furuhashi, and the two baselines of their paper."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from yomifuda import lda
from yomifuda.core.arrays import Bools, Floats, Ints
from yomifuda.core.executor import Progress
from yomifuda.core.keys import Keys
from yomifuda.core.sharded import Sharded
from yomifuda.lda.chain import fit_shards
from yomifuda.lda.model import ShardedModel
from yomifuda.tagging.method import CorpusTerms, Grounds, Ranker, Sampling, TermModel, Training
from yomifuda.tagging.ranked import Ranked
from yomifuda.tagging.selection import Selector
from yomifuda.text.listed import ListedTerms
from yomifuda.text.mentions import Mentions, Shard, count_compounds
from yomifuda.text.tokens import Tokens

SAMPLING: Sampling = {"topics": 30, "alpha": 0.01, "beta": 0.01, "iterations": 300}


def _by_term_score(model: TermModel, mentions: Mentions, topics: Ints) -> Floats:
    return model.term_scores(topics, mentions.terms)


def _by_probability(model: TermModel, mentions: Mentions, topics: Ints) -> Floats:
    return model.phi(topics, mentions.terms)


def _by_tf_idf(model: TermModel, mentions: Mentions, topics: Ints) -> Floats:
    documents, frequency = mentions.documents, model.document_frequency[mentions.terms]
    lengths = np.bincount(documents, mentions.counts)
    scores: Floats = mentions.counts / lengths[documents] * np.log(model.document_count / frequency)
    return scores


@dataclass(frozen=True)
class PublishedMethod:
    score: Callable[[TermModel, Mentions, Ints], Floats]  # of each entry, given its document's main topic
    uses_topics: bool = True
    keeps_own_tags = False

    def load(self) -> None:
        pass

    def find_terms(self, tokens: Tokens, listed: ListedTerms) -> Shard:
        return count_compounds(tokens, listed)

    def term_signs(self, mentions: Mentions) -> Sequence[Bools]:
        return ()

    def worth_keeping(self, keys: Keys, counts: Ints, documents: int) -> Bools:
        return np.ones(len(keys), np.bool_)

    def worth_showing(self, spellings: Sequence[str]) -> Bools:
        return np.ones(len(spellings), np.bool_)

    def topical_terms(self, corpus: CorpusTerms) -> Bools:
        return np.ones(len(corpus.vocabulary), np.bool_)

    def token_counts(self, mentions: Mentions) -> Ints:
        return mentions.counts

    def fit_topics(self, tokens: Sharded[lda.Corpus], given: Sampling, progress: Progress) -> ShardedModel:
        return fit_shards(tokens, **SAMPLING | given, progress=progress)

    def learn(self, training: Training) -> tuple[Ranker, Sharded[Ranked]]:
        ranker = _PublishedRanker(self, training.model)
        return ranker, training.rank_all(ranker)

    def restore(self, model: TermModel, parts: Mapping[str, Any]) -> Ranker:
        return _PublishedRanker(self, model)


@dataclass(frozen=True)
class _PublishedRanker:
    method: PublishedMethod
    model: TermModel

    @property
    def may_overlap(self) -> Bools:
        return np.ones(len(self.model.vocabulary), np.bool_)

    def rank(self, mentions: Mentions, topic_counts: Floats, selector: Selector) -> Ranked:
        scores = self.method.score(self.model, mentions, topic_counts.argmax(axis=1)[mentions.documents])
        ranked = Ranked(mentions.offsets, mentions.terms, scores, np.arange(len(scores)))
        return selector.best(ranked, selector.wanted_bonus[ranked.terms])

    def shown_score(self, score: float) -> float:
        return score

    def grounds(self, mentions: Mentions, entry: int, topic: int) -> Grounds:
        is_typical = self.method.uses_topics and bool(self.model.topic_counts[mentions.terms[entry], topic])
        return Grounds(int(mentions.counts[entry]), is_typical)

    def parts(self) -> dict[str, Any]:
        return {}


TERM_SCORE = PublishedMethod(_by_term_score)
PROBABILITY = PublishedMethod(_by_probability)
TF_IDF = PublishedMethod(_by_tf_idf, uses_topics=False)
