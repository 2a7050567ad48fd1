"""What stays the same in a column when a table is exported or saved again, in any format."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import product
from typing import Literal, NamedTuple

from yomifuda.analytics.column_types import column_type
from yomifuda.analytics.dates import Written, possible_orders, read_date
from yomifuda.analytics.numbers import read_number
from yomifuda.core.names import folded
from yomifuda.core.results import Reading

_COUNTER_HEADING = re.compile(r"no\.?$|#|番号|連番|通番|項番|^行$|^row|index|number|seq|unnamed|^$")
_STAMP_HEADING = re.compile(
    r"(出力|取得|抽出|ダウンロード|エクスポート)(日|時)|export|download(ed)?.?(at|date|on)"
)
_LONGEST_SCALE = 11  # 0 to 10


class Aspect(NamedTuple):
    """One thing to compare of a column, by cell as written. A stored cell that lacks it matches any."""

    column: str
    kind: Literal["value", "day", "time"]
    stored: Mapping[str, str]
    incoming: Mapping[str, str]

    def of_stored(self, cells: Mapping[str, str]) -> str | None:
        return self.stored.get(cells[self.column]) if self.column in cells else None

    def of_incoming(self, cells: Mapping[str, str]) -> str | None:
        return self.incoming.get(cells.get(self.column, ""))


def loosely(text: str) -> str:
    """Less what saving changes: line ends, padding, our apostrophe before a formula, cp932's dashes."""
    return " ".join(text.split()).lstrip("' ").replace("〜", "～").replace("−", "－")


def describes_the_export(name: str, cells: Sequence[str]) -> bool:
    """Row numbers and the day of the download say nothing about an answer."""
    if _STAMP_HEADING.search(folded(name)):
        return len(set(cells)) == 1
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    numbers = list(map(int, cells))
    if min(numbers) > 1 or len(set(numbers)) < len(numbers):
        return False
    is_sorted = sorted(numbers) in (numbers, numbers[::-1]) and max(numbers) <= len(numbers)
    return bool(_COUNTER_HEADING.search(folded(name))) or (is_sorted and len(numbers) > _LONGEST_SCALE)


def aspects_of(
    name: str, stored: Collection[str], incoming: Collection[str], reading: Reading
) -> list[Aspect]:
    """Both sides are read as the type that either has. `reading` is what the user said of the stored one."""
    if not stored:
        return []
    types = column_type(name, stored, reading), column_type(name, incoming)
    are_numbers = any(each.numbers for each in types)
    before, now = ({cell: _value(cell, are_numbers) for cell in side} for side in (stored, incoming))
    if not any(each.dates for each in types):
        return [Aspect(name, "value", before, now)]

    old, new = (
        found.dates or {cell: each for cell in side if (each := read_date(folded(cell), True))}
        for found, side in zip(types, (stored, incoming), strict=True)
    )
    old_orders = types[0].orders or possible_orders(old.values())
    # Where the order of day and month is open, it is the one under which most dates agree.
    old_days, new_days = max(
        product(
            [_days(old, order) for order in old_orders],
            [_days(new, order) for order in possible_orders(new.values())],
        ),
        key=lambda sides: len(set(sides[0].values()).intersection(sides[1].values())),
    )
    aspects = [Aspect(name, "day", before | old_days, now | new_days)]
    if (old_times := _minutes(old)) and (new_times := _minutes(new)):
        aspects.append(Aspect(name, "time", old_times, new_times))
    return aspects


def _value(cell: str, is_number: bool) -> str:
    text = loosely(cell)
    if text.isdecimal():
        return text.lstrip("0") or "0"
    if is_number and (number := read_number(folded(text))):
        return f"{number.value / (100 if number.unit == '%' else 1):.15g}"
    if text.casefold() in ("true", "false"):
        return text.casefold()
    return re.sub(r"""[\s'"\[\]]""", "", text)  # a list, and the text that it was saved as


def _days(dates: Mapping[str, Written], order: int) -> dict[str, str]:
    return {cell: days.label for cell, each in dates.items() if (days := each.readings[order])}


def _minutes(dates: Mapping[str, Written]) -> dict[str, str]:
    """Excel's CSV drops the seconds. Midnight is how many programs write no time."""
    times = {cell: each.clock.isoformat("minutes") for cell, each in dates.items() if each.clock}
    return {cell: time for cell, time in times.items() if time != "00:00"}
