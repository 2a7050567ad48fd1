"""The default method's terms, and the settings for its topics that it takes from the data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from yomifuda import lda
from yomifuda.core.arrays import Bools, Ints, offsets_of, row_of_each
from yomifuda.core.executor import Executor, Progress
from yomifuda.core.keys import Keys
from yomifuda.core.sharded import Sharded
from yomifuda.lda import consensus
from yomifuda.lda.chain import fit_shards
from yomifuda.lda.model import ShardedModel
from yomifuda.tagging.default.candidates import find_candidates
from yomifuda.tagging.default.evidence import Measure, Sign, has_sign
from yomifuda.tagging.default.forest import Tree, shipped_trees
from yomifuda.tagging.default.general_words import general_keys, has_general_shape
from yomifuda.tagging.default.ranker import DefaultRanker, learn_ranker
from yomifuda.tagging.method import (
    CorpusTerms,
    Ranker,
    Sampling,
    TermModel,
    Training,
)
from yomifuda.tagging.ranked import Ranked
from yomifuda.text.commonness import commonness
from yomifuda.text.listed import ListedTerms
from yomifuda.text.mentions import Mentions, Shard
from yomifuda.text.tokens import Tokens

_SMALL_COLLECTION = 300  # documents; so few share so little that any whole term may be needed as a tag
_LEAST_NOUN_SHARE = 0.2
ALPHA, BETA = 0.05, 0.02
MOST_TOPICS = 60  # more are not browsed
_TRIED_TOPICS = (1, 2, 3, 5, 8, 12, 18, 27, 40)
_TRIAL_TOKENS, _TRIAL_SWEEPS, _HELD_OUT, _ENOUGH_GAIN = 40_000, 60, 0.2, 0.9


@dataclass(frozen=True)
class DefaultMethod:
    trees: Sequence[Tree] | None = None  # in place of the shipped ones, to try them out
    keeps_own_tags = True

    def load(self) -> None:
        commonness("")

    def find_terms(self, tokens: Tokens, listed: ListedTerms) -> Shard:
        return find_candidates(tokens, listed)

    def term_signs(self, mentions: Mentions) -> Sequence[Bools]:
        evidence, is_whole = mentions.evidence, mentions.counts > 0
        is_part = has_sign(evidence, Sign.OPENS_COMPOUND) | has_sign(evidence, Sign.CLOSES_COMPOUND)
        is_noun = has_sign(evidence, Sign.AS_NOUN) >= has_sign(evidence, Sign.DOUBTFUL)
        weight = evidence[:, Measure.USES] + np.int16(2) * has_sign(evidence, Sign.TITLE)
        return is_whole, is_whole | (is_part == 0), is_whole & (weight > 3), is_noun

    def worth_keeping(self, keys: Keys, counts: Ints, documents: int) -> Bools:
        """A candidate must stand alone somewhere, and be in two documents or matter much to one.

        One that looks like a verb or an adjective must be used as a noun in enough documents.
        """
        frequency, whole, alone, weighty, as_noun = counts.T
        matters = (whole if documents <= _SMALL_COLLECTION else weighty) > 0
        kept: Bools = (alone > 0) & ((frequency > 1) | matters) & (as_noun > _LEAST_NOUN_SHARE * frequency)
        return kept & ~np.isin(keys, general_keys())

    def worth_showing(self, spellings: Sequence[str]) -> Bools:
        return ~has_general_shape(spellings)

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

    def fit_topics(self, tokens: Sharded[lda.Corpus], given: Sampling, progress: Progress) -> ShardedModel:
        sampling: Sampling = {"alpha": ALPHA, "beta": BETA} | given
        if sampling.get("topics", 0) > consensus.MOST_TOPICS:
            return fit_shards(tokens, **sampling, progress=progress)
        pool = consensus.Pool.of(tokens, sampling["seed"])
        if "topics" not in sampling:
            sampling["topics"] = _topic_count(pool, sampling, tokens.executor)
        return consensus.fit_consensus(tokens, pool, **sampling, progress=progress)

    def learn(self, training: Training) -> tuple[Ranker, Sharded[Ranked]]:
        return learn_ranker(training, self.trees or shipped_trees())

    def restore(self, model: TermModel, parts: Mapping[str, Any]) -> Ranker:
        return DefaultRanker.restore(model, parts)


def _topic_count(pool: consensus.Pool, sampling: Sampling, executor: Executor) -> int:
    """The fewest topics that predict held-out terms nearly as well as any do, in trials on a sample."""
    most = min(MOST_TOPICS, int(pool.documents**0.5))
    if most < 2:
        return 1
    _, sample = consensus.thinned(pool.corpus, _TRIAL_TOKENS, sampling["seed"])
    least = (2 * most + 2) // 3  # too few are no help in browsing
    scale = (pool.tokens / len(sample.term_ids)) ** 0.25  # more text holds more subjects
    counts = {int(np.clip(round(each * scale), least, most)): each for each in _TRIED_TOPICS if each <= most}
    if len(counts) == 1:
        return min(counts)
    tried = [1, *counts.values()]  # of several that give one count, the last stands for all
    gains = np.array(list(executor.map(_held_out_likelihood, (sample, sampling), tried)))
    gains = gains[1:] - gains[0]
    return list(counts)[int(np.argmax(gains >= _ENOUGH_GAIN * gains.max()))]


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
