"""Sharpen each term's ease and loadings with other readers' answers.

A reader knows a term if `ease + loadings · traits + noise > 0`. Readers and terms both have normal
beliefs, fitted together by expectation propagation. The priors on terms are refitted as it goes.
"""

from typing import NamedTuple, Self

import numpy as np

from yomifuda.core.arrays import Floats, Ints
from yomifuda.readers.prior import EASE_SD, Prior
from yomifuda.readers.probit import Surprise, surprise


class Beliefs:
    """A normal vector for each reader, or each term, and one normal factor on it from each answer.

    Vectors that belong to answers are columns, which makes the sums over them quick.
    """

    def __init__(self, owners: Ints, width: int) -> None:
        self.owners, self.count = owners, int(owners.max()) + 1
        self.precision = np.zeros((self.count, width, width))  # of the factors alone
        self.shift: Floats = np.zeros((self.count, width))
        self._directions = np.zeros((width, len(owners)))
        self._precisions, self._shifts = np.zeros((2, len(owners)))

    def settle(self, prior_mean: Floats, prior_variance: Floats) -> None:
        self._prior_mean, self._prior_variance = prior_mean, prior_variance
        self.covariance = np.linalg.inv(self.precision + np.diag(1 / prior_variance))
        self.mean = np.einsum("oij,oj->oi", self.covariance, self.shift + prior_mean / prior_variance)
        self._rows = np.ascontiguousarray(self.covariance.transpose(1, 2, 0))

    def evidence(self, part: int) -> tuple[Floats, Floats]:
        """What the answers alone say of one part of each vector: precision, and precision times mean."""
        precision, variance = 1 / self.covariance[:, part, part], self._prior_variance[part]
        shift = self.mean[:, part] * precision - self._prior_mean[..., part] / variance
        return np.maximum(precision - 1 / variance, 0), shift

    def leave_out(self) -> Floats:
        """For each answer, its owner's mean without it. Call it before `covariance_times`."""
        self._pull = self._times(self._directions)
        rest = 1 - self._precisions * dot(self._pull, self._directions)
        self._widening = self._precisions / rest
        means = self.mean.T.take(self.owners, axis=1)
        left: Floats = means + self._pull * (
            (self._precisions * dot(means, self._directions) - self._shifts) / rest
        )
        return left

    def covariance_times(self, vectors: Floats) -> Floats:
        """For each answer, its owner's covariance without it, times a vector."""
        return self._times(vectors) + self._pull * (self._widening * dot(self._pull, vectors))

    def update(self, directions: Floats, precisions: Floats, shifts: Floats, step: float) -> None:
        self._directions += step * (directions - self._directions)
        self._precisions += step * (precisions - self._precisions)
        self._shifts += step * (shifts - self._shifts)
        self.shift = self.totals(self._directions * self._shifts)
        for i, weighted in enumerate(self._directions * self._precisions):
            row = self.totals(weighted * self._directions[i:])
            self.precision[:, i, i:] = self.precision[:, i:, i] = row

    def totals(self, values: Floats) -> Floats:
        return np.column_stack([np.bincount(self.owners, row, self.count) for row in values])

    def _times(self, vectors: Floats) -> Floats:
        return np.array([dot(row.take(self.owners, axis=1), vectors) for row in self._rows])


def dot(left: Floats, right: Floats) -> Floats:
    """Column by column."""
    products: Floats = np.einsum("ia,ia->a", left, right)
    return products


_LOG_RATIOS = np.linspace(-1.5, 1.5, 31)  # of a standard deviation to the expected one
_LOG_RATIO_SD = 0.35


class Regression(NamedTuple):
    """The property is `features · weights`, give or take `sd` for each term."""

    features: Floats
    weights: Floats
    covariance: Floats  # of the weights
    sd: float

    def predict(self) -> Floats:
        return self.features @ self.weights

    def given(self, rows: Ints, precision: Floats, shift: Floats) -> Self:
        """After a normal observation of some rows. Takes the likeliest `sd`, with weights integrated out."""
        features, held = self.features[rows], np.linalg.inv(self.covariance)
        sds = self.sd * np.exp(_LOG_RATIOS)
        kept = 1 / (1 + np.outer(sds**2, precision))
        pairs = (features[:, :, None] * features[:, None, :]).reshape(len(rows), -1)
        totals = ((kept * precision) @ pairs).reshape(-1, *held.shape) + held
        pulls = (kept * shift) @ features + held @ self.weights
        covariances = np.linalg.inv(totals)
        weights = np.einsum("sij,sj->si", covariances, pulls)
        fits = sds**2 * (kept @ shift**2) + (pulls * weights).sum(axis=1)
        costs = np.linalg.slogdet(totals)[1] - np.log(kept).sum(axis=1) + (_LOG_RATIOS / _LOG_RATIO_SD) ** 2
        best = np.argmax(fits - costs)
        return self._replace(weights=weights[best], covariance=covariances[best], sd=float(sds[best]))


FEWEST_LEARNED, MOST_LEARNED = 3, 10  # traits whose loadings are learned term by term
LOADING_SD = 0.25  # of a term, around its prior loading
SCALE_SD = 0.3  # of the factor by which all prior loadings on a trait are off
ROUNDS = 30
_STEP = 0.7  # all answers are updated at once, which overshoots unless damped
_NUDGE = 0.15
_STRENGTHS = 0.1, 4  # as variances; topics that nobody was asked about may still matter
_REFIT_EVERY = 4


class Responses(NamedTuple):
    """One entry for each answer."""

    readers: Ints
    rows: Ints
    signs: Floats


class Items(NamedTuple):
    """By row. A reader with standard normal traits knows it if `ease + loadings · traits + noise > 0`."""

    ease: Floats
    loadings: Floats
    noise: Floats  # a variance, which includes what is not known about the term


def calibrate(prior: Prior, responses: Responses) -> Items:
    rows, owners = np.unique(responses.rows, return_inverse=True)
    # A term's few answers cannot place it along many traits.
    width = int(np.clip(np.sqrt(len(owners) / max(len(rows), 1)), FEWEST_LEARNED, MOST_LEARNED))
    loadings = np.pad(prior.loadings, [(0, 0), (0, max(0, width - prior.loadings.shape[1]))])
    learned, fixed = np.hsplit(loadings, [width])
    parts = [  # of a term's vector: its ease, then its loadings
        Regression(prior.features, prior.weights, np.diag(prior.weight_sds**2), EASE_SD),
        *(
            Regression(column[:, None], np.ones(1), np.eye(1) * SCALE_SD**2, LOADING_SD)
            for column in learned.T
        ),
    ]
    if len(rows):
        terms = Beliefs(owners, len(parts))
        parts, left = _fit(terms, parts, rows, responses, 1 + (fixed**2).sum(axis=1)[responses.rows])
        fixed = fixed * _topic_strength(fixed, responses, left)

    means, variances = _expected(parts)
    noise = np.full(len(means), 1 + variances.sum())
    # Doubt about the weights is shared between terms, so it counts as further traits of the reader.
    doubt = prior.features @ np.linalg.cholesky(parts[0].covariance)
    if len(rows):
        means[rows], noise[rows] = terms.mean, 1 + np.einsum("oii->o", terms.covariance)
        doubt[rows] *= terms.covariance[:, :1, 0] / variances[0]
    return Items(means[:, 0].copy(), np.hstack([means[:, 1:], fixed, doubt]), noise)


def _expected(parts: list[Regression]) -> tuple[Floats, Floats]:
    return np.column_stack([part.predict() for part in parts]), np.array([part.sd**2 for part in parts])


def _fit(
    terms: Beliefs, priors: list[Regression], rows: Ints, responses: Responses, noise: Floats
) -> tuple[list[Regression], Surprise]:
    """Settles `terms`. Returns the refitted priors, and what is left unexplained in each answer."""
    width = len(priors) - 1
    readers, parts = Beliefs(responses.readers, width), priors
    means, variances = _expected(parts)
    # A trait that no term loads on would never be learned, so each starts from a fixed nudge.
    nudges = np.random.default_rng(0).normal(0, _NUDGE, (len(rows), width - 1))
    terms.shift[:, 2:] = nudges / variances[2:]
    terms.settle(means[rows], variances)
    for done in range(ROUNDS):
        readers.settle(np.zeros(width), np.ones(width))
        left = _exchange(readers, terms, responses.signs, noise, _STEP if done else 1)
        terms.settle(means[rows], variances)
        if done % _REFIT_EVERY == 1:
            parts = [part.given(rows, *terms.evidence(place)) for place, part in enumerate(priors)]
            means, variances = _expected(parts)
            terms.settle(means[rows], variances)
    return parts, left


def _exchange(readers: Beliefs, terms: Beliefs, signs: Floats, noise: Floats, step: float) -> Surprise:
    traits, item = readers.leave_out(), terms.leave_out()
    reader, loadings = np.vstack([np.ones(len(signs)), traits]), item[1:]
    reader_covariance = readers.covariance_times(loadings)
    of_reader, of_term = dot(reader_covariance, loadings), dot(terms.covariance_times(reader), reader)
    mean = dot(item, reader)
    answer = surprise(signs, mean, noise + of_reader + of_term)
    readers.update(loadings, *answer.as_normal(mean - item[0], of_reader), step)
    terms.update(reader, *answer.as_normal(mean, of_term), step)
    # Loadings also set how far the answers vary between readers of whom little is known.
    terms.shift[:, 1:] += terms.totals(reader_covariance * (answer.slope**2 - answer.curve))
    return answer


def _topic_strength(loadings: Floats, responses: Responses, left: Surprise) -> float:
    """By how much to scale the traits that were not learned: do a reader's surprises agree along them?

    One step of Fisher scoring on their variance, from pairs of different answers by one reader.
    """
    readers, rows, _ = responses
    lengths = (loadings**2).sum(axis=1)
    pulls = sum((np.bincount(readers, left.slope * column[rows]) ** 2).sum() for column in loadings.T)
    score = (pulls - left.slope**2 @ lengths[rows]) / 2
    weights = np.bincount(rows, left.curve, len(loadings))
    overlap = (((loadings.T * weights) @ loadings) ** 2).sum() - weights**2 @ lengths**2
    term_pairs = weights.sum() ** 2 - weights @ weights
    answer_pairs = (np.bincount(readers, left.curve) ** 2).sum() - left.curve @ left.curve
    information = max(overlap * answer_pairs, 0) / max(term_pairs, 1e-9) / 2
    held = (2 * SCALE_SD) ** -2
    return float(np.sqrt(np.clip((score + held) / (information + held), *_STRENGTHS)))
