"""One state of a store, read piece by piece as it is needed. Use it only within a transaction.

Arrays are by slot. Each document that is added takes a new slot, and the slot of one that was replaced or
removed is dead until the next refit.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable
from functools import cached_property
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from yomifuda.core.arrays import Bools, Ints, offsets_of, row_of_each
from yomifuda.core.settings import Settings
from yomifuda.search.bm25 import Bm25
from yomifuda.store.database import Database
from yomifuda.store.documents import StoredDocument, document_at
from yomifuda.store.postings import get_postings
from yomifuda.store.values import append_array, get_array, get_fact, get_strings
from yomifuda.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from yomifuda.tagging.tagger import Tagger

Value = TypeVar("Value")
_MOST_REMEMBERED = 128


class Lists(NamedTuple):
    """A list of values for each slot."""

    offsets: Ints
    values: NDArray[Any]
    slots: Ints  # of each value

    def at(self, slot: int) -> NDArray[Any]:
        return self.values[self.offsets[slot] : self.offsets[slot + 1]]


class View:
    def __init__(self, database: Database, state: str, earlier: "View | None" = None) -> None:
        self._database, self.state = database, state
        self._arrays: dict[str, NDArray[Any]] = {}
        self._remembered: OrderedDict[Any, Any] = OrderedDict()
        self._lock = threading.Lock()
        self.model_state: str = self.fact("model_state")
        # The model is the slowest part to load, and most changes leave it alone.
        self.of_model: dict[Any, Any] = (
            earlier.of_model if earlier and earlier.model_state == self.model_state else {}
        )

    @property
    def connection(self) -> Connection:
        return self._database.connection

    def fact(self, name: str) -> Any:
        return get_fact(self.connection, name)

    def array(self, name: str) -> NDArray[Any]:
        if name not in self._arrays:
            self._arrays[name] = get_array(self.connection, name)
        return self._arrays[name]

    def remember(self, key: Any, make: Callable[[], Value]) -> Value:
        """Work something out once for this state."""
        with self._lock:
            if key in self._remembered:
                self._remembered.move_to_end(key)
                return cast(Value, self._remembered[key])
        value = make()
        with self._lock:
            self._remembered[key] = value
            if len(self._remembered) > _MOST_REMEMBERED:
                self._remembered.popitem(last=False)
        return value

    def lists(self, group: str, name: str) -> Lists:
        """Such as the `terms` of the group `mentions`. Dead slots keep theirs."""

        def layout() -> tuple[Ints, Ints]:
            offsets = offsets_of(self.array(f"{group}/lengths"))
            return offsets, row_of_each(offsets)

        offsets, slots = self.remember(("lists", group), layout)
        return Lists(offsets, self.array(f"{group}/{name}"), slots)

    @cached_property
    def settings(self) -> Settings:
        return Settings(**self.fact("settings"))

    @property
    def tagger(self) -> "Tagger":
        from yomifuda.store.tagger import get_tagger  # brings in Numba, which searching does without

        if "tagger" not in self.of_model:
            self.of_model["tagger"] = get_tagger(self.connection, self.settings)
        tagger: Tagger = self.of_model["tagger"]
        return tagger

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.array("model/keys"), get_strings(self.connection, "model/spellings"))

    @cached_property
    def tag_names(self) -> list[str]:
        """By tag. A term's number is also that of its tag, unless it was merged or banned."""
        names = list(self.vocabulary.spellings)
        for number, name in self.fact("merged_names"):
            names[number : number + 1] = [name]
        return names

    @cached_property
    def topic_labels(self) -> list[str]:
        """From topic 0. The last is empty, for topic -1."""
        return [topic["given_label"] or topic["label"] for topic in self.fact("topics")] + [""]

    @property
    def positions(self) -> Ints:
        return self.array("slots/positions")

    @property
    def topics(self) -> Ints:
        return self.array("slots/topics")

    @property
    def tags(self) -> Lists:
        return self.lists("tags", "numbers")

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
        lengths, database = self.array("slots/lengths"), self._database
        return Bm25(lambda key: get_postings(database.connection, key, len(lengths)), lengths, self.alive)

    def mark_dead(self, positions: list[int]) -> None:
        """For the states after this one."""
        append_array(self.connection, "slots/dead", self.slots[positions])

    def document(self, slot: int) -> StoredDocument:
        return document_at(self.connection, int(self.positions[slot]))

    def tags_at(self, slot: int) -> list[str]:
        return [self.tag_names[tag] for tag in self.tags.at(slot).tolist()]
