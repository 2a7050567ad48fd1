"""The default: an item response model whose prior comes from the corpus and from other readers."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from yomifuda.core.arrays import Floats, Ints, locate
from yomifuda.core.keys import Keys
from yomifuda.core.memo import Memo
from yomifuda.readers.calibration import Responses, calibrate
from yomifuda.readers.model import (
    Answers,
    KeyedAnswers,
    KnowledgeModel,
    TechnicalTerms,
    TopicKnowledge,
    answered_keys,
    keys_of,
)
from yomifuda.readers.prior import corpus_prior
from yomifuda.readers.probit import cdf, information, log_density, surprise

_MOST_ROUNDS = 50
_DRAWS = 400
_MOST_READERS = 128  # whose chances are kept
_REPEATED_TOPIC = 0.9  # of a question's worth, for each earlier one on its topic


class BayesianModel(KnowledgeModel):
    def __init__(self, terms: TechnicalTerms, others: Sequence[Answers] = ()) -> None:
        super().__init__(terms)
        names = list({name: None for answers in others for name in answers})
        keys = keys_of(terms, names)
        # Rows: the terms, those that only other readers have named, and one for any other.
        lacking = np.setdiff1d(keys, terms.keys)
        self._keys, firsts = np.unique(np.concatenate([terms.keys, lacking]), return_index=True)
        self._key_rows = np.append(firsts, len(terms) + len(lacking))
        self._term_rows = self._rows(terms.keys)
        responses = _responses(others, dict(zip(names, self._rows(keys).tolist(), strict=True)))
        self._items = calibrate(corpus_prior(terms, len(lacking) + 1), responses)
        self._topics = np.append(_main_topics(terms), np.full(len(lacking) + 1, -1))
        self._predicted = Memo(_MOST_READERS)

    def profile(self, answers: Answers) -> list[TopicKnowledge]:
        keyed, topics = self._keyed(answers), self._topics[: len(self.terms)]
        present, sizes = np.unique(topics[topics >= 0], return_counts=True)
        members = (topics == present[:, None]).astype(np.float32)
        shares = members @ self.chances(answers) / sizes

        mean, covariance = self._traits(keyed)
        ease, loadings, noise = (part[self._term_rows] for part in self._items)
        centre, doubt = (ease + loadings @ mean)[:, None], loadings @ np.linalg.cholesky(covariance)
        traits, own = _normal_draws(len(mean), len(self.terms))
        # A term is known where its own noise, in units of its spread, is below the rest of its value.
        scale = np.sqrt(noise)[:, None]
        values = (np.hstack([centre, doubt]) / scale).astype(np.float32) @ traits
        known = self._overridden(np.greater(values, own, out=values), keyed)
        low, high = np.quantile(members @ known / sizes[:, None], [0.05, 0.95], axis=1)
        table = np.clip([shares, np.minimum(low, shares), np.maximum(high, shares)], 0, 1).T.tolist()
        rows = [
            TopicKnowledge(self.terms.topic_labels[topic], known, least, most, size)
            for topic, (known, least, most), size in zip(present.tolist(), table, sizes.tolist(), strict=True)
        ]
        return sorted(rows, key=lambda row: -row.known)

    def _predict(self, answers: KeyedAnswers) -> Floats:
        def predict() -> Floats:
            return cdf(self._margins(self._term_rows, *self._traits(answers))[0])

        return self._predicted.get(tuple(answers.items()), predict).copy()

    def _choose(self, answers: KeyedAnswers, candidates: Keys) -> int:
        """The answer that is expected to move the chances most, in squared error over all pages' terms."""
        rows, traits = self._rows(candidates), self._traits(answers)
        # A quiz on the user's own list is for that list, and not for the thousands of found terms.
        listed = len(self.terms.listed.names)
        targets = self._term_rows[:listed] if rows.max() < listed else self._term_rows
        z, variance, _ = self._margins(targets, *traits)
        stakes = np.sqrt(self.terms.document_frequency[: len(targets)] + 1.0)
        effects = (
            self._items.loadings[targets] * (stakes * np.exp(log_density(z)) / np.sqrt(variance))[:, None]
        )
        z, variance, pulls = self._margins(rows, *traits)
        worth = information(z) / variance * np.einsum("ij,ij->i", pulls @ (effects.T @ effects), pulls)
        # The profile needs small topics too, which the sum above would pass over.
        asked = self._topics[self._rows(answered_keys(answers))]
        repeats = np.bincount(asked[asked >= 0], minlength=len(self.terms.topic_labels) + 1)
        return int(np.argmax(worth * _REPEATED_TOPIC ** repeats[self._topics[rows]]))

    def _rows(self, keys: Keys) -> Ints:
        return self._key_rows[locate(self._keys, keys)]

    def _margins(self, rows: Ints, mean: Floats, covariance: Floats) -> tuple[Floats, Floats, Floats]:
        """For each row: its chance as a probit, its variance, and its covariance with the traits."""
        ease, loadings, noise = (part[rows] for part in self._items)
        pulls = loadings @ covariance
        variance = noise + np.einsum("ij,ij->i", pulls, loadings)
        return (ease + loadings @ mean) / np.sqrt(variance), variance, pulls

    def _traits(self, answers: KeyedAnswers) -> tuple[Floats, Floats]:
        """The mean and covariance of a reader's traits, by expectation propagation."""
        rows = self._rows(answered_keys(answers))
        ease, loadings, noise = (part[rows] for part in self._items)
        signs = np.where(list(answers.values()), 1.0, -1.0)
        identity = np.eye(loadings.shape[1])
        mean, covariance = np.zeros(len(identity)), identity
        factors = np.zeros((2, len(rows)))
        for _ in range(_MOST_ROUNDS):
            variance = np.einsum("ij,ij->i", loadings @ covariance, loadings)
            rest = 1 - factors[0] * variance
            centre, variance = (loadings @ mean - factors[1] * variance) / rest, variance / rest
            change = surprise(signs, ease + centre, noise + variance).as_normal(centre, variance) - factors
            if np.abs(change).max(initial=0) < 1e-3:
                break
            factors += 0.8 * change
            covariance = np.linalg.inv(identity + (loadings.T * factors[0]) @ loadings)
            mean = covariance @ (factors[1] @ loadings)
        return mean, covariance


@lru_cache(1)
def _normal_draws(traits: int, terms: int) -> tuple[Floats, Floats]:
    """A row of ones and one for each trait; and a row for each term. Drawing takes longer than using them."""
    draws = np.random.default_rng(0).standard_normal((1 + traits + terms, _DRAWS), np.float32)
    draws[0] = 1
    return draws[: 1 + traits], draws[1 + traits :]


def _responses(others: Sequence[Answers], rows: dict[str, int]) -> Responses:
    entries = [
        (reader, row, 1 if known else -1)
        for reader, answers in enumerate(others)
        for row, known in {rows[name]: known for name, known in answers.items()}.items()
    ]
    readers, answered, signs = np.array(entries, np.int64).reshape(-1, 3).T.copy()
    return Responses(readers, answered, signs.astype(np.float64))


def _main_topics(terms: TechnicalTerms) -> Ints:
    """Each term's main topic, or -1. Counts are partly scaled by topic size, so no topic takes all."""
    documents = terms.topic_documents
    weights = documents / np.sqrt(documents.sum(axis=0) + 1)
    main: Ints = np.column_stack([np.zeros(len(terms)), weights]).argmax(axis=1) - 1
    return main
