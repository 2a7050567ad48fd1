"""A topic model: the settings that it accepts, its random keys, and what a fit gives."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yomifuda.core.arrays import Floats, Ints
from yomifuda.core.errors import OptionError
from yomifuda.core.sharded import Sharded

MAX_TOPICS = 10_000
# Within these bounds no float32 weight overflows or vanishes.
MIN_PRIOR, MAX_PRIOR = 1e-10, 1e10


def check_options(
    *, topics: object = 1, alpha: object = 1, beta: object = 1, iterations: object = 1, seed: object = 1
) -> None:
    """Raise OptionError unless every setting given is usable."""
    if not isinstance(topics, Integral) or not 1 <= int(topics) <= MAX_TOPICS:
        raise OptionError("lda.bad_topics", most=MAX_TOPICS, given=repr(topics))
    for name, prior in (("alpha", alpha), ("beta", beta)):
        if not isinstance(prior, Real) or prior < MIN_PRIOR or not prior <= MAX_PRIOR:
            raise OptionError("lda.bad_prior", name=name, least=MIN_PRIOR, most=MAX_PRIOR, given=repr(prior))
    if not isinstance(iterations, Integral) or iterations < 1:
        raise OptionError("lda.bad_iterations", given=repr(iterations))
    if not isinstance(seed, Integral):
        raise OptionError("lda.bad_seed", given=repr(seed))


def key_for(seed: int, *place: int) -> int:
    """A signed 64-bit key for one place in a run, such as a sweep and a block."""
    name = " ".join(hex(number) for number in (seed, *place))
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), "little", signed=True)


_ROWS_AT_ONCE = 16_384


@dataclass(frozen=True, eq=False)
class TopicModel:
    """The counts after the last sweep. `terms` names the term ids when the model was fitted on strings."""

    term_topic_counts: Ints
    document_topic_counts: NDArray[Any]  # whole numbers from one chain, averages from a fold-in
    alpha: float
    beta: float
    terms: Sequence[str] = field(default=(), repr=False)

    def topic_term_probabilities(self) -> Floats:
        """phi, as topics x terms. Each row sums to 1."""
        return term_probabilities(self.term_topic_counts, self.beta).T

    def log_likelihood(self) -> float:
        """The joint log-probability of the terms and their topics, per token. 0 for an empty corpus."""
        tokens = int(self.term_topic_counts.sum())
        if not tokens:
            return 0.0
        of_topics = _log_evidence(self.document_topic_counts, self.alpha)
        of_terms = _log_evidence(self.term_topic_counts.T, self.beta)
        return (of_topics + of_terms) / tokens


class ShardedModel(NamedTuple):
    """Like `TopicModel`, with each document's counts beside its shard."""

    term_topic_counts: Ints
    document_topic_counts: Sharded[NDArray[Any]]
    alpha: float
    beta: float


def term_probabilities(term_topic_counts: Ints, beta: float) -> Floats:
    """phi, as terms x topics."""
    smoothed = np.add(term_topic_counts, beta, dtype=np.float64)
    smoothed /= term_topic_counts.sum(axis=0) + len(term_topic_counts) * beta
    return smoothed


def topic_shares(document_topic_counts: Floats, alpha: float) -> Floats:
    """theta, as documents x topics. Each row sums to 1."""
    smoothed: Floats = np.add(document_topic_counts, alpha, dtype=np.float64)
    smoothed /= smoothed.sum(axis=1, keepdims=True)
    return smoothed


def _log_evidence(counts: Ints, prior: float) -> float:
    """The log-probability of the rows of a count table under a symmetric Dirichlet prior."""
    parts = (counts[start : start + _ROWS_AT_ONCE] for start in range(0, len(counts), _ROWS_AT_ONCE))
    cells = sum(_log_rising_factorials(prior, part[part > 0]) for part in parts)
    return cells - _log_rising_factorials(counts.shape[1] * prior, counts.sum(axis=1))


def _log_rising_factorials(base: float, counts: Ints) -> float:
    """The sum of log(Gamma(base + n) / Gamma(base)), with one call for each distinct count n."""
    values, repeats = np.unique(counts, return_counts=True)
    return math.fsum(
        times * (math.lgamma(base + value) - math.lgamma(base))
        for value, times in zip(values.tolist(), repeats.tolist(), strict=True)
    )
