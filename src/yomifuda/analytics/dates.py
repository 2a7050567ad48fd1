"""Dates as people and programs write them. A date is the day on the writer's own clock, whatever the zone."""

import re
from calendar import monthrange
from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple

from yomifuda.analytics.numbers import with_digits
from yomifuda.core.results import Period

ORDERS = ("ymd", "mdy", "dmy")
MONTHS = "january february march april may june july august september october november december".split()
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_YEARS, _FIRST_SHORT_YEAR = range(1800, 2200), 1950

DATE_HEADING = re.compile(
    r"date|timestamp|month$|created|updated|posted|submitted|[_ ]at$"
    r"|日付|日時|年月|(?<![\d/])[日月]$|タイムスタンプ"
)
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}  # the year before the first
_ERA_NAMES = {
    name: year
    for (era, year), letter in zip(_ERAS.items(), "mtshr", strict=True)
    for name in (era, era[0], letter)
}
_ERA = re.compile(rf"^({'|'.join(_ERA_NAMES)})\.? ?(元|\d\d?)(?= ?[-/.年])")
_HALF_DAY = r"午前|午後|[ap]\.?m\.?"
_CLOCK = re.compile(
    rf"(?: at |(?<=\d)[t_]|[ ,]|(?<=[日)]))(?P<before>{_HALF_DAY})? ?(?P<hour>\d\d?)"
    r"(?:[:時](?P<minute>\d\d?)分?(?::?(?P<second>\d\d?(?:\.\d+)?)秒?)?|時|(?= ?[ap]m))"
    rf" ?(?P<after>{_HALF_DAY})? ?"
    r"(?P<zone>(?:z|utc|gmt|[a-z]{1,3}[sde]t)?(?: ?[-+]\d\d?(?::?\d\d)?)?(?: [a-z]{3}$| ?\(.*\)| \w+/\w+)?)"
)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:[t_ ]?(\d\d)(\d\d)(\d\d)?(z|[-+]\d{4})?)?")
_COUNTED = re.compile(r"(?P<days>[2-7]\d{4}(?:\.\d+)?)|(?P<seconds>1\d{9})(?:\d{3}|\.\d+)?")
_FILLERS = re.compile(
    rf"\([^)]*\)|[月火水木金土日]曜日?|(?<=[日 ])[月火水木金土日]$|西暦|(?<=\d)(?:st|nd|rd|th)\b|\bof\b"
    rf"|\b(?:{'|'.join(f'{day}|{day[:3]}' for day in WEEKDAYS)}|tues|thurs?)\b\.?"
)
_MONTH_NAME = re.compile("|".join(f"({month}|{month[:4]}|{month[:3]})" for month in MONTHS))
_PARTS = re.compile(r"(\d{1,4}) ?([-/.年 ]) ?(\d{1,4})(?: ?(?:\2|月) ?(\d{1,4}) ?[日.]?| ?月[分度]?)?")


class Days(NamedTuple):
    """A day or a longer stretch, with both its ends."""

    label: str
    first: date
    last: date


class Written(NamedTuple):
    """One cell, before it is known in which order its column writes the year, month and day."""

    readings: tuple[Days | None, ...]  # for each of ORDERS
    clock: time | None = None
    has_zone: bool = False


def period_of(day: date, period: Period) -> Days:
    if period == "day":
        return Days(day.isoformat(), day, day)
    if period == "week":
        year, week, weekday = day.isocalendar()
        return Days(f"{year}-W{week:02}", day - timedelta(weekday - 1), day + timedelta(7 - weekday))
    length = {"month": 1, "quarter": 3, "year": 12}[period]
    number = (day.month - 1) // length + 1
    label = {"month": f"{day.year}-{number:02}", "quarter": f"{day.year}-Q{number}", "year": str(day.year)}
    last = date(day.year, number * length, monthrange(day.year, number * length)[1])
    return Days(label[period], date(day.year, number * length - length + 1, 1), last)


def with_western_year(text: str) -> str:
    """令和8年 and r8.1.5 as 2026年 and 2026.1.5."""
    return _ERA.sub(lambda era: str(_ERA_NAMES[era[1]] + int(era[2].replace("元", "1"))), text)


def read_date(text: str, is_expected: bool) -> Written | None:
    """`text` is folded. What could be a number or a code is a date only where one is expected."""
    clock, zone = None, None
    try:
        if found := _CLOCK.search(text):
            hour = int(found["hour"])
            if (half := found["before"] or found["after"]) and hour <= 12:
                hour = hour % 12 + 12 * half.startswith(("p", "午後"))
            clock, zone = _clock(hour, found["minute"], found["second"]), found["zone"]
            text, is_expected = f"{text[: found.start()]} {text[found.end() :]}", True
        if found := _COMPACT.fullmatch(text.strip()):
            text = "-".join(found.group(1, 2, 3))
            if found[4]:
                clock, zone = _clock(int(found[4]), found[5], found[6]), found[7]
        elif is_expected and (found := _COUNTED.fullmatch(text)):  # as Excel and Unix count
            days, seconds = found.group("days", "seconds")
            start = datetime(1899, 12, 30) if days else datetime(1970, 1, 1)
            moment = start + timedelta(seconds=round(float(days) * 86400) if days else int(seconds))
            text, clock, zone = (
                str(moment.date()),
                moment.time() if moment.time() != time() else None,
                seconds,
            )
    except ValueError:  # such as 9:75
        return None
    readings = _readings(text, is_expected)
    return Written(readings, clock, bool(zone)) if any(readings) else None


def _clock(hour: int, minute: str | None, second: str | None) -> time:
    whole, _, fraction = (second or "0").partition(".")
    return time(hour, int(minute or 0), int(whole), int(fraction[:6].ljust(6, "0")))


@lru_cache(1 << 14)
def _readings(text: str, is_expected: bool) -> tuple[Days | None, ...]:
    text = with_western_year(with_digits(_FILLERS.sub("", text).strip(" ,")))
    if name := _MONTH_NAME.search(text):
        return _with_month_name(text, name)
    if is_expected and len(text) == 6 and text.isdecimal():
        text = f"{text[:4]}/{text[4:]}" if _days(text[:4], text[4:]) else f"{text[:2]}/{text[2:4]}/{text[4:]}"
    if not (found := _PARTS.fullmatch(text)):
        return ()
    a, mark, b, c = found.groups()
    is_plain = is_expected or mark in "/年"
    if c is None:
        year, month = (b, a) if len(b) == 4 else (a, b)
        is_month = (len(year) == 4 or mark == "年") and (is_plain or (mark == "-" and len(month) == 2))
        return (_days(year, month) if is_month else None,) * len(ORDERS)
    if len(a) == 4 or mark == "年":
        return (_days(a, b, c),) * len(ORDERS)
    if not (is_plain or len(c) == 4 or len(a + b + c) == 6):  # 1.2.10 is a version
        return ()
    return _days(a, b, c), None if mark == "." else _days(c, a, b), _days(c, b, a)


def _with_month_name(text: str, name: re.Match[str]) -> tuple[Days | None, ...]:
    month = str(name.lastindex)
    match re.findall(r"[^-/., ]+", f"{text[: name.start()]} {text[name.end() :]}"):
        case [year] if len(year) == 4 or text == f"{name[0]}-{year}":  # Excel's Jan-26
            days = _days(year, month)
        case [a, b]:
            days = _days(a, month, b) if len(a) == 4 else _days(b, month, a)
        case _:
            days = None
    return (days,) * len(ORDERS)


def _days(year: str, month: str, day: str | None = None) -> Days | None:
    with suppress(ValueError):
        number = _FIRST_SHORT_YEAR + (int(year) - _FIRST_SHORT_YEAR) % 100 if len(year) == 2 else int(year)
        if number in _YEARS and len(month) <= 2 and len(day or "") <= 2:
            return period_of(date(number, int(month), int(day or 1)), "day" if day else "month")
    return None


def possible_orders(column: Collection[Written]) -> list[int]:
    """The places in ORDERS that the whole column allows: one, unless they would give different dates."""
    readings = {written.readings for written in column}
    by_order = [[each[order] for each in readings] for order in range(len(ORDERS))]
    failures = [days.count(None) for days in by_order]
    if min(failures) > len(readings) // 20:  # it has both 13/01 and 01/13
        return [order for order, count in enumerate(failures) if count < len(readings)]
    # 26/01/05 to 26/01/28 are in one January, and not on the 26th of January in many years.
    spans = {}
    for order, days in enumerate(by_order):
        if failures[order] == min(failures):
            years = [each.first.year for each in days if each]
            spans[order] = max(years, default=0) - min(years, default=0)
    best = [order for order, span in spans.items() if span == min(spans.values())]
    return [order for order in best if by_order.index(by_order[order]) == order]


def wanted_days(text: str, order: int) -> Days | None:
    """What a filter names: a date, a period as `period_of` labels it, or a Japanese fiscal year."""
    found = re.fullmatch(r"(\d{4})(?:年|(年度)|[- ]?q([1-4])|-?w(\d\d?))?", with_western_year(text))
    if not found:
        written = read_date(text, True)
        return written and (written.readings[order] or _only(written.readings))
    year, (is_fiscal, quarter, week) = int(found[1]), found.group(2, 3, 4)
    with suppress(ValueError, OverflowError):
        if is_fiscal:
            return Days(text, date(year, 4, 1), date(year + 1, 3, 31))
        if week:
            return period_of(date.fromisocalendar(year, int(week), 1), "week")
        return period_of(date(year, 3 * int(quarter or 1), 1), "quarter" if quarter else "year")
    return None


def _only(readings: tuple[Days | None, ...]) -> Days | None:
    found = set(readings) - {None}
    return found.pop() if len(found) == 1 else None
