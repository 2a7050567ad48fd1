"""One state of a store, read piece by piece as it is needed. Use it only within a transaction."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import cached_property
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from yomifuda.core.arrays import Bools, Ints, offsets_of, rows_at
from yomifuda.core.findings import Correction
from yomifuda.core.lists import Lists
from yomifuda.core.memo import Memo
from yomifuda.core.names import folded
from yomifuda.core.settings import Rule, Settings
from yomifuda.search.bm25 import Bm25
from yomifuda.store.database import Database
from yomifuda.store.documents import StoredDocument, cell_names, cells_of, document_at, document_with_id
from yomifuda.store.schema import ARRAYS
from yomifuda.store.values import (
    append_array,
    get_array,
    get_fact,
    get_postings,
    get_strings,
    has_fact,
    part_checksums,
)
from yomifuda.tagging.rules import TagNames
from yomifuda.text.listed import ListedTerms
from yomifuda.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from yomifuda.tagging.tagger import Tagger

Value = TypeVar("Value")
_MOST_REMEMBERED = 128
_EDITED_ARRAYS = ("tags/", "slots/dead", "slots/positions")  # the last tells whether the others have grown


class Snapshot:
    def __init__(self, database: Database, state: str, earlier: "Snapshot | None" = None) -> None:
        self.database, self.state = database, state
        self.is_for_readers = False
        self._arrays, self._remembered = Memo(len(ARRAYS)), Memo(_MOST_REMEMBERED)
        self.model_state: str = self.fact("model_state")
        # Most changes leave the model and the index alone, and with them what is slowest to work out.
        self._fit: str = (
            self.fact("index_state") if has_fact(self.connection, "index_state") else self.model_state
        )
        earlier = earlier if earlier and earlier._fit == self._fit else None
        self._lasting: dict[str, Memo] = earlier._lasting if earlier else {}
        self._grown: dict[str, tuple[list[int], Any]] = earlier._grown if earlier else {}

    @property
    def connection(self) -> Connection:
        return self.database.connection

    def fact(self, name: str) -> Any:
        return get_fact(self.connection, name)

    def array(self, name: str) -> NDArray[Any]:
        if name.startswith(_EDITED_ARRAYS):
            return self._arrays.get(name, lambda: get_array(self.connection, name))

        # Quoted, since these types are slow to build at each call.
        def grow(earlier: "NDArray[Any] | None", first_part: int) -> "NDArray[Any]":
            more = get_array(self.connection, name, first_part)
            return more if earlier is None else np.concatenate([earlier, more])

        return self.remember_growing(name, name, grow)

    def remember(self, key: Any, make: Callable[[], Value]) -> Value:
        """Work something out once for this state."""
        return self._remembered.get(key, make)

    def remember_among(self, name: str, most: int, key: Any, make: Callable[[], Value]) -> Value:
        """For what varies with each request, and would otherwise push the costlier things out."""
        return self.remember(name, lambda: Memo(most)).get(key, make)

    def remember_latest(self, name: str, key: object, make: Callable[[], Value]) -> Value:
        """For what follows from the slots and `key` alone, and so outlasts an edit. One value is kept."""
        return self._of_slots.setdefault(name, Memo(1)).get(key, make)

    @cached_property
    def _of_slots(self) -> dict[str, Memo]:
        """Once slots are added, all these values are let go together, before any is made again."""
        return self._lasting.setdefault("slots", Memo(1)).get(len(self.positions), dict)

    def remember_beyond_edits(self, name: str, key: object, make: Callable[[], Value]) -> Value:
        """Like `remember_latest`, for what a removal changes too."""
        return self.remember_latest(name, (len(self.array("slots/dead")), key), make)

    def remember_growing(self, name: str, source: str, grow: Callable[[Value | None, int], Value]) -> Value:
        """For what follows from the array `source`, part by part, and so outlasts an addition too.

        `grow` is given the earlier value, if it still holds, and the number of the first part that it lacks.
        """

        def latest() -> Value:
            parts, (seen, value) = part_checksums(self.connection, source), self._grown.get(name, ([], None))
            if not seen or parts[: len(seen)] != seen:
                value = grow(None, 0)
            elif parts != seen:
                value = grow(value, len(seen))
            self._grown[name] = parts, value
            return cast(Value, value)

        return self.remember_latest(name, None, latest)

    def lists(self, group: str, name: str) -> Lists:
        """Such as the `terms` of the group `mentions`. Dead slots keep theirs."""
        offsets = self.remember(("offsets", group), lambda: offsets_of(self.array(f"{group}/lengths")))
        return Lists(offsets, self.array(f"{group}/{name}"))

    @cached_property
    def for_readers(self) -> "Snapshot":
        """The same state with only the shared columns."""
        limited, shared = copy(self), self.fact("shared_columns")
        limited.headings = {name: heading for name, heading in self.headings.items() if name in shared}
        limited.is_for_readers = True
        return limited

    @cached_property
    def headings(self) -> dict[str, str]:
        return dict(self.fact("headings"))

    @property
    def column_names(self) -> list[str]:
        """Those with values short enough to filter and group by, in the order of the input."""
        stored = self.remember("column names", lambda: set(cell_names(self.connection)))
        return [name for name in self.headings if name in stored]

    def cells(self, column: str) -> tuple[Ints, list[str]]:
        """The slots that have a value in this column, and those values."""
        positions, values = cells_of(self.connection, column, len(self.slots))
        return self.slots[positions], values

    @cached_property
    def settings(self) -> Settings:
        rules = tuple(Rule(kind, tag, tuple(others)) for kind, tag, others in self.fact("rules"))
        return Settings(**self.fact("settings"), rules=rules)

    @cached_property
    def listed_terms(self) -> ListedTerms:
        return ListedTerms(self.settings.technical_terms)

    @cached_property
    def whole_terms(self) -> ListedTerms:
        """All that the analysis keeps whole."""
        return ListedTerms(self.settings.whole_terms)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        def read() -> Vocabulary:
            return Vocabulary(self.array("model/keys"), get_strings(self.connection, "model/spellings"))

        return self.remember_latest("vocabulary", None, read)

    @property
    def tagger(self) -> "Tagger":
        tagger = self._lasting.setdefault("tagger", Memo(1)).get(self.model_state, self._load_tagger)
        return tagger if self.alive.all() else replace(tagger, in_use=self.terms_in_use)

    @cached_property
    def terms_in_use(self) -> Bools:
        """By term: whether a document that is still there mentions it, or was given it by the user."""
        is_given = np.isin(self.tag_names.tags[: len(self.vocabulary)], self.own_tags.of_slots(self.alive))
        return is_given | self.mentioned_terms

    @property
    def mentioned_terms(self) -> Bools:
        """By term: whether a document that is still there mentions it."""

        def find() -> Bools:
            found = np.zeros(len(self.array("model/keys")), np.bool_)
            found[self.lists("mentions", "terms").of_slots(self.alive)] = True
            return found

        return self.remember_beyond_edits("mentioned terms", None, find)

    def _load_tagger(self) -> "Tagger":
        # These bring in Numba, which searching does without.
        from yomifuda.tagging.method import TermModel
        from yomifuda.tagging.selection import Selector
        from yomifuda.tagging.tagger import METHODS, Tagger

        def part(name: str) -> Any:
            return (get_array if name in ARRAYS else get_fact)(self.connection, name)

        model = TermModel(
            self.vocabulary,
            document_frequency=part("model/document_frequency"),
            is_topical=part("model/topical"),
            topic_counts=part("model/term_topic_counts"),
            **part("model"),
        )
        parts = {name: part(f"ranker/{name}") for name in part("ranker")}
        ranker = METHODS[self.settings.method].restore(model, parts)
        return Tagger(self.settings, model, ranker, Selector(self.vocabulary, self.settings))

    @cached_property
    def tag_names(self) -> TagNames:
        """Of the model's terms and the user's own tags alike."""
        corrected = [name for correction in self.corrections.values() for name in correction.tags]
        further = (*self._own_names, *corrected)
        return self.remember_latest(
            "tag names",
            (self.model_state, further),
            lambda: TagNames(self.vocabulary, self.settings.rules, further),
        )

    @cached_property
    def _own_names(self) -> list[str]:
        return get_strings(self.connection, "own_tags/names")

    @cached_property
    def tags(self) -> Lists:
        """Those that yomifuda gave, once corrected, as numbers of `tag_names`."""
        return self._corrected(self.lists("tags", "terms").renumbered(self.tag_names.tags), adds=True)

    @cached_property
    def own_tags(self) -> Lists:
        """Likewise. A banned one is -1."""
        own = self.lists("own_tags", "numbers").renumbered(self.tag_names.find(self._own_names))
        return self._corrected(own, adds=False)

    def _corrected(self, tags: Lists, adds: bool) -> Lists:
        changes = [(slot, *change) for slot, each in self.corrections.items() for change in each.tags.items()]
        if not changes:
            return tags
        slots, names, is_added = zip(*changes, strict=True)
        changed, numbers = np.array(slots, np.int64), self.tag_names.find(names)
        places = rows_at(tags.offsets, np.unique(changed))[1]
        leaving = places[np.isin(tags.slots_at(places) << 32 | tags.values[places], changed << 32 | numbers)]
        joining = np.flatnonzero(np.array(is_added) & (numbers >= 0) & adds)
        joining = joining[np.argsort(changed[joining], kind="stable")]
        lengths = np.diff(tags.offsets)
        np.subtract.at(lengths, tags.slots_at(leaving), 1)
        values = np.insert(
            np.delete(tags.values, leaving), offsets_of(lengths)[changed[joining] + 1], numbers[joining]
        )
        np.add.at(lengths, changed[joining], 1)
        return Lists(offsets_of(lengths), values)

    @cached_property
    def corrections(self) -> dict[int, Correction]:
        """By slot."""
        return {
            int(self.slots[stored.position]): Correction(*correction)
            for id_, correction in self.fact("corrections").items()
            if (stored := document_with_id(self.connection, id_))
        }

    @cached_property
    def codebook(self) -> dict[str, tuple[str, ...]]:
        """Each theme's words."""
        return {name: tuple(words) for name, words in self.fact("themes")}

    def afresh(self) -> "Snapshot":
        """Within a write: the state with the changes made so far."""
        return Snapshot(self.database, self.state, self)

    def with_codebook(self, codebook: dict[str, tuple[str, ...]]) -> "Snapshot":
        """The same state with other themes."""
        other = copy(self)
        other.codebook = codebook
        return other

    def named(self, tags: Ints) -> list[str]:
        return [self.tag_names.names[tag] for tag in dict.fromkeys(tags.tolist()) if tag >= 0]

    @cached_property
    def topic_labels(self) -> list[str]:
        """From topic 0, and all different. The last is empty, for topic -1."""
        given, automatic = self.fact("labels"), [topic["label"] for topic in self.fact("topics")]
        taken = set(map(folded, given))
        return [
            own or (f"{label} ({number})" if folded(label) in taken else label)
            for number, (own, label) in enumerate(zip(given, automatic, strict=True), 1)
        ] + [""]

    @property
    def positions(self) -> Ints:
        return self.array("slots/positions")

    @property
    def topics(self) -> Ints:
        return self.array("slots/topics")

    @cached_property
    def alive(self) -> Bools:
        alive = np.ones(len(self.positions), np.bool_)
        alive[self.array("slots/dead")] = False
        return alive

    @cached_property
    def slots(self) -> Ints:
        """By position: the live slot, or -1."""
        slots = np.full(self.positions.max(initial=-1) + 1, -1, np.int32)
        slots[self.positions[self.alive]] = np.flatnonzero(self.alive)
        return slots

    @cached_property
    def bm25(self) -> Bm25:
        def index() -> Bm25:
            lengths, database = self.array("slots/lengths"), self.database
            return Bm25(lambda key: get_postings(database.connection, key, len(lengths)), lengths, self.alive)

        return self.remember_beyond_edits("bm25", None, index)

    def mark_dead(self, positions: list[int]) -> None:
        """For the states after this one."""
        append_array(self.connection, "slots/dead", self.slots[positions])

    def document(self, slot: int) -> StoredDocument:
        return document_at(self.connection, int(self.positions[slot]))

    def tags_at(self, slot: int) -> list[str]:
        return self.named(self.tags.at(slot))
