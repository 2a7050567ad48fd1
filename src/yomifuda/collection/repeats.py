"""Which incoming rows a collection already holds, however they were saved, sorted or numbered since.

A row with a stored id and the same content is known. Without that, the same content proves little, as many
people write "none". So rare content shows whether the input repeats stored rows, and the rest follow suit.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from yomifuda.analytics.likeness import Aspect, aspects_of, loosely
from yomifuda.collection.query import reading_of
from yomifuda.files.rows import JsonRow, cell_text
from yomifuda.store.documents import StoredDocument, documents_at
from yomifuda.store.snapshot import Snapshot

# Sizes. Two people seldom write the same long text, and never the same very long one.
_LONG, _VERY_LONG = 40, 150
_MANY = 5
_ADDED_TO_ID = re.compile(r"(^[0-9a-f]{16}|#\d+|~[0-9a-f]{8})$")
_ID_PADDING = re.compile(r"^'|^0+(?=\d+$)|(?<=\d)\.0$")  # Excel makes 7 of 007, and pandas 7.0

Shape = tuple[int, ...]  # the aspects that a stored row has
Key = tuple["Text", Shape, tuple[str | None, ...]]  # its text, and its values of those


class Text(NamedTuple):
    """Stands for a text and its saved-again forms, so that neither side's texts need be held."""

    fingerprint: int
    digest: int  # for this process only
    size: int  # in bytes of UTF-8


class Content(NamedTuple):
    id: str  # as given; it may be empty
    text: Text
    cells: Mapping[str, str]


def text_mark(text: str) -> Text:
    data = loosely(text).encode("utf-8", "surrogatepass")
    return Text(zlib.crc32(data), hash(data), len(data))


def fingerprint(text: str) -> int:
    """Stores keep it, so it must not change."""
    return text_mark(text).fingerprint


def _content(stored: StoredDocument, columns: Sequence[str]) -> Content:
    fields, id_ = JsonRow(stored.id, stored.row).fields(), stored.id
    while id_ and _ADDED_TO_ID.search(id_) and id_ not in map(cell_text, fields.values()):
        id_ = _ADDED_TO_ID.sub("", id_)
    cells = {name: cell_text(fields[name]) for name in columns if name in fields}
    return Content(_ID_PADDING.sub("", id_), text_mark(stored.document.text), cells)


class Twins:
    """Pairs incoming rows, by place, with stored rows of the same content, by position. None pairs twice."""

    def __init__(self, snapshot: Snapshot, rows: Sequence[Content], columns: Sequence[str]) -> None:
        """Only `columns` are compared, and of those only the ones that the stored row has."""
        self.pairs: dict[int, int] = {}
        self._row_count, self._stored_count = len(rows), int(snapshot.alive.sum())
        self._long_count = sum(row.text.size >= _LONG for row in rows)
        self._ranks = np.cumsum(snapshot.slots >= 0)  # by position, not counting removed rows
        prints, known = [row.text.fingerprint for row in rows], snapshot.array("slots/fingerprints")
        slots = np.flatnonzero(np.isin(known, np.array(prints, np.uint32)) & snapshot.alive)
        stored = documents_at(snapshot.connection, snapshot.positions[slots])
        self._stored = {each.position: _content(each, columns) for each in stored}
        self._rows = {
            at: Content(_ID_PADDING.sub("", rows[at].id), *rows[at][1:])
            for at in np.flatnonzero(np.isin(prints, known[slots])).tolist()
        }
        uses = Counter(old.text for old in self._stored.values())
        self._only_one = {old.text: position for position, old in self._stored.items() if uses[old.text] == 1}
        self._aspects: list[Aspect] = []
        for name in columns:
            before = {old.cells[name] for old in self._stored.values() if name in old.cells}
            now = {row.cells.get(name, "") for row in self._rows.values()}
            self._aspects += aspects_of(name, before, now, reading_of(snapshot, name))
        self.keep_only(())

    def is_distinctive(self, place: int) -> bool:
        """Whether the row's text is long, and stored just once."""
        return self._rows[place].text in self._only_one and self._rows[place].text.size >= _LONG

    def keep_only(self, places: Iterable[int]) -> None:
        """Undo the other pairs."""
        self.pairs = {place: self.pairs[place] for place in places}
        self._taken = set(self.pairs.values())
        self._shapes: dict[Text, set[Shape]] = defaultdict(set)  # by text
        self._free: dict[tuple[str | None, Key], list[int]] = defaultdict(list)  # by id, and under None
        for position in sorted(self._stored.keys() - self._taken, reverse=True):
            old = self._stored[position]
            key = self._stored_key(old)
            self._shapes[old.text].add(key[1])
            self._free[old.id, key].append(position)
            self._free[None, key].append(position)

    def pair_by_id(self) -> None:
        for place, row in self._rows.items():
            if row.id:
                self._pair(place, row.id)

    def pair_by_content(self, trusts_ids: bool) -> set[int]:
        """Returns the places of the pairs that may just as well be new answers."""
        sure = set(self.pairs)
        self._pair_the_rest(trusts_ids)
        found = sorted(self.pairs.keys() - sure)
        rare = [place for place in found if self._rows[place].text in self._only_one]
        long = list(filter(self.is_distinctive, rare))
        dated = {place for place in found if self._has(place, "day")}
        # All of the input is stored, or nearly all that is stored is in the input.
        is_whole = len(self.pairs) == self._row_count or len(self.pairs) >= 0.9 * self._stored_count

        sure.update(place for place in found if self._has(place, "time"))
        if is_whole or len(long) >= max(2, 0.2 * self._long_count):
            sure.update(long)
        sure.update(place for place in long if place in dated or self._rows[place].text.size >= _VERY_LONG)
        for run in zip(rare, rare[1:], rare[2:], strict=False):
            if self._in_step(run):
                sure.update(run)
        if is_whole:
            varies = len({self._rows[place].text for place in found}) > 1
            is_copy = sure or len(rare) >= _MANY or (varies and self._is_stretch(found))
            return set() if is_copy else set(found)
        if sure:
            return self._settle_overlap(sure, dated, trusts_ids) if sure != self.pairs.keys() else set()
        if len(long) > 0.05 * self._long_count or {0, self._row_count - 1}.intersection(long):
            dated.update(long)
        self.keep_only(dated)  # the others are stock answers among new ones
        return dated

    def _settle_overlap(self, sure: set[int], dated: set[int], trusts_ids: bool) -> set[int]:
        """Part of the input repeats part of the collection. If that is one stretch, the rest is new."""
        self.keep_only(sure | dated)
        anchors, at_rank = sorted(sure), {int(self._ranks[position]): position for position in self._stored}
        direction = 1 if self.pairs[anchors[0]] <= self.pairs[anchors[-1]] else -1
        for anchor, step in product(anchors, (1, -1)):
            place = anchor
            while place + step in self._rows and place + step not in self.pairs:
                position = at_rank.get(int(self._ranks[self.pairs[place]]) + step * direction)
                place += step
                if position is None or position in self._taken or not self._are_twins(place, position):
                    break
                self._take(place, position)
        known = set(self.pairs)
        if not self._is_stretch(sorted(known)):
            self._pair_the_rest(trusts_ids)
        return self.pairs.keys() - known

    def edited(self) -> dict[int, int]:
        """Unpaired rows that are probably stored ones with other cells, though no id says so."""
        alike = {
            place: position
            for place, row in self._rows.items()
            if place not in self.pairs and row.text.size >= _LONG
            if (position := self._only_one.get(row.text)) is not None and position not in self._taken
            if not (row.id and self._stored[position].id)
        }
        same_day = {place: position for place, position in alike.items() if self._same_day(place, position)}
        most = min(self._long_count, self._stored_count) / 2
        if len(alike) >= max(_MANY, most):
            return alike
        if len(self.pairs) >= self._stored_count / 2 or len(same_day) >= max(2, most):
            return same_day
        return {place: position for place, position in same_day.items() if self._has(place, "day")}

    def _stored_key(self, old: Content) -> Key:
        values = [aspect.of_stored(old.cells) for aspect in self._aspects]
        shape = tuple(at for at, value in enumerate(values) if value is not None)
        return old.text, shape, tuple(values[at] for at in shape)

    def _key(self, place: int, shape: Shape) -> Key:
        row, aspects = self._rows[place], map(self._aspects.__getitem__, shape)
        return row.text, shape, tuple(each.of_incoming(row.cells) for each in aspects)

    def _are_twins(self, place: int, position: int) -> bool:
        key = self._stored_key(self._stored[position])
        return key == self._key(place, key[1])

    def _pair(self, place: int, id_: str | None) -> None:
        """With a free twin that has this id, or any id if it is None."""
        for shape in sorted(self._shapes.get(self._rows[place].text, ()), key=len, reverse=True):
            free = self._free.get((id_, self._key(place, shape)))
            while free:
                if (position := free.pop()) not in self._taken:
                    self._take(place, position)
                    return

    def _take(self, place: int, position: int) -> None:
        self.pairs[place] = position
        self._taken.add(position)

    def _pair_the_rest(self, trusts_ids: bool) -> None:
        for place, row in self._rows.items():
            if place not in self.pairs:
                self._pair(place, "" if row.id and trusts_ids else None)

    def _has(self, place: int, kind: str) -> bool:
        """Whether the row has a day or a time that stored rows have too."""
        cells = self._rows[place].cells
        return any(each.kind == kind and each.of_incoming(cells) for each in self._aspects)

    def _same_day(self, place: int, position: int) -> bool:
        row, old = self._rows[place].cells, self._stored[position].cells
        return all(
            each.of_stored(old) in (None, each.of_incoming(row))
            for each in self._aspects
            if each.kind != "value"
        )

    def _in_step(self, places: Sequence[int]) -> bool:
        """As far apart as their twins, in the same order or its reverse."""
        ranks = [int(self._ranks[self.pairs[place]]) for place in places]
        return any(
            len({place - sign * rank for place, rank in zip(places, ranks, strict=True)}) == 1
            for sign in (1, -1)
        )

    def _is_stretch(self, places: Sequence[int]) -> bool:
        return places[-1] - places[0] == len(places) - 1 and self._in_step(places)
