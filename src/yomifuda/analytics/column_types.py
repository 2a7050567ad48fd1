"""What a whole column holds, and so what each of its cells means."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import datetime
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeVar

from yomifuda.analytics.dates import DATE_HEADING, ORDERS, Written, possible_orders, read_date
from yomifuda.analytics.numbers import Number, are_codes, has_decimal_comma, read_number
from yomifuda.core.names import folded
from yomifuda.core.results import Reading

Value = TypeVar("Value")

CODE_HEADING = re.compile(
    r"(?<![a-z])(ver|zip|tel|fax|sku|isbn)(?![a-z])|version|post ?(al|code)|zipcode|(?<![a-z])(tele)?phone$"
    r"|バージョン|郵便|〒|電話(番号)?$|型番|品番|(part|model|phone)[ _]?(no|number)"
)
NO_ANSWER = re.compile(
    r"[-‐−–—―ー?*.]*|#?n/?a|nan|null|none|unknown|other|no answer|not (applicable|sure)|don.t know"
    r"|[無未](回答|記入|入力|評価|定)|不明|(該当|特に|回答|評価)?(なし|無し)|非該当|その他"
    r"|[わ分]からない|答えたくない|prefer not.*"
    r"|((0000|9999)[-/]\d+[-/]\d+|1899[-/]12[-/]3[01]|1900[-/]0?1[-/]0?[01])( .*)?"  # placeholders for a date
)
_FIRST_TRIED = 500
_NUMERAL = re.compile(r"-?[\d,.]+")
_DIGIT = re.compile(r"\d")


class ColumnType(NamedTuple):
    """By cell as written. A column with neither numbers nor dates holds labels."""

    numbers: Mapping[str, Number] = {}
    dates: Mapping[str, Written] = {}
    orders: tuple[int, ...] = ()  # the places in ORDERS that its dates allow

    def ambiguous_cell(self) -> str:
        """The cell whose date differs most between the orders."""
        return max(self.dates, key=lambda cell: len({self.dates[cell].readings[at] for at in self.orders}))

    def spreadsheet_value(self, cell: str) -> object:
        """The cell's number or date, if that says all that the cell does."""
        if cell in self.numbers and _NUMERAL.fullmatch(cell):
            value = self.numbers[cell].value
            return int(value) if value % 1 == 0 else value
        if (written := self.dates.get(cell)) and not written.has_zone:
            days, *others = {written.readings[order] for order in self.orders}
            if days and not others and days.first == days.last:
                return days.first if written.clock is None else datetime.combine(days.first, written.clock)
        return None


def column_type(name: str, cells: Iterable[str], reading: Reading = "auto") -> ColumnType:
    """`reading` is what the user said of the column."""
    counts, heading = Counter(cells), folded(name)
    if reading == "text" or (reading == "auto" and CODE_HEADING.search(heading)):
        return ColumnType()
    is_expected = reading != "auto" or bool(DATE_HEADING.search(heading))
    plain = {cell: text for cell in counts if not NO_ANSWER.fullmatch(text := folded(cell))}
    dates = _read_all(partial(read_date, is_expected=is_expected), plain, counts)
    if dates:
        orders = possible_orders(dates.values()) if reading == "auto" else [ORDERS.index(reading)]
        return ColumnType(dates=dates, orders=tuple(orders))
    read = partial(read_number, has_decimal_comma=has_decimal_comma(plain.values()))
    numbers = _read_all(read, plain, counts)
    if (
        not numbers
        or len({number.unit for number in numbers.values()} - {""}) > 1
        or are_codes(plain.values())
    ):
        return ColumnType()
    return ColumnType(numbers=numbers)


def _read_all(
    read: Callable[[str], Value | None], plain: Mapping[str, str], counts: Counter[str]
) -> dict[str, Value]:
    """Nothing, unless nearly every row can be read. A remark in words counts less against it than a code."""

    def rows(cells: Collection[str]) -> int:
        return sum(map(counts.__getitem__, cells))

    if not any(map(read, islice(plain.values(), 0, None, len(plain) // _FIRST_TRIED + 1))):
        return {}
    values = {cell: value for cell, text in plain.items() if (value := read(text))}
    others = plain.keys() - values.keys()
    codes, total = [cell for cell in others if _DIGIT.search(cell)], rows(plain)
    return values if rows(others) <= 0.34 * total and rows(codes) <= 0.1 * total else {}
