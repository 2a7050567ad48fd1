"""The default method's terms, and the settings for its topics that it takes from the data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from yomifuda import lda
from yomifuda.core.arrays import Bools, Ints, offsets_of, row_of_each
from yomifuda.core.executor import Executor, Progress
from yomifuda.lda import consensus
from yomifuda.tagging.default.candidates import find_candidates
from yomifuda.tagging.default.evidence import Measure, Sign, has_sign
from yomifuda.tagging.default.forest import Tree, shipped_trees
from yomifuda.tagging.default.general_words import general_keys, has_general_shape
from yomifuda.tagging.default.ranker import DefaultRanker, learn_ranker
from yomifuda.tagging.method import (
    CorpusTerms,
    GivenTerms,
    Ranker,
    Sampling,
    TermModel,
    Training,
    document_frequency,
)
from yomifuda.tagging.ranked import Ranked
from yomifuda.text.commonness import commonness
from yomifuda.text.listed import ListedTerms
from yomifuda.text.mentions import Mentions, Shard
from yomifuda.text.tokens import Tokens
from yomifuda.text.vocabulary import Vocabulary, VocabularyBuilder

_SMALL_COLLECTION = 300  # documents; so few share so little that any whole term may be needed as a tag
_LEAST_NOUN_SHARE = 0.2
ALPHA, BETA = 0.05, 0.02
MOST_TOPICS = 60  # more are not browsed
_TRIED_TOPICS = (1, 2, 3, 5, 8, 12, 18, 27, 40)
_TRIAL_TOKENS, _TRIAL_SWEEPS, _HELD_OUT, _ENOUGH_GAIN = 40_000, 60, 0.2, 0.9


@dataclass(frozen=True)
class DefaultMethod:
    trees: Sequence[Tree] | None = None  # in place of the shipped ones, to try them out

    def load(self) -> None:
        commonness("")

    def find_terms(self, tokens: Tokens, listed: ListedTerms) -> Shard:
        return find_candidates(tokens, listed)

    def vocabulary(
        self, builder: VocabularyBuilder, shards: Sequence[Mentions], given: GivenTerms
    ) -> Vocabulary:
        spellings = given.own_tags | given.listed
        named = np.array(list(spellings), np.uint64)
        builder.include(named)
        kept = _worth_ranking(shards, len(builder.keys)) & ~np.isin(builder.keys, general_keys())
        kept &= _are_nouns(shards, len(builder.keys))
        kept |= np.isin(builder.keys, named)
        found = builder.finish(kept & ~np.isin(builder.keys, given.stopwords), spellings)
        kept = ~has_general_shape(found.spellings) | np.isin(found.keys, named)
        return Vocabulary(found.keys[kept], list(compress(found.spellings, kept)))

    def topical_terms(self, corpus: CorpusTerms) -> Bools:
        """Terms of one document, or of most, cannot tell documents apart."""
        frequency, count = corpus.document_frequency, corpus.document_count
        topical: Bools = ((frequency > 1) & (frequency <= 0.6 * count)) | (count < 20)
        return topical

    def token_counts(self, mentions: Mentions) -> Ints:
        """A term's tenth use in a document says less than its first, and a use in the title says more."""
        evidence = mentions.evidence
        counts: Ints = np.frexp(evidence[:, Measure.USES])[1] + has_sign(evidence, Sign.TITLE)
        return counts * has_sign(evidence, Sign.UNCUT)

    def fit_topics(
        self, tokens: lda.Corpus, given: Sampling, executor: Executor, progress: Progress
    ) -> lda.TopicModel:
        sampling: Sampling = {"alpha": ALPHA, "beta": BETA} | given
        if "topics" not in sampling:
            sampling["topics"] = _topic_count(tokens, sampling, executor)
        fit = consensus.fit_consensus if sampling["topics"] <= consensus.MOST_TOPICS else lda.fit_corpus
        return fit(tokens, **sampling, progress=progress, executor=executor)

    def learn(self, training: Training) -> tuple[Ranker, list[Ranked]]:
        return learn_ranker(training, self.trees or shipped_trees())

    def restore(self, model: TermModel, parts: Mapping[str, Any]) -> Ranker:
        return DefaultRanker.restore(model, parts)


def _are_nouns(shards: Sequence[Mentions], size: int) -> Bools:
    """A candidate that looks like a verb or an adjective must be used as a noun in enough documents."""
    balance = np.zeros(size, np.float32)
    for shard in shards:
        is_doubtful, is_noun = (has_sign(shard.evidence, sign) for sign in (Sign.DOUBTFUL, Sign.AS_NOUN))
        np.add.at(balance, shard.terms, (is_noun | 1 - is_doubtful) - np.float32(_LEAST_NOUN_SHARE))
    return balance > 0


def _worth_ranking(shards: Sequence[Mentions], size: int) -> Bools:
    """A candidate must stand alone somewhere, and be in two documents or matter much to one."""
    is_small = sum(shard.document_count for shard in shards) <= _SMALL_COLLECTION
    stands_alone, matters = np.zeros((2, size), np.bool_)
    for shard in shards:
        evidence = shard.evidence
        is_part = has_sign(evidence, Sign.OPENS_COMPOUND) | has_sign(evidence, Sign.CLOSES_COMPOUND)
        stands_alone[shard.terms[(shard.counts > 0) | (is_part == 0)]] = True
        weight = evidence[:, Measure.USES] + 2.0 * has_sign(evidence, Sign.TITLE)
        matters[shard.terms[(shard.counts > 0) & (is_small | (weight > 3))]] = True
    worth: Bools = stands_alone & ((document_frequency(shards, size) > 1) | matters)
    return worth


def _topic_count(corpus: lda.Corpus, sampling: Sampling, executor: Executor) -> int:
    """The fewest topics that predict held-out terms nearly as well as any do, in trials on a sample."""
    most = min(MOST_TOPICS, int(np.count_nonzero(corpus.lengths) ** 0.5))
    if most < 2:
        return 1
    _, sample = consensus.thinned(corpus, _TRIAL_TOKENS, sampling["seed"])
    tried = [topics for topics in _TRIED_TOPICS if topics <= most]
    gains = np.array(list(executor.map(_held_out_likelihood, (sample, sampling), tried)))
    gains -= gains[0]
    enough = tried[int(np.argmax(gains >= _ENOUGH_GAIN * gains.max()))]
    # More text holds more subjects than the sample shows. Too few topics are no help in browsing.
    scaled = round(enough * (len(corpus.term_ids) / len(sample.term_ids)) ** 0.25)
    return int(np.clip(scaled, (2 * most + 2) // 3, most))


def _held_out_likelihood(shared: tuple[lda.Corpus, Sampling], topics: int) -> float:
    sample, sampling = shared
    terms, owners, size = sample.term_ids, row_of_each(sample.offsets), sample.vocabulary_size
    # All uses of a term in a document are held out together, or a document would predict itself.
    cells, which = np.unique(owners.astype(np.int64) * size + terms, return_inverse=True)
    held = (np.random.default_rng(sampling["seed"] % 2**64).random(len(cells)) < _HELD_OUT)[which]
    seen = lda.Corpus(terms[~held], offsets_of(~held)[sample.offsets], size)
    trial: Sampling = sampling | {"topics": topics, "iterations": _TRIAL_SWEEPS, "workers": 1}
    model = lda.fit_corpus(seen, **trial)
    mixes = model.document_topic_counts + model.alpha
    mixes /= mixes.sum(axis=1, keepdims=True)
    chances = (mixes[owners[held]] * model.topic_term_probabilities().T[terms[held]]).sum(axis=1)
    overall = (model.term_topic_counts.sum(axis=1)[terms[held]] + 0.5) / (len(terms) + size)
    return float(np.log(chances + overall).sum())
