"""A list of values for each slot of a store, kept flat."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yomifuda.core.arrays import Bools, Ints, row_of_each

_VALUES_AT_ONCE = 1 << 17


class Lists(NamedTuple):
    offsets: Ints
    values: NDArray[Any]

    def at(self, slot: int) -> NDArray[Any]:
        return self.values[self.offsets[slot] : self.offsets[slot + 1]]

    def slots(self) -> Ints:
        """Of each value."""
        return row_of_each(self.offsets)

    def spread(self, by_slot: NDArray[Any]) -> NDArray[Any]:
        """For each value, its slot's."""
        return np.repeat(by_slot, np.diff(self.offsets))

    def of_slots(self, kept: Bools) -> NDArray[Any]:
        return self.values if kept.all() else self.values[self.spread(kept)]

    def slots_at(self, places: Ints) -> Ints:
        """Of a few values."""
        return np.searchsorted(self.offsets, places, side="right") - 1

    def slots_with(self, value: int) -> Ints:
        return self.slots_at(np.flatnonzero(self.values == value))

    def renumbered(self, numbers: Ints) -> "Lists":
        return Lists(self.offsets, numbers[self.values])

    def part(self, slots: range) -> "Lists":
        offsets = self.offsets[slots.start : slots.stop + 1]
        return Lists(offsets - offsets[0], self.values[offsets[0] : offsets[-1]])

    def blocks(self) -> list[range]:
        """Runs of slots, so that work on their values stays in the CPU's cache and takes little memory."""
        slots = range(len(self.offsets) - 1)
        step = max(len(slots) * _VALUES_AT_ONCE // (len(self.values) + 1), 1)
        return [slots[first : first + step] for first in slots[::step]]
