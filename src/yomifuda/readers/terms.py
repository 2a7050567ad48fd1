"""A collection's technical terms, with all that the knowledge models may know of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints
from yomifuda.core.keys import Keys
from yomifuda.text.listed import ListedTerms


@dataclass(frozen=True)
class TechnicalTerms:
    """Arrays are by term. Listed terms come first, as the user spelled them, even if no document has them."""

    names: list[str]
    keys: Keys
    numbers: Ints  # in the collection's vocabulary, or -1
    document_frequency: Ints  # documents that mention it
    uses: Ints
    topic_documents: Floats  # terms x topics: documents that mention it, by their main topic
    is_askable: Bools
    topic_labels: list[str]
    document_count: int
    listed: ListedTerms

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    @cached_property
    def _by_key(self) -> dict[int, int]:
        return dict(zip(self.keys[::-1].tolist(), range(len(self) - 1, -1, -1), strict=True))

    def places(self, names: Sequence[str]) -> Ints:
        """Where each term is, under any of its spellings, or -1."""
        others = [name for name in dict.fromkeys(names) if name not in self._by_name]
        keys = self.listed.keys_of(others).tolist() if others else []
        found = {name: self._by_key.get(key, -1) for name, key in zip(others, keys, strict=True)}
        return np.array([found[name] if name in found else self._by_name[name] for name in names], np.int64)
