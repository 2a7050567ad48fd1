"""The bookkeeping of expectation propagation, for many readers or many terms at once."""

import numpy as np

from yomifuda.core.arrays import Floats, Ints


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
        """For each answer, its owner's mean without it. Prepares `spread` to match."""
        self._pull = self._times(self._directions)
        rest = 1 - self._precisions * dot(self._pull, self._directions)
        self._widening = self._precisions / rest
        means = self.mean.T.take(self.owners, axis=1)
        left: Floats = means + self._pull * (
            (self._precisions * dot(means, self._directions) - self._shifts) / rest
        )
        return left

    def spread(self, vectors: Floats) -> Floats:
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
