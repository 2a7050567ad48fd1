"""Sharpen each term's ease and loadings with other readers' answers.

A reader knows a term if `ease + loadings · traits + noise > 0`. Readers and terms both have normal
beliefs, fitted together by expectation propagation. The prior on ease is refitted as it goes.
"""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Floats, Ints
from yomifuda.knowledge.prior import EASE_SD, Prior
from yomifuda.knowledge.probit import surprise

LEARNED_TRAITS = 6
ABILITY_LOADING_SD = 0.15
LOADING_SD = 0.2
SHARED_ABILITY_SD = 0.2  # of the loading on general ability that all terms share
ROUNDS = 25
_STEP = 0.6  # all answers are updated at once, which overshoots unless damped
_EASE_SDS = EASE_SD * np.exp(np.linspace(-1.5, 1.2, 28))
_LOG_EASE_SD_SD = 0.35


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


class _Beliefs:
    """A normal vector for each reader, or each term, and one normal factor on it from each answer.

    The last axis is by owner or by answer.
    """

    def __init__(self, owners: Ints, width: int) -> None:
        self.owners, self.count = owners, int(owners.max()) + 1
        self.precision = np.zeros((self.count, width, width))  # of the factors alone
        self.shift = np.zeros((self.count, width))
        self._directions = np.zeros((width, len(owners)))
        self._precisions, self._shifts = np.zeros((2, len(owners)))

    def settle(self, prior_mean: Floats, prior_variance: Floats) -> None:
        self.covariance = np.linalg.inv(self.precision + np.diag(1 / prior_variance))
        self.mean = np.einsum("oij,oj->oi", self.covariance, self.shift + prior_mean / prior_variance)
        self._rows = np.ascontiguousarray(self.covariance.transpose(1, 2, 0))

    def leave_out(self) -> Floats:
        """For each answer, its owner's mean without it. Prepares `spread` to match."""
        self._pull = self._times(self._directions)
        rest = 1 - self._precisions * _dot(self._pull, self._directions)
        self._widening = self._precisions / rest
        means = self.mean.T.take(self.owners, axis=1)
        left: Floats = means + self._pull * (
            (self._precisions * _dot(means, self._directions) - self._shifts) / rest
        )
        return left

    def spread(self, vectors: Floats) -> Floats:
        """For each answer, its owner's covariance without it, times a vector."""
        return self._times(vectors) + self._pull * (self._widening * _dot(self._pull, vectors))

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
        return np.array([_dot(row.take(self.owners, axis=1), vectors) for row in self._rows])


def _dot(left: Floats, right: Floats) -> Floats:
    products: Floats = np.einsum("ia,ia->a", left, right)
    return products


class _EasePrior(NamedTuple):
    weights: Floats
    covariance: Floats
    variance: float  # of a term's ease around its features' prediction


def calibrate(prior: Prior, responses: Responses) -> Items:
    loadings = np.pad(prior.loadings, [(0, 0), (0, max(0, LEARNED_TRAITS - prior.loadings.shape[1]))])
    ease_prior = _EasePrior(prior.weights, np.diag(prior.weight_sds**2), EASE_SD**2)
    if not len(responses.rows):
        return _items(prior, ease_prior, loadings)

    rows, owners = np.unique(responses.rows, return_inverse=True)
    readers = _Beliefs(responses.readers, LEARNED_TRAITS)
    terms = _Beliefs(owners, 1 + LEARNED_TRAITS)  # ease, then loadings
    features = prior.features[rows]
    means = np.column_stack([features @ prior.weights, loadings[rows, :LEARNED_TRAITS]])
    variances = np.array([EASE_SD, ABILITY_LOADING_SD, *[LOADING_SD] * (LEARNED_TRAITS - 1)]) ** 2
    noise = 1 + (loadings[rows, LEARNED_TRAITS:] ** 2).sum(axis=1)[owners]
    ability_sd = means[0, 1]
    # A trait that no term loads on would never be learned, so each starts from a small fixed nudge.
    terms.shift[:, 2:] = np.random.default_rng(0).normal(0, 0.2 / LOADING_SD, (len(rows), LEARNED_TRAITS - 1))
    terms.settle(means, variances)
    for done in range(ROUNDS):
        readers.settle(np.zeros(LEARNED_TRAITS), np.ones(LEARNED_TRAITS))
        _exchange(readers, terms, responses.signs, noise, _STEP if done else 1)
        if done % 3 == 0:
            ease_prior = _refit_ease(prior, features, *_evidence(terms, means, variances, 0))
            means[:, 0], variances[0] = features @ ease_prior.weights, ease_prior.variance
            means[:, 1] = _shared_mean(ability_sd, variances[1], *_evidence(terms, means, variances, 1))
        terms.settle(means, variances)

    loadings[:, 0] = means[0, 1]
    loadings[rows, :LEARNED_TRAITS] = terms.mean[:, 1:]
    items = _items(prior, ease_prior, loadings)
    items.ease[rows] = terms.mean[:, 0]
    items.noise[rows] = 1 + np.einsum("oii->o", terms.covariance)
    # The better a term's own ease is known, the less it depends on the features' weights.
    items.loadings[rows, loadings.shape[1] :] *= terms.covariance[:, :1, 0] / variances[0]
    return items


def _items(prior: Prior, ease_prior: _EasePrior, loadings: Floats) -> Items:
    """Doubt about the weights is shared between terms, so it counts as further traits of the reader."""
    doubt = prior.features @ np.linalg.cholesky(ease_prior.covariance)
    noise = 1 + ease_prior.variance + ABILITY_LOADING_SD**2 + (LEARNED_TRAITS - 1) * LOADING_SD**2
    return Items(
        prior.features @ ease_prior.weights, np.hstack([loadings, doubt]), np.full(len(doubt), noise)
    )


def _exchange(readers: _Beliefs, terms: _Beliefs, signs: Floats, noise: Floats, step: float) -> None:
    traits, item = readers.leave_out(), terms.leave_out()
    reader, loadings = np.vstack([np.ones(len(signs)), traits]), item[1:]
    reader_spread = readers.spread(loadings)
    of_reader, of_term = _dot(reader_spread, loadings), _dot(terms.spread(reader), reader)
    mean = _dot(item, reader)
    answer = surprise(signs, mean, noise + of_reader + of_term)
    readers.update(loadings, *answer.as_normal(mean - item[0], of_reader), step)
    terms.update(reader, *answer.as_normal(mean, of_term), step)
    # Loadings also set how far the answers vary between readers of whom little is known.
    terms.shift[:, 1:] += terms.totals(reader_spread * (answer.slope**2 - answer.curve))


def _evidence(terms: _Beliefs, means: Floats, variances: Floats, part: int) -> tuple[Floats, Floats]:
    """What the answers alone say of one part of each term: precision, and precision times mean."""
    terms.settle(means, variances)
    precision = 1 / terms.covariance[:, part, part]
    shift = terms.mean[:, part] * precision - means[:, part] / variances[part]
    return np.maximum(precision - 1 / variances[part], 0), shift


def _shared_mean(expected: float, variance: float, precision: Floats, shift: Floats) -> float:
    kept = 1 / (1 + variance * precision)
    weight = 1 / SHARED_ABILITY_SD**2
    return float((kept @ shift + weight * expected) / (kept @ precision + weight))


def _refit_ease(prior: Prior, features: Floats, precision: Floats, shift: Floats) -> _EasePrior:
    """The most probable spread of ease, with the weights integrated out, and the weights that it gives."""
    best, best_score = None, -np.inf
    for sd in _EASE_SDS.tolist():
        kept = 1 / (1 + sd**2 * precision)
        total = (features.T * (kept * precision)) @ features + np.diag(prior.weight_sds**-2)
        pull = features.T @ (kept * shift) + prior.weights * prior.weight_sds**-2
        weights = np.linalg.solve(total, pull)
        fit = np.log(kept).sum() + sd**2 * (kept @ shift**2) + pull @ weights - np.linalg.slogdet(total)[1]
        score = fit - (np.log(sd / EASE_SD) / _LOG_EASE_SD_SD) ** 2
        if best is None or score > best_score:
            best, best_score = _EasePrior(weights, np.linalg.inv(total), sd**2), score
    assert best is not None
    return best
