"""The terms of a whole collection, each in its commonest spelling."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from yomifuda.core.arrays import Bools, Growing, Ints, best_first, group_starts, locate, offsets_of, ranges
from yomifuda.core.keys import KeyIndex, Keys
from yomifuda.text.characters import decode
from yomifuda.text.mentions import Mentions, Shard


@dataclass(frozen=True)
class Vocabulary:
    """A term's number is its place in both lists."""

    keys: Keys
    spellings: list[str]

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, keys: Keys) -> Ints:
        """Each key's term number, or -1."""
        ordered, numbers = self._by_key
        return numbers[locate(ordered, keys)]

    @cached_property
    def by_spelling(self) -> Mapping[str, int]:
        """The first term of each."""
        return dict(zip(self.spellings[::-1], range(len(self) - 1, -1, -1), strict=True))

    @cached_property
    def _by_key(self) -> tuple[Keys, Ints]:
        order = np.argsort(self.keys, kind="stable")
        return self.keys[order], np.append(order, -1)


class VocabularyBuilder:
    """Gathers shards, under provisional term numbers."""

    def __init__(self) -> None:
        self._terms, self._keys = KeyIndex(), Growing(np.uint64)
        self._spellings, self._codes = KeyIndex(), Growing(np.uint32)
        self._owners, self._votes, self._lengths = Growing(np.int32), Growing(np.int64), Growing(np.int32)

    @property
    def keys(self) -> Keys:
        return self._keys.values

    def add(self, shard: Shard) -> Mentions:
        numbers, new = self._terms.number(shard.keys)
        self._keys.extend(shard.keys[new])

        spellings = shard.spellings
        places, new = self._spellings.number(spellings.keys)
        lengths = np.diff(spellings.offsets)[new]
        self._owners.extend(numbers[spellings.terms[new]])
        self._lengths.extend(lengths)
        self._codes.extend(spellings.codes[ranges(spellings.offsets[new], lengths)])
        self._votes.pad_to(len(self._spellings))
        self._votes.values[places] += spellings.votes
        return shard.mentions.renumbered(numbers)

    def include(self, keys: Keys) -> None:
        """Terms that no document need have. `finish` must be given their spellings."""
        keys = np.unique(keys)
        new = self._terms.number(keys)[1]
        self._owners.extend(np.arange(len(new)) + len(self._keys))
        self._keys.extend(keys[new])
        self._lengths.pad_to(len(self._owners))
        self._votes.pad_to(len(self._owners))

    def finish(self, kept: Bools, given_spellings: Mapping[int, str]) -> Vocabulary:
        """The vocabulary of the kept terms, in the order of their keys."""
        order = np.flatnonzero(kept)
        order = order[np.argsort(self.keys[order])]
        numbers = np.full(len(kept), -1, np.int32)
        numbers[order] = np.arange(len(order))

        rivals = np.flatnonzero(kept[self._owners.values])
        owners = numbers[self._owners.values[rivals]]
        ranked = best_first(owners, self._votes.values[rivals])
        winners = rivals[ranked[group_starts(owners[ranked])]]
        lengths = self._lengths.values[winners]
        text = decode(self._codes.values[ranges(offsets_of(self._lengths.values)[winners], lengths)])
        vocabulary = Vocabulary(
            self.keys[order], [text[start:end] for start, end in pairwise(offsets_of(lengths).tolist())]
        )
        places = vocabulary.find(np.array(list(given_spellings), np.uint64))
        for place, spelling in zip(places.tolist(), given_spellings.values(), strict=True):
            if place >= 0:
                vocabulary.spellings[place] = spelling
        return vocabulary
