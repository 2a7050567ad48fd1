"""The values of a column, as groups of documents."""

import re
import unicodedata
from decimal import Decimal
from typing import Literal, NamedTuple

import numpy as np

from yomifuda.collection.view import View
from yomifuda.core.arrays import Ints
from yomifuda.core.errors import OptionError
from yomifuda.core.names import folded
from yomifuda.store.documents import cell_names, cells_of
from yomifuda.store.errors import damaged_error

_NUMBER = re.compile(r"[-+]?(?:0|[1-9]\d{0,14})(?:\.\d+)?")
_DATE = re.compile(
    r"(\d{4})\s*[-/.年]\s*(1[0-2]|0?[1-9])"
    r"(?:\s*月|\s*[-/.月]\s*(3[01]|[12]\d|0?[1-9])\s*日?(?:[\sT(].*)?)?"
)


class Column(NamedTuple):
    name: str
    kind: Literal["number", "date", "text"]
    values: list[str]  # in their natural order; dates as 2026-01-31
    groups: Ints  # by slot: the place of its value, or -1


def column_names(view: View) -> list[str]:
    """Those with short values, in the order of the input."""
    stored = set(cell_names(view.connection))
    return [name for name in view.fact("headings") if name in stored]


def column_of(view: View, name: str) -> Column:
    names = column_names(view)
    found = name if name in names else next((other for other in names if folded(other) == folded(name)), None)
    if found is None:
        raise OptionError(
            f'there is no column "{name}" to group or filter by; there are: {", ".join(names) or "none"}'
        )
    return view.remember(("column", found), lambda: _read(view, found))


def standard(value: str, kind: str) -> str:
    """One spelling for 5 and 5.0, and for 2026/1/5 and 2026年1月5日."""
    plain = unicodedata.normalize("NFKC", value).strip()
    if kind == "number" and _NUMBER.fullmatch(plain):
        return f"{Decimal(plain).normalize() + 0:f}"  # adding 0 turns -0 into 0
    if kind == "date" and (date := _DATE.fullmatch(plain)):
        return "-".join(part.zfill(2) for part in date.groups() if part)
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


def _read(view: View, name: str) -> Column:
    rows, slots = cells_of(view.connection, name), view.slots
    if not rows or not all(
        type(at) is int and 0 <= at < len(slots) and type(cell) is str for at, cell in rows
    ):
        raise damaged_error(f'the column "{name}" is unreadable')
    positions, cells = zip(*rows, strict=True)
    written = list(dict.fromkeys(cells))
    kind = _kind(written[:1000])
    shown: dict[str, str] = {}  # spellings that differ in case alone share the first one's
    for value in written:
        shown.setdefault(standard(value, kind).casefold(), standard(value, kind))
    values = sorted(shown.values(), key=_natural_order)
    places = {value.casefold(): place for place, value in enumerate(values)}
    group_of = {value: places[standard(value, kind).casefold()] for value in written}
    groups = np.full(len(view.positions), -1, np.int32)
    groups[view.slots[list(positions)]] = [group_of[cell] for cell in cells]
    return Column(name, kind, values, groups)
