"""The published `topic-adaptation` method and its `frequency` baseline."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints, locate, offsets_of
from yomifuda.core.keys import Keys
from yomifuda.lda import Corpus, FixedTopics, fit_corpus
from yomifuda.lda.model import term_probabilities
from yomifuda.readers.model import KeyedAnswers, KnowledgeModel, TechnicalTerms, answered_keys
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


Ease = Callable[[Keys, Keys], Floats]  # of some terms, given the known ones


class PublishedModel(KnowledgeModel):
    """Random questions, and a boundary in the order of ease.

    The methods only say yes or no. A chance here is `ease / (ease + boundary)`, which keeps both the
    verdict and the order, and is not calibrated.
    """

    def __init__(self, terms: TechnicalTerms, ease: Ease, seed: int) -> None:
        super().__init__(terms)
        self._ease, self._seed = ease, seed

    def _choose(self, answers: KeyedAnswers, candidates: Keys) -> int:
        entropy = [self._seed % 2**64, len(answers), *answers, *map(int, answers.values())]
        return int(np.random.default_rng(entropy).integers(len(candidates)))

    def _predict(self, answers: KeyedAnswers) -> Floats:
        asked, known = answered_keys(answers), np.array(list(answers.values()), np.bool_)
        of_asked, ease = np.split(
            self._ease(np.concatenate([asked, self.terms.keys]), asked[known]), [len(asked)]
        )
        if not len(ease):
            return np.empty(0)
        limit = boundary(of_asked, known) if answers else float(ease.max() + ease.min()) / 2
        chances = ease / np.maximum(ease + limit, np.finfo(np.float64).tiny)
        result: Floats = np.where(ease > limit, chances, np.minimum(chances, np.nextafter(0.5, 0)))
        return result


def boundary(ease: Floats, known: Bools) -> float:
    """Midway between where the unknown terms begin from the easy end, and the known from the hard end."""
    order = np.argsort(-ease, kind="stable")
    ease, known = ease[order], known[order]
    unknown_runs = np.flatnonzero(~known[:-1] & ~known[1:])
    known_runs = np.flatnonzero(known[:-1] & known[1:])
    first_unknown = unknown_runs[0] if len(unknown_runs) else -1
    last_known = known_runs[-1] + 1 if len(known_runs) else 0
    return float(ease[first_unknown] + ease[last_known]) / 2
