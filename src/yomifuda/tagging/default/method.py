"""The default method's terms, and the settings for its topics that it takes from the data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from yomifuda import lda
from yomifuda.core.arrays import Bools, Ints, offsets_of, ranges, row_of_each
from yomifuda.core.executor import thread_map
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
ALPHA, BETA = 0.05, 0.02
MOST_TOPICS = 60  # more are not browsed
_TRIED_TOPICS = (1, 2, 3, 5, 8, 12, 18, 27, 40)
_TRIAL_TOKENS, _TRIAL_SWEEPS, _HELD_OUT, _ENOUGH_GAIN = 40_000, 60, 0.2, 0.9
_DRAWS, _LEAST_SWEEPS, _MOST_SWEEPS = 1e8, 100, 1000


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

    def sampling(self, tokens: lda.Corpus, given: Sampling, workers: int) -> Sampling:
        # A small corpus needs many sweeps, and can afford them; in a large one each sweep does more.
        sweeps = int(np.clip(_DRAWS / max(len(tokens.term_ids), 1), _LEAST_SWEEPS, _MOST_SWEEPS))
        sampling = {"alpha": ALPHA, "beta": BETA, "iterations": sweeps} | given
        if "topics" not in sampling:
            sampling["topics"] = _topic_count(tokens, sampling, workers)
        return sampling

    def learn(self, training: Training) -> tuple[Ranker, list[Ranked]]:
        return learn_ranker(training, self.trees or shipped_trees())

    def restore(self, model: TermModel, parts: Mapping[str, Any]) -> Ranker:
        return DefaultRanker.restore(model, parts)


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


def _topic_count(corpus: lda.Corpus, sampling: Sampling, workers: int) -> int:
    """The fewest topics that predict held-out terms nearly as well as any do, in trials on a sample."""
    random = np.random.default_rng(sampling["seed"] % 2**64)
    documents = random.permutation(np.flatnonzero(corpus.lengths))
    most = min(MOST_TOPICS, int(len(documents) ** 0.5))
    if most < 2:
        return 1
    lengths = np.minimum(corpus.lengths[documents], 60)  # many documents say more than a few whole ones
    lengths = lengths[np.cumsum(lengths) <= _TRIAL_TOKENS]
    documents, owners = documents[: len(lengths)], row_of_each(offsets_of(lengths))
    steps = ranges(np.zeros_like(lengths), lengths) * (corpus.lengths[documents] / lengths)[owners]
    distinct, terms = np.unique(
        corpus.term_ids[corpus.offsets[documents][owners] + steps.astype(int)], return_inverse=True
    )
    # All uses of a term in a document are held out together, or a document would predict itself.
    cells, which = np.unique(owners.astype(np.int64) * len(distinct) + terms, return_inverse=True)
    held = (random.random(len(cells)) < _HELD_OUT)[which]
    seen = lda.Corpus(terms[~held], offsets_of(~held)[offsets_of(lengths)], len(distinct))

    def fit(topics: int) -> float:
        options: dict[str, Any] = sampling | {"topics": topics, "iterations": _TRIAL_SWEEPS, "workers": 1}
        model = lda.fit_corpus(seen, **options)
        mixes = model.document_topic_counts + model.alpha
        mixes /= mixes.sum(axis=1, keepdims=True)
        chances = (mixes[owners[held]] * model.topic_term_probabilities().T[terms[held]]).sum(axis=1)
        overall = (model.term_topic_counts.sum(axis=1)[terms[held]] + 0.5) / (len(terms) + len(distinct))
        return float(np.log(chances + overall).sum())

    tried = [topics for topics in _TRIED_TOPICS if topics <= most]
    gains = np.array(list(thread_map(fit, tried, workers)))
    gains -= gains[0]
    enough = tried[int(np.argmax(gains >= _ENOUGH_GAIN * gains.max()))]
    # More text holds more subjects than the sample shows. Too few topics are no help in browsing.
    return int(np.clip(round(enough * (len(corpus.term_ids) / len(terms)) ** 0.25), (most + 1) // 2, most))
