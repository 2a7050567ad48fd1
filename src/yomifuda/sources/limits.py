"""Sizes far above what users bring. Past them, input is refused before it fills the memory."""

from yomifuda.core.errors import InputError

LONGEST_ROW = 10_000_000  # characters, in a row of a text format or in a document
MOST_COLUMNS = 16_384  # as in Excel
DEEPEST_JSON = 100
LARGEST_ROW_GROUP = 4 << 30  # bytes of Parquet, unpacked


def too_long(place: str) -> InputError:
    return InputError(f"{place}: longer than the limit of {LONGEST_ROW:,} characters; split it")


def too_wide(place: str) -> InputError:
    return InputError(f"{place}: more than the limit of {MOST_COLUMNS:,} columns")


def too_deep(place: str) -> InputError:
    return InputError(f"{place}: the JSON is nested too deeply; the limit is {DEEPEST_JSON} levels")
