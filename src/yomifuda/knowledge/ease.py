"""How easy the published methods take each term to be."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from yomifuda.core.arrays import Floats, Ints, locate, offsets_of
from yomifuda.core.keys import Keys
from yomifuda.lda import Corpus, FixedTopics, fit_corpus
from yomifuda.lda.model import term_probabilities
from yomifuda.text.mentions import Shard

TOPICS, PRIOR, SWEEPS, FOLDING_SWEEPS = 20, 0.5, 1000, 100


class Nouns(NamedTuple):
    """The documents that hold at least two different listed terms."""

    keys: Keys  # sorted; the corpus's term ids point here
    corpus: Corpus

    @classmethod
    def gather(cls, shards: Iterable[Shard], listed: Keys) -> Self:
        uses, lengths = [np.empty(0, np.uint64)], [np.empty(0, np.int64)]
        for shard in shards:
            mentions = shard.mentions
            keys, documents = shard.keys[mentions.terms], mentions.documents
            is_kept = np.bincount(documents[np.isin(keys, listed)], minlength=mentions.document_count) >= 2
            uses.append(np.repeat(keys, mentions.counts * is_kept[documents]))
            lengths.append(np.diff(offsets_of(mentions.counts)[mentions.offsets])[is_kept])
        keys, ids = np.unique(np.concatenate(uses), return_inverse=True)
        return cls(keys, Corpus(ids, offsets_of(np.concatenate(lengths)), len(keys)))


class Frequency:
    """A term's share of the nouns in those documents."""

    def __init__(self, nouns: Nouns) -> None:
        self._keys = nouns.keys
        counts = np.bincount(nouns.corpus.term_ids, minlength=len(nouns.keys))
        self._shares = np.append(counts / max(counts.sum(), 1), 0)

    def __call__(self, keys: Keys, known: Keys) -> Floats:
        return self._shares[locate(self._keys, keys)]


class TopicAdaptation:
    """A term's probability under the topic mix of a virtual document that holds the known terms."""

    def __init__(self, keys: Keys, term_topic_counts: Ints, seed: int) -> None:
        self._keys, self._counts, self._seed = keys, term_topic_counts, seed
        self._phi = term_probabilities(term_topic_counts, PRIOR)
        self._topics = FixedTopics(term_topic_counts, alpha=PRIOR, beta=PRIOR)

    @classmethod
    def fit(cls, nouns: Nouns, seed: int) -> Self:
        model = fit_corpus(nouns.corpus, topics=TOPICS, alpha=PRIOR, beta=PRIOR, iterations=SWEEPS, seed=seed)
        return cls(nouns.keys, model.term_topic_counts, seed)

    def __call__(self, keys: Keys, known: Keys) -> Floats:
        return np.append(self._phi @ self._gamma(known), 0)[locate(self._keys, keys)]

    def _gamma(self, known: Keys) -> Floats:
        ids = locate(self._keys, known)
        ids = ids[ids >= 0]
        if len(ids):
            uses = np.repeat(ids, self._counts[ids].sum(axis=1))
            virtual = Corpus(uses, offsets_of([len(uses)]), len(self._keys))
            counts = self._topics.fold_in(virtual, iterations=FOLDING_SWEEPS, seed=self._seed, workers=1)[0]
        else:
            counts = self._counts.sum(axis=0)
        smoothed = counts.astype(np.float64) + PRIOR
        gamma: Floats = smoothed / smoothed.sum()
        return gamma
