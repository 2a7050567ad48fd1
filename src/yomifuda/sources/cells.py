"""Read a cell's value as text, or as the user's own tags."""

import re
from collections.abc import Iterable, Mapping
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
    if isinstance(value, list | tuple):
        return "\n".join(map(text_of, value))
    raise TypeError(f"expected text, not {type(value).__name__}")


def tags_of(value: object) -> list[str]:
    """Tags from a list, or from one string such as "料理, 旅行". Other shapes are skipped."""
    if isinstance(value, str):
        parts = [part.strip(" []\"'") for part in _TAG_SEPARATORS.split(value)]
    elif isinstance(value, Iterable) and not isinstance(value, Mapping):
        parts = [part for part in value if isinstance(part, str)]
    else:
        return []
    return [tag for part in parts if (tag := part.strip().removeprefix("#"))]
