"""Read TOML front matter. tomllib gives the meaning but no positions, so those are found here."""

import re
import tomllib
from itertools import islice

from yomifuda.files.notes.fields import (
    TOO_DEEP,
    Item,
    Matter,
    NoteError,
    Shape,
    TagField,
    string_field,
    tag_key,
)

_TOKEN = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|#[^\n]*+|[\[\]]|[^\s,\[\]#]++""")
_TABLE = re.compile(r"^[ \t]*\[", re.MULTILINE)
_MOST_TRIES = 20  # each one parses the text again


def read_toml(source: str) -> Matter:
    try:
        values = tomllib.loads(source)
    except ValueError:
        raise NoteError("its front matter is not valid TOML") from None
    except RecursionError:
        raise NoteError(TOO_DEEP) from None
    key = tag_key([name for name in values if name.lower() in ("tags", "tag")])
    if key in values:
        field = _field(source, key, values.pop(key))
    else:
        field = _absent_field(source, key)
        if "taxonomies" in values:
            field = field._replace(obstacle="it keeps its tags under [taxonomies]")
    title = next((value for name, value in values.items() if name.lower() == "title"), "")
    try:
        rest = repr(values)  # as nan is not equal to itself
    except RecursionError:
        raise NoteError(TOO_DEEP) from None
    return Matter(field, title if isinstance(title, str) else "", False, rest)


def _statement(pattern: re.Pattern[str], source: str) -> re.Match[str] | None:
    """The first match that is not inside a string or an array: what precedes it is whole."""
    for match in islice(pattern.finditer(source), _MOST_TRIES):
        try:
            tomllib.loads(source[: match.start()])
        except ValueError:
            continue
        return match
    return None


def _absent_field(source: str, key: str) -> TagField:
    """Above the first table and its comments, or the key would belong to that table."""
    end = len(source)
    if table := _statement(_TABLE, source):
        lines = source[: table.start()].splitlines(keepends=True)
        while lines and lines[-1].strip()[:1] in ("", "#"):
            lines.pop()
        end = sum(map(len, lines))
    return TagField(key, Shape.ABSENT, end, end, end)


def _field(source: str, key: str, value: object) -> TagField:
    unusual = TagField(key, Shape.FLOW, 0, 0, 0, (), f"its {key} are not a simple list")
    match = _statement(re.compile(rf"""^[ \t]*["']?{key}["']?[ \t]*=[ \t]*""", re.MULTILINE), source)
    if not match:
        return unusual
    tokens = (token for token in _TOKEN.finditer(source, match.end()) if token[0][0] != "#")
    first = next(tokens)
    if isinstance(value, str):
        return string_field(source, key, match.start(), Item(value, *first.span()), splits_at_spaces=False)
    if not isinstance(value, list) or any(isinstance(part, list | dict) for part in value):
        return unusual
    items = tuple(Item(str(part), *token.span()) for part, token in zip(value, tokens, strict=False))
    closing = next(tokens, None)
    if not closing or closing[0] != "]":
        return unusual._replace(items=items)
    return TagField(key, Shape.FLOW, match.start(), first.start(), closing.end(), items)
