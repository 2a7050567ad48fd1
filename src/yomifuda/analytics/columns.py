"""A column's values in order, the documents that a filter keeps, and groups to compare."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from yomifuda.analytics.column_types import CODE_HEADING, NO_ANSWER, column_type
from yomifuda.analytics.dates import ORDERS, Days, period_of, wanted_days
from yomifuda.analytics.numbers import number_label, read_number
from yomifuda.analytics.scales import MOST_LABELS, natural_key, ranks_of
from yomifuda.core.arrays import Bools, Floats, Ints
from yomifuda.core.errors import OptionError
from yomifuda.core.names import folded
from yomifuda.core.results import NO_VALUE, Obstacle, Period, Reading
from yomifuda.core.settings import require_choice
from yomifuda.messages import Message

MOST_GROUPS, MOST_PERIODS, MOST_NUMBERS, BINS = 40, 400, 12, 5
MOST_CHOICES = 500  # labels to filter by
_COMPARISONS = "<>≦≧≤≥"
Kind = Literal["number", "date", "ordered", "text"]


class Column(NamedTuple):
    name: str
    kind: Kind
    values: list[str]  # in order, and then those outside it, such as N/A; dates as 2026-01-31
    groups: Ints  # by slot: the place of its value, or -1
    spans: Floats  # of each value in order: its least and greatest number, or day; NaN for a label with none
    date_order: int = 0  # a place in ORDERS
    doubt: Message | None = None  # why its dates cannot be read


def typed_column(
    name: str, slots: Ints, cells: list[str], slot_count: int, reading: Reading = "auto"
) -> Column:
    """From the slots that have a value, and those values."""
    written = Counter(cells)
    found = column_type(name, written, reading)
    kind: Kind = "text"
    labels: dict[str, str] = {}  # by cell
    spans: dict[str, tuple[float, float]] = {}  # by label, in order
    doubt = None
    if found.orders[1:]:
        example = found.ambiguous_cell()
        orders = [ORDERS[order] for order in found.orders]
        kind, doubt = "date", Message("columns.ambiguous", column=name, example=example, orders=orders)
    elif found.dates:
        days = {cell: day for cell, each in found.dates.items() if (day := each.readings[found.orders[0]])}
        kind, labels = "date", {cell: day.label for cell, day in days.items()}
        spans = {day.label: _span(day) for day in sorted(set(days.values()))}
    elif found.numbers:
        names = {value: number_label(value) for value in sorted({n.value for n in found.numbers.values()})}
        kind, labels = "number", {cell: names[number.value] for cell, number in found.numbers.items()}
        spans = {label: (value, value) for value, label in names.items()}

    others: dict[str, str] = {}  # spellings that differ in case or width alone share the first one's
    for cell in written:
        if cell not in labels:
            label = unicodedata.normalize("NFKC", cell).strip()
            labels[cell] = others.setdefault(label.casefold(), label)
    if kind == "text" and len(others) <= MOST_LABELS and not CODE_HEADING.search(folded(name)):
        spans = _ordered(others)
        kind = "ordered" if spans else "text"
    values = list(dict.fromkeys([*spans, *(others[key] for key in sorted(others, key=natural_key))]))
    places = {value: place for place, value in enumerate(values)}
    groups = np.full(slot_count, -1, np.int32)
    place_of = {cell: places[labels[cell]] for cell in written}
    groups[slots] = np.fromiter(map(place_of.__getitem__, cells), np.int32, len(cells))
    ends = np.array(list(spans.values()), np.float64).reshape(-1, 2)
    return Column(name, kind, values, groups, ends, found.orders[0] if found.orders else 0, doubt)


def _span(days: Days) -> tuple[float, float]:
    return days.first.toordinal(), days.last.toordinal()


def _ordered(labels: dict[str, str]) -> dict[str, tuple[float, float]]:
    answers = [key for key in labels if not NO_ANSWER.fullmatch(key)]
    ranks, are_numbered = ranks_of(answers) or ([], False)
    ranked = sorted(
        (rank, natural_key(key), key) for rank, key in zip(ranks, answers, strict=False) if rank is not None
    )
    return {labels[key]: (rank, rank) if are_numbered else (np.nan, np.nan) for rank, _, key in ranked}


def with_value(column: Column, wanted: Any) -> Bools:
    """By slot. `wanted` is a value or a range, or several of which any will do."""
    choices = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
    in_order = len(column.spans)
    first = 0 if column.kind == "ordered" else in_order  # numbers and dates are found by size
    places = {label.casefold(): place for place, label in enumerate(column.values[first:], first)}
    found = np.zeros(len(column.values) + 1, np.bool_)
    for text in {folded("" if choice is None else choice) for choice in choices}:
        if not text or text in places:
            found[places.get(text, -1)] = True
        elif column.doubt:
            raise OptionError(column.doubt)
        elif column.kind in ("number", "date") or (column.kind == "ordered" and text[0] not in _COMPARISONS):
            found[:in_order] |= _within(column, text, places)
        elif text[0] in _COMPARISONS:
            raise OptionError("columns.comparison", given=text)
        elif re.search(r"(?<!\.)\.\.(?!\.)", text):
            raise OptionError("columns.range_of_text", column=column.name, given=text)
    return found[column.groups]


def _within(column: Column, text: str, places: dict[str, int]) -> Bools:
    """For each value in order: whether it lies in this range, which may be open or a single value."""
    ends = [end.strip() for end in re.split(r"\.\." if ".." in text else "[~〜]", text)]
    spans, bounds = column.spans, [_bounds(column, end) for end in ends]
    if column.kind == "ordered" and all(places.get(end, len(spans)) < len(spans) for end in ends if end):
        spans = np.arange(len(spans), dtype=np.float64).repeat(2).reshape(-1, 2)
        bounds = [(places[end], places[end]) if end else (-np.inf, np.inf) for end in ends]
    low, high = bounds[0], bounds[-1]
    if column.kind == "ordered" and len(ends) == 1 and (low is None or np.isnan(spans).all()):
        return np.zeros(len(spans), np.bool_)  # a label that nobody chose
    if low is None or high is None or len(ends) > 2 or not any(ends) or np.isnan(spans).all():
        examples = column.values[: len(spans)]
        raise OptionError(
            f"columns.bad_{column.kind}", column=column.name, given=text, first=examples[0], last=examples[-1]
        )
    if low[0] > high[1]:
        raise OptionError("columns.backward_range", given=text)
    is_within: Bools = (low[0] <= spans[:, 0]) & (spans[:, 1] <= high[1])
    if (
        column.kind == "date"
        and not is_within.any()
        and ((spans[:, 0] <= high[1]) & (low[0] <= spans[:, 1])).any()
    ):
        raise OptionError("columns.only_months", column=column.name)
    return is_within


def _bounds(column: Column, text: str) -> tuple[float, float] | None:
    if not text:
        return -np.inf, np.inf
    if column.kind == "date":
        days = wanted_days(text, column.date_order)
        return days and _span(days)
    number = read_number(re.sub(r"^0+(?=\d)", "", text))
    return number and (number.value, number.value)


def obstacle(column: Column, kept: Bools) -> Obstacle | None:
    """Why it does not sort documents into groups, unlike a column of ratings, shops or dates."""
    places = column.groups[kept & (column.groups >= 0)]
    counts = np.bincount(places)
    different = np.count_nonzero(counts)
    if column.doubt:
        return "ambiguous"
    if different < 2:
        return "constant"
    if column.kind == "number":
        numbers = column.spans[places[places < len(column.spans)], 0]
        return "serial" if different > MOST_NUMBERS and _are_serial(numbers) else None
    if column.kind == "date":
        return None
    if 2 * np.count_nonzero(counts == 1) > len(places):
        return "unique"
    return "many" if different > MOST_CHOICES else None


def _are_serial(numbers: Floats) -> bool:
    """Row numbers count up or down, perhaps afresh in each file. Once shuffled, they still leave few gaps."""
    if 3 * np.count_nonzero(np.abs(np.diff(numbers)) == 1) > 2 * len(numbers):
        return True
    is_dense = len(np.unique(numbers)) == len(numbers) > np.ptp(numbers) / 2
    return bool(is_dense and (numbers % 1 == 0).all())


class Grouping(NamedTuple):
    column: str
    labels: list[str]  # a period may have no documents
    values: list[list[str]]  # for a filter
    of_slots: Ints  # after the groups come two more numbers: for those left out, and those filtered out
    left_out: int
    ordered: int  # so many of the first groups follow one another, as periods and ratings do


class _Bin(NamedTuple):
    label: str
    values: list[str]
    places: list[int]  # in the column's values


def grouped(column: Column, kept: Bools, period: Period | None = None, most: int = MOST_GROUPS) -> Grouping:
    """A few groups to compare: dates by period, many numbers in bins, and the `most` commonest labels."""
    if column.doubt:
        raise OptionError(column.doubt)
    if period is not None:
        require_choice("period", period, get_args(Period))
        if column.kind != "date":
            raise OptionError("columns.period_without_dates", column=column.name)
    places = np.where(column.groups < 0, len(column.values), column.groups)
    counts = np.bincount(places[kept], minlength=len(column.values) + 1)
    values = {place: column.values[place] for place in np.flatnonzero(counts[:-1]).tolist()}
    in_order = {place: value for place, value in values.items() if place < len(column.spans)}
    bins = []
    if in_order and column.kind == "date":
        bins = _periods(column, list(in_order), period)
    elif column.kind == "number":
        bins = _ranges(in_order, counts)
    taken = {place for each in bins for place in each.places}
    singles = np.array([place for place in values if place not in taken], np.int64)
    largest = np.sort(singles[np.argsort(-counts[singles], kind="stable")[:most]])
    bins += [_single(values, place) for place in largest.tolist()]
    if counts[-1]:
        bins.append(_Bin(NO_VALUE, [""], [len(column.values)]))
    group_of = np.full(len(counts), len(bins), np.int16)
    for number, each in enumerate(bins):
        group_of[each.places] = number
    return Grouping(
        column.name,
        [each.label for each in bins],
        [each.values for each in bins],
        np.where(kept, group_of[places], np.int16(len(bins) + 1)),
        len(singles) - len(largest),
        sum(all(place < len(column.spans) for place in each.places) for each in bins),
    )


def _single(values: dict[int, str], place: int) -> _Bin:
    return _Bin(values[place], [values[place]], [place])


def _periods(column: Column, places: list[int], period: Period | None) -> list[_Bin]:
    """From the first to the last. Unasked: days within a month, months within three years, or else years."""
    firsts, lasts = column.spans[places].T
    day, last = date.fromordinal(int(firsts.min())), date.fromordinal(int(lasts.max()))
    months, has_days = (last.year - day.year) * 12 + last.month - day.month, (firsts == lasts).all()
    if period in ("day", "week") and not has_days:
        raise OptionError("columns.only_months", column=column.name)
    period = period or ("day" if months == 0 and has_days else "month" if months < 36 else "year")
    bins: list[_Bin] = []
    while day <= last:
        if len(bins) == MOST_PERIODS:
            raise OptionError("columns.many_periods", column=column.name, most=MOST_PERIODS)
        days = period_of(day, period)
        start, end = np.searchsorted(firsts, np.add(_span(days), (0, 1)))
        bins.append(_Bin(days.label, [days.label], places[start:end]))
        day = days.last + timedelta(1)
    return bins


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
