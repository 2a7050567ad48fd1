"""The best candidates of each document, in order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import (
    Bools,
    Floats,
    Ints,
    best_of_each_row,
    joined_offsets,
    row_of_each,
    rows_at,
)


class Ranked(NamedTuple):
    offsets: Ints
    terms: Ints
    scores: Floats
    entries: Ints  # in the shard's mentions; -1 for a tag of the user's that the text does not mention

    @property
    def documents(self) -> Ints:
        return row_of_each(self.offsets)

    def select(self, kept: Bools) -> "Ranked":
        places = np.flatnonzero(kept)
        return self._at(np.searchsorted(places, self.offsets), places)

    def of_documents(self, documents: Ints) -> "Ranked":
        return self._at(*rows_at(self.offsets, documents))

    def _at(self, offsets: Ints, places: Ints) -> "Ranked":
        return Ranked(offsets, self.terms[places], self.scores[places], self.entries[places])

    def best(self, most: int, bonus: Floats | None = None) -> "Ranked":
        """Sorted and cut short, after adding a bonus to each score."""
        scores = (self.scores if bonus is None else self.scores + bonus).astype(np.float32)
        order, offsets = best_of_each_row(self.offsets, scores, most)
        return Ranked(offsets, self.terms[order], scores[order], self.entries[order].astype(np.int32))


def joined(rankings: Sequence[Ranked]) -> Ranked:
    """Several shards' rankings as one."""
    offsets, *columns = zip(*rankings, strict=True)
    return Ranked(joined_offsets(offsets), *map(np.concatenate, columns))
