"""Documents per tag, and the tags and words that set one group of documents apart from the rest."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints, before, distinct, group_starts, locate, offsets_of
from yomifuda.core.keys import Keys
from yomifuda.core.lists import Lists
from yomifuda.core.results import Contrast, Count, Group, Opinion, TagCount

if TYPE_CHECKING:  # slow to load, and filtering by a tag does without
    from yomifuda.analytics.columns import Grouping

MOST_OPINIONS = 5
FEWEST_DOCUMENTS = 2
LOWEST_SCORE = 1.5
LOWEST_WORD_SCORE = 3.0  # of a word that is no tag in the group: there are many more, and so more flukes


def union(first: Lists, second: Lists) -> Lists:
    """Each slot's tags in either, in order and once each. Negative tags are passed over."""
    codes = np.concatenate([_paired(first), _paired(second)])
    codes.sort(kind="stable")  # which only has to merge, as most are in order already
    codes = codes[np.searchsorted(codes, 0) :]
    return _lists(np.compress(codes != before(codes, -1), codes), len(first.offsets) - 1)


def commonest(names: Sequence[str], tagged: Lists, kept: Bools, limit: int) -> list[Count]:
    counts = np.bincount(tagged.of_slots(kept))
    best = np.argsort(-counts, kind="stable")[:limit].tolist()
    return [Count(names[tag], int(counts[tag])) for tag in best if counts[tag]]


def _paired(tags: Lists) -> Ints:
    """A slot and a tag in each number."""
    codes: Ints = tags.slots().astype(np.int64) << 32 | tags.values
    return codes


def _lists(codes: Ints, slot_count: int) -> Lists:
    return Lists(offsets_of(np.bincount(codes >> 32, minlength=slot_count)), codes.astype(np.int32))


class Mentioned:
    """Which documents mention each tag, and what they say of it. No correction of a document changes this."""

    def __init__(
        self,
        mentioned: Lists,
        said: Lists,
        tag_of_terms: Ints,
        phrases: Keys,
        phrase_text: Callable[[int], str],
    ) -> None:
        """`mentioned` and `said` hold terms, and `phrases` the key of what is said of each of the latter."""
        self._said, self._phrases = said.renumbered(tag_of_terms), phrases
        self._phrase_text = lru_cache(1 << 16)(phrase_text)
        self._said_of: dict[int, tuple[Keys, Ints, Ints]] = {}
        # An opinion of 運転音 is counted for 音, so its document must count as mentioning 音.
        self.blocks = [
            (block, union(mentioned.part(block).renumbered(tag_of_terms), self._said.part(block)))
            for block in mentioned.blocks()
        ]

    def slots_with(self, tag: int) -> Ints:
        return np.concatenate([block.start + each.slots_with(tag) for block, each in self.blocks])

    def opinions(self, tag: int, members: Bools) -> list[Opinion]:
        """The commonest among these slots."""
        if tag not in self._said_of:
            places = np.flatnonzero(self._said.values == tag)
            keys, _, numbers = distinct(self._phrases[places])
            codes = np.sort(self._said.slots_at(places) << 32 | numbers)
            codes = codes[group_starts(codes)]  # a document may say the same twice
            self._said_of[tag] = keys, codes >> 32, codes.astype(np.int32)
        keys, slots, numbers = self._said_of[tag]
        counts = np.bincount(numbers[members[slots]])
        return [
            Opinion(self._phrase_text(int(keys[at])), int(counts[at]))
            for at in np.argsort(-counts, kind="stable")[:MOST_OPINIONS]
            if counts[at]
        ]


class TagIndex:
    """Which documents have each tag or mention it, arranged for counting."""

    def __init__(self, names: Sequence[str], tagged: Lists, mentioned: Mentioned) -> None:
        self._names, self._tagged, self._opinions = names, tagged, mentioned.opinions

        def only_tagged(block: range, mentions: Lists) -> Lists:
            has = _paired(tagged.part(block))
            return _lists(has[locate(_paired(mentions), has) < 0], len(block))

        self._blocks = [(block, each, only_tagged(block, each)) for block, each in mentioned.blocks]

    def top_tags(self, kept: Bools, limit: int) -> list[TagCount]:
        size = int(kept.sum())
        tagged, mentioned, _ = (table[0] for table in self._count(np.where(kept, 0, 1), 2))
        used = np.flatnonzero(tagged)
        best = used[np.lexsort((-mentioned[used], -tagged[used]))[:limit]]
        return [
            TagCount(self._names[tag], has, mentions, has / size, mentions / size, self._opinions(tag, kept))
            for tag, has, mentions in zip(best, tagged[best].tolist(), mentioned[best].tolist(), strict=True)
        ]

    def contrasts(self, grouping: "Grouping", total: int, limit: int) -> list[Group]:
        tagged, mentioned, either = self._count(grouping.of_slots, len(grouping.labels) + 2)
        everywhere, groups = either[:-1].sum(axis=0), []
        for row, (label, values) in enumerate(zip(grouping.labels, grouping.values, strict=True)):
            members = grouping.of_slots == row
            size = int(members.sum())
            tags = np.flatnonzero((either[row] >= FEWEST_DOCUMENTS) & (size < total))
            scores = log_odds_scores(
                either[row, tags], size, everywhere[tags] - either[row, tags], total - size
            )
            listed = np.flatnonzero(scores >= np.where(tagged[row, tags], LOWEST_SCORE, LOWEST_WORD_SCORE))
            contrasts = []
            for place in listed[np.argsort(-scores[listed], kind="stable")[:limit]]:
                tag = int(tags[place])
                here, elsewhere = int(either[row, tag]), int(everywhere[tag] - either[row, tag])
                counts = int(tagged[row, tag]), int(mentioned[row, tag])
                shares = here, here / size, elsewhere, elsewhere / (total - size)
                said = self._opinions(tag, members)
                contrasts.append(Contrast(self._names[tag], *counts, *shares, float(scores[place]), said))
            groups.append(Group(label, {grouping.column: list(values)}, size, contrasts))
        return groups

    def _count(self, groups: Ints, rows: int) -> tuple[Ints, Ints, Ints]:
        """By group and tag: the documents tagged, those that mention it, and those that do either."""
        tables = np.zeros((3, rows, len(self._names)), np.int32)
        for block, mentions, only_tagged in self._blocks:
            starts = groups[block.start : block.stop].astype(np.intp) * len(self._names)
            for table, tags in zip(tables, (self._tagged.part(block), mentions, only_tagged), strict=True):
                np.add.at(table.ravel(), tags.spread(starts) + tags.values, np.int32(1))
        tables[2] += tables[1]
        return tables[0], tables[1], tables[2]


def log_odds_scores(here: Ints, size: int, elsewhere: Ints, rest: int) -> Floats:
    """The log odds ratio over its standard error, after both sides are pulled towards the overall share.

    The prior weighs as much as the smaller side: enough to quieten a rare tag, not to drown a small group.
    """
    weight = max(min(size, rest), 1)
    prior = weight * (here + elsewhere + 0.5) / (size + rest + 1)
    a, b = here + prior, size - here + weight - prior
    c, d = elsewhere + prior, rest - elsewhere + weight - prior
    scores: Floats = np.log(a * d / (b * c)) / np.sqrt(1 / a + 1 / b + 1 / c + 1 / d)
    return scores
