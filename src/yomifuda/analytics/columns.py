"""A column's values: their type and order, the documents that a filter keeps, and groups to compare."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints
from yomifuda.core.errors import OptionError
from yomifuda.core.names import folded
from yomifuda.core.results import NO_VALUE, Period
from yomifuda.core.settings import require_choice
from yomifuda.messages import Message

_NUMBER = re.compile(r"[-+]?(?:0|[1-9]\d{0,14})(?:\.\d+)?")
_DATE = re.compile(
    r"(\d{4})\s*[-/.年]\s*(1[0-2]|0?[1-9])"
    r"(?:\s*月|\s*[-/.月]\s*(3[01]|[12]\d|0?[1-9])\s*日?(?:[\sT(].*)?)?"
)
_STANDARD_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d)?")
MOST_GROUPS, MOST_NUMBERS, BINS = 40, 12, 5


class Column(NamedTuple):
    name: str
    kind: Literal["number", "date", "text"]
    values: list[str]  # in their natural order; dates as 2026-01-31
    groups: Ints  # by slot: the place of its value, or -1
    numbers: Floats  # of the values, if they are numbers, and then NaN


def standard(value: str, kind: str) -> str:
    """One spelling for 5 and 5.0, and for 2026/1/5 and 2026年1月5日."""
    plain = unicodedata.normalize("NFKC", value).strip()
    if kind == "number" and _NUMBER.fullmatch(plain):
        return f"{Decimal(plain).normalize() + 0:f}"  # adding 0 turns -0 into 0
    if kind == "date" and (found := _DATE.fullmatch(plain)):
        return "-".join(part.zfill(2) for part in found.groups() if part)
    return plain.removesuffix("年") if kind == "date" and plain[:-1].isdecimal() else plain


def _kind(values: list[str]) -> Literal["number", "date", "text"]:
    def mostly(pattern: re.Pattern[str]) -> bool:
        return sum(pattern.fullmatch(folded(value).upper()) is not None for value in values) > 0.7 * len(
            values
        )

    return "number" if mostly(_NUMBER) else "date" if mostly(_DATE) else "text"


def _natural_order(value: str) -> tuple[float, list[str]]:
    """Numbers by size; then text, with 2 before 10 there too."""
    digits_padded = [
        part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", value.casefold())
    ]
    return float(value) if _NUMBER.fullmatch(value) else float("inf"), digits_padded


def typed_column(name: str, slots: Ints, cells: list[str], slot_count: int) -> Column:
    """From the slots that have a value, and those values."""
    written = list(dict.fromkeys(cells))
    kind = _kind(written[:1000])
    shown: dict[str, str] = {}  # spellings that differ in case alone share the first one's
    for value in written:
        shown.setdefault(standard(value, kind).casefold(), standard(value, kind))
    values = sorted(shown.values(), key=_natural_order)
    places = {value.casefold(): place for place, value in enumerate(values)}
    group_of = {value: places[standard(value, kind).casefold()] for value in written}
    groups = np.full(slot_count, -1, np.int32)
    groups[slots] = [group_of[cell] for cell in cells]
    numbers = np.array([*map(_number, values), np.nan] if kind == "number" else [])
    return Column(name, kind, values, groups, numbers)


def with_value(column: Column, wanted: Any) -> Bools:
    """By slot. `wanted` is a value or a range, or several of which any will do."""
    choices = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
    values = {standard("" if choice is None else str(choice), column.kind).casefold() for choice in choices}
    # A year or a month holds its days.
    periods = tuple(f"{value}-" for value in values if value and column.kind == "date")
    is_wanted = [value.casefold() in values or value.startswith(periods) for value in column.values]
    found = np.array([*is_wanted, "" in values])
    for low, dots, high in (value.partition("..") for value in values):
        if dots and column.kind == "number":
            found |= (_number(low) <= column.numbers) & (column.numbers <= _number(high))
    return found[column.groups]


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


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


def grouped(column: Column, kept: Bools, period: Period | None = None) -> Grouping:
    """A few groups to compare: dates by period, and many numbers in bins."""
    if period is not None:
        require_choice("period", period, get_args(Period))
        if column.kind != "date":
            raise OptionError("columns.period_without_dates", column=column.name)
    places = np.where(column.groups < 0, len(column.values), column.groups)
    counts = np.bincount(places[kept], minlength=len(column.values) + 1)
    values = {place: column.values[place] for place in np.flatnonzero(counts[:-1]).tolist()}
    blanks = [place for place, value in values.items() if not value]
    bins = []
    if column.kind == "date":
        bins = _periods(
            {place: value for place, value in values.items() if _STANDARD_DATE.fullmatch(value)}, period
        )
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


def _periods(dates: dict[int, str], period: Period | None) -> list[_Bin]:
    """Days within one month, months within three years, and years beyond that."""
    months = [int(day[:4]) * 12 + int(day[5:7]) for day in dates.values()]
    span = max(months, default=0) - min(months, default=0)
    by_day = span == 0 and all(len(day) == 10 for day in dates.values())
    period = period or ("day" if by_day else "month" if span < 36 else "year")
    periods: dict[str, list[int]] = {}
    for place, day in dates.items():
        label = day[: {"month": 7, "year": 4}.get(period, 10)]
        if period == "quarter":
            label = f"{day[:4]}-Q{(int(day[5:7]) + 2) // 3}"
        elif period == "week":
            label = date.fromisoformat(f"{day}-01"[:10]).strftime("%G-W%V")
        periods.setdefault(label, []).append(place)
    return [
        _Bin(label, [dates[at] for at in places] if period in ("week", "quarter") else [label], places)
        for label, places in periods.items()
    ]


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
        label = Message("collection.range", low=ends[0], high=ends[1]) if ends[1:] else ends[0]
        bins.append(_Bin(label, ["..".join(ends)], members))
    return bins
