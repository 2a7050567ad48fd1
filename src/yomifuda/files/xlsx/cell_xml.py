"""Spell one value as a cell's XML."""

import json
import math
import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from numbers import Integral, Real

from yomifuda.core.errors import OutputError
from yomifuda.files.rows import is_missing
from yomifuda.files.xlsx.limits import MAX_CELL_CHARACTERS

# Positions in the list of cell formats that writing.py declares.
HEADER_STYLE, _DATE, _DATETIME, _TIME = (b' s="%d"' % index for index in range(1, 5))

_EPOCH = datetime(1899, 12, 30)
# Excel counts a 29 February 1900, so programs disagree about earlier days.
_FIRST_DAY = datetime(1900, 3, 1)
_DAY = timedelta(days=1)
_DIGITS = 15
_SPECIAL = re.compile(r'[&<>"\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})')
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"}


def escaped(text: str) -> bytes:
    """What XML cannot hold is written as Excel writes it, such as _x0001_."""
    return _SPECIAL.sub(_escape, text).encode()


def _escape(found: re.Match[str]) -> str:
    if "\ud800" <= found[0] <= "\udfff":
        return "\ufffd"
    return _ENTITIES.get(found[0]) or f"_x{ord(found[0]):04X}_"


def text_cell(letters: bytes, row: int, text: str, style: bytes = b"") -> bytes:
    if not text:
        return b'<c r="%b%d"%b/>' % (letters, row, style) if style else b""
    if len(text) > MAX_CELL_CHARACTERS // 2:
        # Excel counts UTF-16 units, so an emoji is two.
        length = len(text.encode("utf-16-le", "surrogatepass")) // 2
        if length > MAX_CELL_CHARACTERS:
            raise OutputError(
                f"row {row}, column {letters.decode()} has {length:,} characters and an Excel cell holds "
                f"{MAX_CELL_CHARACTERS:,}; write CSV or JSON Lines instead"
            )
    xml = b'<c r="%b%d"%b t="inlineStr"><is><t xml:space="preserve">%b</t></is></c>'
    return xml % (letters, row, style, escaped(text))


def value_cell(letters: bytes, row: int, value: object) -> bytes:
    """A value that Excel would round or shift is written as text."""
    if isinstance(value, str):
        return text_cell(letters, row, value)
    if isinstance(value, bool):
        return b'<c r="%b%d" t="b"><v>%d</v></c>' % (letters, row, value)
    if type(value) is not int and is_missing(value):
        return b""
    if found := _as_number(value):
        return b'<c r="%b%d"%b><v>%r</v></c>' % (letters, row, found[1], found[0])
    if isinstance(value, list | tuple | dict):
        return text_cell(letters, row, json.dumps(value, ensure_ascii=False, default=str))
    return text_cell(letters, row, str(value))


def _as_number(value: object) -> tuple[float, bytes] | None:
    """The number that Excel stores, and the style that shows it."""
    if isinstance(value, datetime):
        fits = value.tzinfo is None and value >= _FIRST_DAY
        return ((value - _EPOCH) / _DAY, _DATETIME) if fits else None
    if isinstance(value, date):
        return ((value - _EPOCH.date()).days, _DATE) if value >= _FIRST_DAY.date() else None
    if isinstance(value, time):
        return None if value.tzinfo else ((datetime.combine(_EPOCH, value) - _EPOCH) / _DAY, _TIME)
    if isinstance(value, int | Integral):
        return (int(value), b"") if abs(int(value)) < 10**_DIGITS else None
    if isinstance(value, Decimal) and len(value.as_tuple().digits) > _DIGITS:
        return None
    if isinstance(value, float | Decimal | Real) and math.isfinite(value):
        return float(value), b""
    return None
