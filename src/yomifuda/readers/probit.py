"""The normal distribution function, and what one yes or no says about a normal belief."""

from math import log, pi, sqrt
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Floats

# The Chebyshev fit of erfc from Numerical Recipes, good to a relative 1.2e-7. SciPy is slow to import.
_ERFC = (
    *(0.17087277, -0.82215223, 1.48851587, -1.13520398, 0.27886807),
    *(-0.18628806, 0.09678418, 0.37409196, 1.00002368, -1.26551223),
)


def log_cdf(z: Floats) -> Floats:
    t = 1 / (1 + np.abs(z) / sqrt(8))
    tail = np.log(t / 2) - z * z / 2 + np.polyval(_ERFC, t)
    return np.where(z < 0, tail, np.log1p(-np.exp(tail)))


def log_density(z: Floats) -> Floats:
    return -z * z / 2 - log(2 * pi) / 2


def cdf(z: Floats) -> Floats:
    return np.exp(log_cdf(z))


def information(z: Floats) -> Floats:
    """Fisher's, of an answer that is yes with the chance `cdf(z)`."""
    return np.exp(2 * log_density(z) - log_cdf(z) - log_cdf(-z))


class Surprise(NamedTuple):
    """The first and the negated second derivative of an answer's log chance, by the belief's mean."""

    slope: Floats
    curve: Floats

    def as_normal(self, mean: Floats, variance: Floats) -> tuple[Floats, Floats]:
        """The precision, and the precision times the mean, of a normal factor with the same effect."""
        rest = 1 - self.curve * variance
        return self.curve / rest, (self.slope + self.curve * mean) / rest


def surprise(signs: Floats, mean: Floats, variance: Floats) -> Surprise:
    """Of answers, +1 or -1, that are the sign of a normal value. The variance includes the noise."""
    scale = np.sqrt(variance)
    z = np.maximum(signs * mean / scale, -8)  # further out, the fit's error would swamp `ratio + z`
    ratio = np.exp(log_density(z) - log_cdf(z))
    return Surprise(signs * ratio / scale, ratio * (ratio + z) / variance)
