"""Sharpen each term's ease and loadings with other readers' answers.

A reader knows a term if `ease + loadings · traits + noise > 0`. Readers and terms both have normal
beliefs, fitted together by expectation propagation. The priors on terms are refitted as it goes.
"""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Floats, Ints
from yomifuda.knowledge.beliefs import Beliefs, dot
from yomifuda.knowledge.prior import EASE_SD, Prior
from yomifuda.knowledge.probit import Surprise, surprise
from yomifuda.knowledge.regression import Regression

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
    reader_spread = readers.spread(loadings)
    of_reader, of_term = dot(reader_spread, loadings), dot(terms.spread(reader), reader)
    mean = dot(item, reader)
    answer = surprise(signs, mean, noise + of_reader + of_term)
    readers.update(loadings, *answer.as_normal(mean - item[0], of_reader), step)
    terms.update(reader, *answer.as_normal(mean, of_term), step)
    # Loadings also set how far the answers vary between readers of whom little is known.
    terms.shift[:, 1:] += terms.totals(reader_spread * (answer.slope**2 - answer.curve))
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
