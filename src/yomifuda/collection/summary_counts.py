"""Which documents have each tag, mention it and say something of it, arranged for counting."""

from typing import NamedTuple

import numpy as np

from yomifuda.collection.view import View
from yomifuda.core.arrays import Bools, Ints, distinct, group_starts, locate
from yomifuda.text.listed import term_keys


class _Pairs(NamedTuple):
    slots: Ints
    tags: Ints


class TagIndex:
    """Of one state. Tags are numbered afresh, leaving out those that no live document has."""

    def __init__(self, view: View) -> None:
        self._own_examples: dict[int, tuple[int, int]] = {}  # the slot and place of a tag the model lacks
        self._phrase_texts: dict[int, str] = {}
        given, own = view.tags, view.lists("own_tags", "keys")
        slots, tags = np.append(given.slots, own.slots), np.append(given.values, self._own_tags(view))
        self._numbers = np.unique(tags[view.alive[slots] & (tags >= 0)])
        of_terms = np.append(locate(self._numbers, view.array("tags/of_terms")), -1)

        mentions = view.lists("mentions", "terms")
        said_slots = view.array("remarks/slots")
        said_tags = of_terms[locate(view.array("model/keys"), view.array("remarks/terms"))]
        tagged = self._codes(slots, locate(self._numbers, tags))
        # A remark on 運転音 is counted for 音, so its document must count as mentioning 音.
        mentioned = self._codes(
            np.append(mentions.slots, said_slots), np.append(of_terms[mentions.values], said_tags)
        )
        self._tagged, self._mentioned = self._pairs(tagged), self._pairs(mentioned)
        self._only_tagged = self._pairs(tagged[locate(mentioned, tagged) < 0])

        known = said_tags >= 0
        self._phrase_keys, _, phrases = distinct(view.array("remarks/phrases")[known])
        order = np.lexsort((said_slots[known], phrases, said_tags[known]))
        said = np.stack([said_tags[known], phrases, said_slots[known]])[:, order]
        is_first = np.ones(len(order), np.bool_)  # merged terms may repeat a remark
        is_first[1:] = (said[:, 1:] != said[:, :-1]).any(axis=0)
        said_tags, self._said_phrases, self._said_slots = np.ascontiguousarray(said[:, is_first])
        self._said_offsets = np.searchsorted(said_tags, np.arange(len(self._numbers) + 1))

    def _own_tags(self, view: View) -> Ints:
        """The number of each of the user's tags. Those that the model lacks are numbered after its own."""
        own, known = view.lists("own_tags", "keys"), len(view.vocabulary)
        terms = locate(view.array("model/keys"), own.values)
        tags = np.append(view.array("tags/of_terms"), -1)[terms]
        if len(unknown := np.flatnonzero((terms < 0) & view.alive[own.slots])):
            keys, examples, places = distinct(own.values[unknown])
            numbers = len(view.tag_names) + np.arange(len(keys))
            for number, at in zip(numbers.tolist(), unknown[examples].tolist(), strict=True):
                self._own_examples[number] = int(own.slots[at]), at - int(own.offsets[own.slots[at]])
            for number, key in enumerate(term_keys(view.tag_names[known:]), known):
                numbers[keys == key] = number
            numbers[np.isin(keys, term_keys(view.settings.ban))] = -1
            tags[unknown] = numbers[places]
        return tags

    @staticmethod
    def _codes(slots: Ints, tags: Ints) -> Ints:
        codes = np.sort((slots.astype(np.int64) << 32 | tags)[tags >= 0])
        return codes[group_starts(codes)]

    @staticmethod
    def _pairs(codes: Ints) -> _Pairs:
        return _Pairs(codes >> 32, codes & 0xFFFFFFFF)

    def count(self, groups: Ints, rows: int) -> tuple[Ints, Ints, Ints]:
        """By group and tag: the documents tagged, those that mention it, and those that do either."""
        width = len(self._numbers)
        row_starts = groups.astype(np.int64) * width

        def table(pairs: _Pairs) -> Ints:
            cells = row_starts.take(pairs.slots)
            cells += pairs.tags
            return np.bincount(cells, minlength=rows * width).reshape(rows, width)

        mentioned = table(self._mentioned)
        return table(self._tagged), mentioned, mentioned + table(self._only_tagged)

    def count_tagged(self, kept: Bools) -> Ints:
        return np.bincount(self._tagged.tags[kept[self._tagged.slots]], minlength=len(self._numbers))

    def mentioning(self, number: int) -> Ints:
        """The slots that mention the tag with this number in the store."""
        slots: Ints = self._mentioned.slots[
            self._mentioned.tags == locate(self._numbers, np.array([number]))[0]
        ]
        return slots

    def name(self, view: View, tag: int) -> str:
        number = int(self._numbers[tag])
        if number < len(view.tag_names):
            return view.tag_names[number]
        slot, place = self._own_examples[number]
        return view.document(slot).document.tags[place]

    def said_of(self, view: View, tag: int, members: Bools, most: int) -> list[tuple[str, int]]:
        """The commonest phrases among these slots, each with its number of documents."""
        rows = slice(self._said_offsets[tag], self._said_offsets[tag + 1])
        phrases = self._said_phrases[rows][members[self._said_slots[rows]]]
        starts = group_starts(phrases)
        counts = np.diff(starts, append=len(phrases))
        best = np.argsort(-counts, kind="stable")[:most]
        return [(self._phrase(view, int(phrases[starts[at]])), int(counts[at])) for at in best]

    def _phrase(self, view: View, number: int) -> str:
        if number not in self._phrase_texts:
            key = int(self._phrase_keys.view(np.int64)[number])
            row = view.connection.execute("SELECT text FROM phrases WHERE key = ?", (key,)).fetchone()
            self._phrase_texts[number] = row[0]
        return self._phrase_texts[number]


def tag_index(view: View) -> TagIndex:
    return view.remember("tag index", lambda: TagIndex(view))
