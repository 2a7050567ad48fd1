"""Where the tags stand in front matter, whichever language it is written in."""

import re
from collections.abc import Collection
from enum import Enum, auto
from typing import NamedTuple

MOST_NESTING = 50
TOO_DEEP = f"its front matter is nested more than {MOST_NESTING} deep"
_SEPARATOR = re.compile(r"\s*[,，、;|]\s*|\s+(?=#)")
_SPACE = re.compile(r"\s+")


class NoteError(Exception):
    """Why one note is left alone. The others go on."""


class Shape(Enum):
    ABSENT = auto()
    EMPTY = auto()  # tags:
    FLOW = auto()  # tags: [a, b]
    BLOCK = auto()  # a dash and a tag on each line
    STRING = auto()  # tags: a, b


class Item(NamedTuple):
    value: str
    start: int
    end: int


class TagField(NamedTuple):
    """Positions count from the start of the front matter. An absent field stands where it would be added."""

    key: str
    shape: Shape
    key_start: int
    start: int  # of the value
    end: int
    items: tuple[Item, ...] = ()
    obstacle: str = ""  # why it can be read but not changed


class Matter(NamedTuple):
    field: TagField
    title: str
    is_zenn: bool
    rest: object  # equal whenever all but the tags means the same


def is_zenn(keys: Collection[str]) -> bool:
    return ("emoji" in keys and "type" in keys) or ("topics" in keys and "tags" not in keys)


def tag_key(keys: Collection[str]) -> str:
    if is_zenn(keys):
        return "topics"
    return next((key for name in ("tags", "tag") for key in keys if key.lower() == name), "tags")


def string_field(source: str, key: str, key_start: int, whole: Item, splits_at_spaces: bool) -> TagField:
    """A field whose tags are all in one string."""
    value, start, end = whole
    if not value.strip():
        return TagField(key, Shape.EMPTY, key_start, start, end)
    separator = _SPACE if splits_at_spaces and not _SEPARATOR.search(value) else _SEPARATOR
    is_quoted = source[start] in "\"'"
    items, position = [], 0
    for part in filter(None, map(str.strip, separator.split(value))):
        position = value.index(part, position) + len(part)
        stop = start + is_quoted + position
        items.append(Item(part, stop - len(part), stop))
    is_literal = source[start + is_quoted : end - is_quoted] == value
    obstacle = "" if is_literal and items else f"its {key} are in a string with escapes or several lines"
    return TagField(key, Shape.STRING, key_start, start, end, tuple(items), obstacle)


def line_start(source: str, position: int) -> int:
    return source.rfind("\n", 0, position) + 1


def line_end(source: str, position: int) -> int:
    """Just past the line break."""
    return source.find("\n", position) + 1 or len(source)
