"""A collection's own words of praise and complaint, learned from its ratings.

What is learned is a clause's phrase, which holds its negation: 泡立つ and 泡立たない are two phrases.
Subjects are never learned, or each mention of a troubled one would count as a complaint.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from yomifuda.core.arrays import Floats, Ints, distinct, locate
from yomifuda.core.keys import Keys, key_of

_LEAST_AGREEMENT = 4  # in standard errors, between the ratings and the tones already known
# In standard deviations of the ratings: how far a phrase's documents lie from the mean, and from what
# their known tones predict.
_LEAST_SHIFT, _LEAST_SURPRISE = 0.5, 0.3
_PRIOR_DOCUMENTS = 10  # that are taken to show no surprise, so that a rare phrase needs stronger evidence


def learn_tone(documents: Ints, phrases: Keys, tones: Ints, scales: Iterable[Floats]) -> dict[int, int]:
    """The tone of phrases that have none, by key. Each scale gives each document's rating, or NaN.

    The scale that agrees best with the known tones is used, turned round if its best is 1. If none agrees,
    nothing is learned.
    """

    def counts_of(tone: int, ratings: Floats) -> Ints:
        return np.bincount(documents[tones == tone], minlength=len(ratings))

    def agreement(ratings: Floats) -> float:
        is_rated = ~np.isnan(ratings)
        leanings = np.sign(counts_of(1, ratings) - counts_of(-1, ratings))[is_rated]
        if not is_rated.any() or not np.ptp(leanings) or not np.ptp(ratings[is_rated]):
            return 0
        return float(np.corrcoef(leanings, ratings[is_rated])[0, 1] * len(leanings) ** 0.5)

    agreed = ((agreement(scale), scale) for scale in scales)
    best, ratings = max(agreed, key=lambda pair: abs(pair[0]), default=(0, np.empty(0)))
    if abs(best) < _LEAST_AGREEMENT:
        return {}
    rated = np.flatnonzero(~np.isnan(ratings))
    shifts = np.sign(best) * (ratings[rated] - ratings[rated].mean()) / ratings[rated].std()
    known = np.stack(
        [np.ones(len(rated)), *(np.log1p(counts_of(t, ratings)[rated]) for t in (1, -1))], axis=1
    )
    surprises = shifts - known @ np.linalg.lstsq(known, shifts, rcond=None)[0]

    rows = locate(rated, documents)
    is_used = (tones == 0) & (phrases != 0) & (rows >= 0)
    keys, _, numbers = distinct(phrases[is_used])
    numbers, rows = np.divmod(distinct(numbers.astype(np.int64) * len(rated) + rows[is_used])[0], len(rated))
    counts = np.bincount(numbers)
    shift = np.bincount(numbers, shifts[rows]) / counts
    surprise = np.bincount(numbers, surprises[rows]) / (counts + _PRIOR_DOCUMENTS)
    signs = np.sign(shift).astype(np.int8)
    is_clear = (signs * shift >= _LEAST_SHIFT) & (signs * surprise >= _LEAST_SURPRISE)
    return dict(zip(keys[is_clear].tolist(), signs[is_clear].tolist(), strict=True))


def with_learned_tone(tones: Ints, phrases: Keys, learned: Mapping[str, int]) -> Ints:
    """`learned` is by a phrase's text. A clause that has a tone keeps it."""
    if not learned:
        return tones
    keys, signs = zip(*sorted((key_of(text), sign) for text, sign in learned.items()), strict=True)
    found = np.array([*signs, 0], np.int8)[locate(np.array(keys, np.uint64), phrases)]
    return np.where(tones != 0, tones, found)
