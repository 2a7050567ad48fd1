"""A column's values as a few groups to compare: dates by period, and many numbers in bins."""

import re
from typing import NamedTuple

import numpy as np

from yomifuda.collection.columns import Column, column_of
from yomifuda.collection.view import View
from yomifuda.core.arrays import Bools, Ints
from yomifuda.core.results import NO_VALUE

MOST_GROUPS = 40
MOST_NUMBERS = 12
BINS = 5

_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?(?:e[-+]\d+)?")
_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d)?")


class Grouping(NamedTuple):
    column: str
    labels: list[str]
    values: list[list[str]]  # for a filter
    of_slots: Ints  # after the groups come two more numbers: for those left out, and those filtered out
    left_out: int


class _Bin(NamedTuple):
    label: str
    values: list[str]
    places: list[int]  # in the column's values


def grouping_of(view: View, kept: Bools, name: str) -> Grouping:
    column = column_of(view, name)
    if not np.array_equal(kept, view.alive):
        return _grouping(column, kept)
    return view.remember(("grouping", column.name), lambda: _grouping(column, kept))


def _grouping(column: Column, kept: Bools) -> Grouping:
    places = np.where(column.groups < 0, len(column.values), column.groups)
    counts = np.bincount(places[kept], minlength=len(column.values) + 1)
    values = {place: column.values[place] for place in np.flatnonzero(counts[:-1]).tolist()}
    blanks = [place for place, value in values.items() if not value]
    bins = []
    if column.kind == "date":
        bins = _periods({place: value for place, value in values.items() if _DATE.fullmatch(value)})
    elif column.kind == "number":
        bins = _ranges({place: value for place, value in values.items() if _NUMBER.fullmatch(value)}, counts)
    taken = {place for each in bins for place in each.places}.union(blanks)
    singles = [place for place in values if place not in taken]

    sizes = np.append([counts[each.places].sum() for each in bins], counts[singles])
    largest = np.sort(np.argsort(-sizes, kind="stable")[:MOST_GROUPS]).tolist()
    chosen = [bins[at] if at < len(bins) else _single(values, singles[at - len(bins)]) for at in largest]
    if blanks or counts[-1]:
        chosen.append(_Bin(NO_VALUE, [""], [*blanks, len(column.values)]))
    group_of = np.full(len(counts), len(chosen), np.int8)
    for number, each in enumerate(chosen):
        group_of[each.places] = number
    return Grouping(
        column.name,
        [each.label for each in chosen],
        [each.values for each in chosen],
        np.where(kept, group_of[places], np.int8(len(chosen) + 1)),
        len(sizes) - len(largest),
    )


def _single(values: dict[int, str], place: int) -> _Bin:
    return _Bin(values[place], [values[place]], [place])


def _periods(dates: dict[int, str]) -> list[_Bin]:
    """Days within one month, months within three years, and years beyond that."""
    months = [int(date[:4]) * 12 + int(date[5:7]) for date in dates.values()]
    span = max(months, default=0) - min(months, default=0)
    by_day = span == 0 and all(len(date) == 10 for date in dates.values())
    length = 10 if by_day else 7 if span < 36 else 4
    periods: dict[str, list[int]] = {}
    for place, date in dates.items():
        periods.setdefault(date[:length], []).append(place)
    return [_Bin(period, [period], places) for period, places in periods.items()]


def _ranges(numbers: dict[int, str], counts: Ints) -> list[_Bin]:
    """Bins of about equal size. A value is never split between two."""
    if len(numbers) <= MOST_NUMBERS:
        return [_single(numbers, place) for place in numbers]
    places = np.array(list(numbers))
    sizes = counts[places]
    which = (np.cumsum(sizes) - sizes / 2) * BINS // sizes.sum()
    bins = []
    for number in np.unique(which):
        members = places[which == number].tolist()
        values = [numbers[place] for place in members]
        ends = list(dict.fromkeys((values[0], values[-1])))
        bins.append(_Bin(" to ".join(ends), ["..".join(ends)], members))
    return bins
