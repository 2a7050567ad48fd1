"""Cell references such as B7. Columns and rows count from 1."""

import re
from functools import cache
from typing import NamedTuple

_AREA = re.compile(rb"([A-Z]{1,3})(\d+)(?::([A-Z]{1,3})(\d+))?")


@cache
def column_letters(number: int) -> bytes:
    rest, last = divmod(number - 1, 26)
    return (column_letters(rest) if rest else b"") + bytes([ord("A") + last])


@cache
def column_number(letters: bytes) -> int:
    return column_number(letters[:-1]) * 26 + letters[-1] - ord("A") + 1 if letters else 0


def reference(column: int, row: int) -> bytes:
    return b"%b%d" % (column_letters(column), row)


class Area(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def parse(cls, text: bytes) -> "Area":
        found = _AREA.fullmatch(text.replace(b"$", b"").upper())
        if not found:
            raise ValueError(f"not a range of cells: {text!r}")
        left, top, right, bottom = found.groups()
        return cls(column_number(left), int(top), column_number(right or left), int(bottom or top))

    def __bytes__(self) -> bytes:
        return reference(self.left, self.top) + b":" + reference(self.right, self.bottom)
