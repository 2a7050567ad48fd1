"""Empirical Bayes: how far the corpus predicts a property of terms, judged by the answers."""

from typing import NamedTuple, Self

import numpy as np

from yomifuda.core.arrays import Floats, Ints

_LOG_RATIOS = np.linspace(-1.5, 1.5, 31)  # of a spread to the expected one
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
