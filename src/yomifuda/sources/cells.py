"""Read a cell's value as text, or as the user's own tags."""

import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time, timedelta
from numbers import Number

_TAG_SEPARATORS = re.compile(r"[,，、;|\n]|\s+(?=#)")


def is_missing(value: object) -> bool:
    """None, NaN, or a missing value of pandas, which is named so as not to import it."""
    is_nan = isinstance(value, Number) and value != value
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def text_of(value: object) -> str:
    """Raises TypeError for a value that holds no text. A list counts as paragraphs."""
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    if isinstance(value, Number):
        return str(value)
    if isinstance(value, datetime) and value.tzinfo is None and value.time() == time():
        return str(value.date())  # a spreadsheet's dates are midnights
    if isinstance(value, date | time | timedelta):
        return str(value)
    if hasattr(value, "tolist"):  # an array in a data frame's cell
        return text_of(value.tolist())
    if isinstance(value, list | tuple):
        return "\n".join(map(text_of, value))
    raise TypeError(f"expected text, not {type(value).__name__}")


def tags_of(value: object) -> list[str]:
    """Tags from a list, or from one string such as "料理, 旅行". Other shapes are skipped."""
    if isinstance(value, str):
        parts = [part.strip(" []\"'") for part in _TAG_SEPARATORS.split(value)]
    elif isinstance(value, Iterable) and not isinstance(value, Mapping):
        parts = [part for part in value if isinstance(part, str)]
    elif isinstance(value, int):  # a spreadsheet stores the tag 2024 as a number
        parts = [str(value)]
    else:
        return []
    return [tag for part in parts if (tag := part.strip().removeprefix("#"))]
