"""The terms of a whole collection, each in its commonest spelling."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise
from typing import Any, Self

import numpy as np

from yomifuda.core.arrays import Bools, Ints, best_first, distinct, group_starts, joined_offsets, locate
from yomifuda.core.keys import Keys
from yomifuda.text.characters import decode
from yomifuda.text.mentions import Shard, Spellings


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

    def select(self, kept: Bools) -> "Vocabulary":
        return Vocabulary(self.keys[kept], list(compress(self.spellings, kept)))

    @cached_property
    def by_spelling(self) -> Mapping[str, int]:
        """The first term of each."""
        return dict(zip(self.spellings[::-1], range(len(self) - 1, -1, -1), strict=True))

    @cached_property
    def _by_key(self) -> tuple[Keys, Ints]:
        order = np.argsort(self.keys, kind="stable")
        return self.keys[order], np.append(order, -1)


class SpellingVotes:
    """The ways in which terms were written, and the votes for each. `+=` adds those of other shards."""

    def __init__(self, spellings: Spellings) -> None:
        self._parts = [spellings]  # the first holds what has been counted so far

    @classmethod
    def of(cls, keys: Keys, shard: Shard) -> Self:
        """For the terms with these sorted keys."""
        terms = locate(keys, shard.keys).astype(np.int32)[shard.spellings.terms]
        return cls(shard.spellings._replace(terms=terms).at(np.flatnonzero(terms >= 0)))

    def __iadd__(self, other: "SpellingVotes") -> Self:
        self._parts += other._parts
        if sum(len(part.keys) for part in self._parts[1:]) > 4 * len(self._parts[0].keys):
            self._parts = [self._counted()]
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return SpellingVotes, (self._counted(),)

    def _counted(self) -> Spellings:
        keys, terms, votes, offsets, codes = zip(*self._parts, strict=True)
        joined = Spellings(
            np.concatenate(keys),
            np.concatenate(terms),
            np.concatenate(votes),
            joined_offsets(offsets),
            np.concatenate(codes),
        )
        _, examples, which = distinct(joined.keys)
        return joined.at(examples)._replace(votes=np.bincount(which, joined.votes).astype(np.int64))

    def vocabulary(self, keys: Keys, given: Mapping[int, str]) -> Vocabulary:
        """`given` has spellings by key. They win, and a term that no document has must have one."""
        rivals = self._counted()
        ranked = best_first(rivals.terms, rivals.votes.astype(np.float32))
        winners = rivals.at(ranked[group_starts(rivals.terms[ranked])])
        text, spellings = decode(winners.codes), [""] * len(keys)
        for term, (start, end) in zip(
            winners.terms.tolist(), pairwise(winners.offsets.tolist()), strict=True
        ):
            spellings[term] = text[start:end]
        places = locate(keys, np.array(list(given), np.uint64))
        for place, spelling in zip(places.tolist(), given.values(), strict=True):
            if place >= 0:
                spellings[place] = spelling
        return Vocabulary(keys, spellings)
