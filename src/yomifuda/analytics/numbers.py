"""Numbers as people write them, and the codes and versions that only look like numbers."""

import re
from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

# Spellings of one unit. A column of numbers has at most one unit.
_UNITS = (
    "★ ☆ ⭐ 星 つ星 点 star stars point points pt pts",
    "¥ \\ 円 jpy yen",
    "$ us$ usd ドル",
    "€ eur ユーロ",
    "£ gbp",
    "歳 才",
    "人 名",
    *"% 個 件".split(),
)
_UNIT_OF = {name: names.split()[0] for names in _UNITS for name in names.split()}
_UNIT = "|".join(map(re.escape, sorted(_UNIT_OF, key=len, reverse=True)))
_SIZES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "億": 10**8}
_PLAIN = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?", re.ASCII)
_NUMBER = re.compile(
    rf"(?P<sign>[-+−▲△])?(?:(?P<before>{_UNIT})|\d+つ星のうち)? ?(?P<later_sign>-)?"
    r"(?P<digits>(?:0|[1-9]\d{0,14}|[1-9]\d{0,2}(?:,\d\d\d?){0,3},\d{3})(?:\.\d+)?|\.\d+)(?P<size>[千万億])?"
    rf"(?: ?(?:/|out of) ?(?:5|10|100)(?:\.0)?)? ?(?P<after>{_UNIT})?つ?",
    re.ASCII,
)
_STARS = re.compile(r"[★⭐]*☆*")
_DECIMAL_COMMA = re.compile(r"\d\.\d{3},\d|€ ?\d+,\d\d?$|\d,\d\d? ?€")
_SWAPPED_MARKS = str.maketrans(",.", ".,")
_KANJI_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")
_KANJI_NUMBER = re.compile("[〇一二三四五六七八九十百千]+")


class Number(NamedTuple):
    value: float
    unit: str = ""


def read_number(text: str, has_decimal_comma: bool = False) -> Number | None:
    """`text` is folded."""
    if has_decimal_comma:
        text = text.translate(_SWAPPED_MARKS)
    if _PLAIN.fullmatch(text):
        return Number(float(text))
    text = text.replace("\ufe0f", "")  # asks for a coloured star
    if text and _STARS.fullmatch(text):
        return Number(len(text.rstrip("☆")), "★")
    if not (found := _NUMBER.fullmatch(text)):
        return None
    value = float(Decimal(found["digits"].replace(",", "")) * _SIZES.get(found["size"], 1))
    is_negative = found["later_sign"] or found["sign"] not in (None, "+")
    return Number(-value if is_negative else value, _UNIT_OF.get(found["before"] or found["after"], ""))


def number_label(value: float) -> str:
    return str(int(value)) if value % 1 == 0 else f"{Decimal(repr(value)):f}"


def has_decimal_comma(column: Collection[str]) -> bool:
    """1,2 alone may be two ticked boxes, so it takes a euro sign or 1.234,5."""
    return any("," in text and _DECIMAL_COMMA.search(text) for text in column)


def are_codes(column: Collection[str]) -> bool:
    """With leading zeros, all as long as phone numbers, or versions such as 1.9 and 1.10."""
    whole = [text.removeprefix("+") for text in column if text.removeprefix("+").isdecimal()]
    if any(text[0] == "0" and text[1:] for text in whole):
        return True
    if len(whole) == len(column) and min(map(len, whole), default=0) >= 10:
        return True
    minors = {text.partition(".")[2] for text in column} - {"", "0"}
    are_small = minors <= set(map(str, range(1, 30)))
    return are_small and bool(minors & {"10", "20"}) and any(len(minor) == 1 for minor in minors)


def with_digits(text: str) -> str:
    """第二十一回 as 第21回, and 二〇二六年 as 2026年."""

    def digits(found: re.Match[str]) -> str:
        parts = re.findall(r"(\d*)([十百千]?)", found[0].translate(_KANJI_DIGITS))
        return str(sum(int(count or 1) * _SIZES.get(size, 1) for count, size in parts if count or size))

    return _KANJI_NUMBER.sub(digits, text)
