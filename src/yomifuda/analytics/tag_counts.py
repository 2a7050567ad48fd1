"""Documents per tag, and the tags and words that set one group of documents apart from the rest."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from yomifuda.analytics.columns import Grouping
from yomifuda.core.arrays import Bools, Floats, Ints, distinct, group_starts, locate
from yomifuda.core.keys import Keys
from yomifuda.core.results import Contrast, Count, Group, Opinion, TagCount

MOST_OPINIONS = 5
FEWEST_DOCUMENTS = 2
LOWEST_SCORE = 1.5
LOWEST_WORD_SCORE = 3.0  # of a word that is no tag in the group: there are many more, and so more flukes


class Pairs(NamedTuple):
    """A document and a tag in each place. Negative tags are passed over."""

    slots: Ints
    tags: Ints

    def joined(self, other: "Pairs") -> "Pairs":
        return Pairs(np.append(self.slots, other.slots), np.append(self.tags, other.tags))


class TagIndex:
    """Which documents have each tag, mention it and say something of it, arranged for counting.

    Within it, only the tags that some document has or mentions are numbered.
    """

    def __init__(
        self,
        names: Sequence[str],
        tagged: Pairs,
        mentioned: Pairs,
        said: Pairs,
        phrases: Keys,
        phrase_text: Callable[[int], str],
    ) -> None:
        """`phrases` holds the key of what is said in each of `said`."""
        self._tags: Ints = np.flatnonzero(np.bincount(np.append(tagged.tags, mentioned.tags) + 1)[1:])
        self._names, self._phrase_text = (
            [names[tag] for tag in self._tags.tolist()],
            lru_cache(1 << 16)(phrase_text),
        )
        own_numbers = np.append(locate(self._tags, np.arange(len(names))), -1)

        def codes(pairs: Pairs) -> Ints:
            tags = own_numbers[pairs.tags]
            found = np.sort((pairs.slots.astype(np.int64) << 32 | tags)[tags >= 0])
            return found[group_starts(found)]

        # An opinion of 運転音 is counted for 音, so its document must count as mentioning 音.
        has, mentions = codes(tagged), codes(mentioned.joined(said))
        self._tagged, self._mentioned, self._only_tagged = (
            Pairs(each >> 32, each & 0xFFFFFFFF) for each in (has, mentions, has[locate(mentions, has) < 0])
        )

        tags = own_numbers[said.tags]
        self._phrase_keys, _, numbers = distinct(phrases[tags >= 0])
        rows = np.stack([tags[tags >= 0], numbers, said.slots[tags >= 0]])
        rows = rows[:, np.lexsort(rows[::-1])]
        is_first = np.ones(rows.shape[1], np.bool_)  # merged terms may repeat an opinion
        is_first[1:] = (rows[:, 1:] != rows[:, :-1]).any(axis=0)
        tags, self._said_phrases, self._said_slots = np.ascontiguousarray(rows[:, is_first])
        self._said_offsets = np.searchsorted(tags, np.arange(len(self._tags) + 1))

    def mentioning(self, tag: int) -> Ints:
        slots: Ints = self._mentioned.slots[self._mentioned.tags == locate(self._tags, np.array([tag]))[0]]
        return slots

    def commonest(self, kept: Bools, limit: int) -> list[Count]:
        counts = np.bincount(self._tagged.tags[kept[self._tagged.slots]], minlength=len(self._tags))
        best = np.argsort(-counts, kind="stable")[:limit].tolist()
        return [Count(self._names[tag], int(counts[tag])) for tag in best if counts[tag]]

    def top_tags(self, kept: Bools, limit: int) -> list[TagCount]:
        size = int(kept.sum())
        tagged, mentioned, _ = (table[0] for table in self._count(np.where(kept, 0, 1), 2))
        best = np.lexsort((-mentioned, -tagged))[: min(limit, np.count_nonzero(tagged))]
        return [
            TagCount(self._names[tag], has, mentions, has / size, mentions / size, self._opinions(tag, kept))
            for tag, has, mentions in zip(best, tagged[best].tolist(), mentioned[best].tolist(), strict=True)
        ]

    def contrasts(self, grouping: Grouping, total: int, limit: int) -> list[Group]:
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
        width = len(self._tags)
        row_starts = groups.astype(np.int64) * width

        def table(pairs: Pairs) -> Ints:
            cells = row_starts.take(pairs.slots)
            cells += pairs.tags
            return np.bincount(cells, minlength=rows * width).reshape(rows, width)

        mentioned = table(self._mentioned)
        return table(self._tagged), mentioned, mentioned + table(self._only_tagged)

    def _opinions(self, tag: int, members: Bools) -> list[Opinion]:
        """The commonest among these slots."""
        rows = slice(self._said_offsets[tag], self._said_offsets[tag + 1])
        phrases = self._said_phrases[rows][members[self._said_slots[rows]]]
        starts = group_starts(phrases)
        counts = np.diff(starts, append=len(phrases))
        return [
            Opinion(self._phrase_text(int(self._phrase_keys[phrases[starts[at]]])), int(counts[at]))
            for at in np.argsort(-counts, kind="stable")[:MOST_OPINIONS]
        ]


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
