"""The best candidates of each document, in order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints, best_of_each_row, offsets_of, row_of_each


class Ranked(NamedTuple):
    offsets: Ints
    terms: Ints
    scores: Floats
    entries: Ints  # in the shard's mentions; -1 for a tag of the user's that the text does not mention

    @property
    def documents(self) -> Ints:
        return row_of_each(self.offsets)

    def select(self, kept: Bools) -> "Ranked":
        return Ranked(offsets_of(kept)[self.offsets], self.terms[kept], self.scores[kept], self.entries[kept])

    def best(self, most: int, bonus: Floats | None = None) -> "Ranked":
        """Sorted and cut short, after adding a bonus to each score."""
        scores = (self.scores if bonus is None else self.scores + bonus).astype(np.float32)
        order, offsets = best_of_each_row(self.offsets, scores, most)
        return Ranked(offsets, self.terms[order], scores[order], self.entries[order].astype(np.int32))


def joined(rankings: Sequence[Ranked]) -> Ranked:
    """Several shards' rankings as one."""
    lengths = np.concatenate([np.diff(ranked.offsets) for ranked in rankings])
    return Ranked(offsets_of(lengths), *map(np.concatenate, list(zip(*rankings, strict=True))[1:]))
