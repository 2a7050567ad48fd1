"""Okapi BM25 over postings that are fetched as they are needed."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints

_K1, _B = 0.6, 0.7  # a low k1 favours documents that have all of the query over those that repeat a part
_CACHED_KEYS, _FEWEST_CACHED_KEYS = 4096, 64
_CACHED_CELLS = 1 << 28  # keys x documents, since a key's postings grow with the collection
_LEAST_SATURATION = np.float32(0.005)  # of a count of 0, which still matches but ranks last


class Bm25:
    def __init__(self, postings: Callable[[int], tuple[Ints, Ints]], lengths: Ints, alive: Bools) -> None:
        """`postings` gives the documents that have a key, and its counts. Only those alive are scored."""
        self._postings, self._alive, self._size = postings, alive, int(alive.sum())
        usual = max(lengths[alive].sum() / max(self._size, 1), 1)
        self._damping = (_K1 * (1 - _B + _B * lengths / usual)).astype(np.float32)
        cached = min(max(_CACHED_CELLS // max(len(alive), 1), _FEWEST_CACHED_KEYS), _CACHED_KEYS)
        self.key_scores = lru_cache(cached)(self._key_scores)

    def _key_scores(self, key: int) -> tuple[Ints, Floats]:
        documents, counts = self._postings(key)
        if self._size < len(self._alive):
            documents, counts = (values[self._alive[documents]] for values in (documents, counts))
        saturation = np.maximum(counts / (counts + self._damping[documents]), _LEAST_SATURATION)
        return documents, saturation * np.float32((_K1 + 1) * self.rarity(len(documents)))

    def rarity(self, document_frequency: int) -> float:
        return float(np.log1p((self._size - document_frequency + 0.5) / (document_frequency + 0.5)))

    def having(self, keys: Iterable[int]) -> Bools:
        """For every document, whether it has any of the keys."""
        found = np.zeros(len(self._alive), np.bool_)
        for key in keys:
            found[self.key_scores(key)[0]] = True
        return found

    def scores(self, weights: Mapping[int, float], start: Floats | None = None) -> Floats:
        """For every document; 0 where it has none of the keys. They are added to `start`, in place."""
        totals = np.zeros(len(self._alive), np.float32) if start is None else start
        for key, weight in weights.items():
            documents, scores = self.key_scores(key)
            np.add.at(totals, documents, scores if weight == 1 else scores * np.float32(weight))
        return totals


def best_matches(scores: Floats, most: int) -> Ints:
    """The documents with the highest positive scores, best first. Ties go to the earlier one."""
    # The best of a thin sample bounds the answer from below, which spares sorting most matches.
    sample = scores[:: max(len(scores) // (256 * most), 1)]
    least = np.partition(sample, -most)[-most] if len(sample) > most else 0
    matches = np.flatnonzero(scores >= least if least > 0 else scores > 0)
    return matches[np.argsort(-scores[matches], kind="stable")[:most]]
