"""One row of a table: its cells as text, values or JSON, and the columns that results add to it."""

import base64
import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import cached_property
from numbers import Number
from typing import Any

from yomifuda.core.documents import DocumentTags, TagReason
from yomifuda.core.errors import InputError
from yomifuda.files.source import DEEPEST_JSON, Found, Source, too_deep, undecodable

_TAG_SEPARATORS = re.compile(r"[,，、;|\n]|\s+(?=#)")


def is_missing(value: object) -> bool:
    """None, NaN, or a missing value of pandas, which is named so as not to import it."""
    is_nan = isinstance(value, Number) and value != value
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def text_of(value: object) -> str:
    """A list counts as paragraphs. For a value that holds no text, raises TypeError with its type's name."""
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
    raise TypeError(type(value).__name__)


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


TAGS_COLUMN = "auto_tags"
TOPIC_COLUMN = "auto_topic"
WHY_COLUMN = "auto_why"
THEME_COLUMNS = ("auto_themes", "auto_praise", "auto_complaints", "auto_tone")
RESULT_COLUMNS = (TAGS_COLUMN, TOPIC_COLUMN, *THEME_COLUMNS, WHY_COLUMN)

_encode_json = json.JSONEncoder(ensure_ascii=False).encode


def to_json(value: object) -> bytes:
    """UTF-8 JSON. A lone surrogate, which UTF-8 cannot hold, becomes its JSON escape."""
    return _encode_json(value).encode("utf-8", "backslashreplace")


def _plain(value: object) -> object:
    """The nearest value that JSON can hold."""
    if isinstance(value, str | int):
        return value
    if is_missing(value):
        return None
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, Mapping):
        return {str(name): _plain(member) for name, member in value.items()}
    if isinstance(value, list | tuple | set):
        return list(map(_plain, value))
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    try:
        return text_of(value)
    except TypeError:
        return str(value)


def cell_text(value: object) -> str:
    """A value of any type as the text of one cell."""
    if type(value) is str:
        return value
    plain = _plain(value)
    if plain is None or isinstance(plain, str):
        return plain or ""
    return str(plain) if type(plain) in (int, float) else _encode_json(plain)


def reason_text(detail: TagReason) -> str:
    """Such as `battery (0.82): in the title; mentioned 3 times`."""
    scored = f"{detail.tag} ({detail.score:.3g})"
    return f"{scored}: {'; '.join(detail.reasons)}" if detail.reasons else scored


# Such as "reviews.csv, line 7". Wording a message is slow, so readers pass a function that does it on demand.
Place = str | Callable[[], str]
_NO_HEADINGS: Mapping[str, str] = {}


class Row:
    """A format that spells values in its own way overrides the `as_` methods to keep them as they came."""

    def __init__(self, place: Place, fields: Mapping[str, Any], headings: Mapping[str, str] = _NO_HEADINGS):
        self._place = place
        self._fields = fields
        self.headings = headings  # column -> heading in the file, where the two differ

    @property
    def place(self) -> str:
        return self._place if isinstance(self._place, str) else self._place()

    def fields(self) -> Mapping[str, Any]:
        """The values by column, to make a document from."""
        return self._fields

    def as_cells(self) -> Mapping[str, str]:
        """The values by column, as text."""
        return {name: cell_text(value) for name, value in self.fields().items()}

    def as_values(self) -> Mapping[str, object]:
        """The values by column, with numbers and dates as such."""
        return self.fields()

    def as_json(self) -> bytes:
        """One JSON object, less the results of an earlier run."""
        fields = self.fields().items()
        return to_json({name: _plain(value) for name, value in fields if name not in RESULT_COLUMNS})


TaggedRows = Iterable[tuple[Row, DocumentTags]]


_BEFORE_NAME = re.compile(r'\s*[{,]\s*(?=")')
_BEFORE_VALUE = re.compile(r"\s*:\s*")
_RESULT_NAME_START = b'"auto_'
_SHORT_NUMBER = re.compile(r"-?[0-9.]{1,15}")  # a spreadsheet keeps 15 digits
_CONTAINERS = frozenset((list, dict))


def _number(source: str) -> object:
    """It stays text unless it would be spelled the same again."""
    if (
        _SHORT_NUMBER.fullmatch(source)
        and str(number := float(source) if "." in source else int(source)) == source
    ):
        return number
    return source


# Numbers stay text: no float holds 1e400, and Python refuses very long integers.
DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)
_CELL_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
_VALUE_DECODER = json.JSONDecoder(parse_float=_number, parse_int=_number, parse_constant=lambda _: None)


class JsonRow(Row):
    """Rebuilds any row from its `as_json()`. Parsed only on demand: most are written back without it."""

    def __init__(self, place: Place, line: bytes, headings: Mapping[str, str] = _NO_HEADINGS):
        self._place, self._line, self.headings = place, line, headings

    def fields(self, decoder: json.JSONDecoder = DECODER) -> dict[str, Any]:
        try:
            fields = decoder.decode(self._line.decode())
        except UnicodeError:
            raise undecodable(self.place, "utf-8") from None
        except json.JSONDecodeError as error:
            raise InputError(
                "files.bad_json_at", place=self.place, cause=error.msg, column=error.colno
            ) from None
        except RecursionError:
            raise too_deep(self.place) from None
        if not isinstance(fields, dict):
            raise InputError("files.not_object", place=self.place)
        if (
            _is_nested(fields)
            and sum(map(self._line.count, b"[{")) > DEEPEST_JSON
            and _depth(fields) > DEEPEST_JSON
        ):
            raise too_deep(self.place)
        return fields

    def as_cells(self) -> Mapping[str, str]:
        values = self._flat(_CELL_DECODER).items()
        return {name: cell_text(value) for name, value in values if value is not None}

    def as_values(self) -> Mapping[str, object]:
        return self._flat(_VALUE_DECODER)

    def as_json(self) -> bytes:
        if self._line.find(_RESULT_NAME_START) < 0:
            return self._line
        kept = (source for name, _, source in self._members() if name not in RESULT_COLUMNS)
        return b"{%b}" % ", ".join(kept).encode()

    def renamed(self, names: Mapping[str, str]) -> bytes:
        members = ((to_json(names.get(name, name)), value.encode()) for name, value, _ in self._members())
        return b"{%b}" % b", ".join(map(b": ".join, members))

    def _flat(self, decoder: json.JSONDecoder) -> dict[str, Any]:
        """Lists and objects are text, as they were written."""
        fields = self.fields(decoder)
        if _is_nested(fields):
            written = {name: value for name, value, _ in _members(self._line.decode())}
            fields |= {name: written[name] for name, value in fields.items() if type(value) in _CONTAINERS}
        return fields

    def _members(self) -> Iterator[tuple[str, str, str]]:
        self.fields()  # the scan trusts the line to be a valid object
        return _members(self._line.decode())


def _members(text: str) -> Iterator[tuple[str, str, str]]:
    """Each one's name, and how its value and the whole of it are written."""
    end = 0
    while before_name := _BEFORE_NAME.match(text, end):
        name, end = DECODER.raw_decode(text, before_name.end())
        before_value = _BEFORE_VALUE.match(text, end)
        assert before_value
        _, end = DECODER.raw_decode(text, before_value.end())
        yield name, text[before_value.end() : end], text[before_name.end() : end]


def _is_nested(fields: dict[str, Any]) -> bool:
    return not _CONTAINERS.isdisjoint(map(type, fields.values()))


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while containers := [item for item in level if isinstance(item, list | dict)]:
        depth += 1
        level = [
            inner for item in containers for inner in (item.values() if isinstance(item, dict) else item)
        ]
    return depth


TAG_SEPARATOR = ", "
REASON_SEPARATOR = " | "


@dataclass
class Layout:
    headings: Mapping[str, str]  # column -> heading
    why: bool = False
    origin: Source | None = None  # a file of the output's format that holds exactly these rows
    themes: bool = False
    losses: list[str] = field(default_factory=list)  # the writer adds what it could not keep
    found: Found = field(default_factory=Found)  # in the one file that holds these rows, whatever its format

    @cached_property
    def result_columns(self) -> tuple[str, ...]:
        return TAGS_COLUMN, TOPIC_COLUMN, *THEME_COLUMNS * self.themes, *[WHY_COLUMN] * self.why

    @property
    def header(self) -> list[str]:
        top = self.found.top_headings
        return [
            *(top.get(column, heading) for column, heading in self.headings.items()),
            *self.result_columns,
        ]

    def body(self, rows: TaggedRows, read: Callable[[Row], Mapping[str, Any]]) -> Iterator[list[Any]]:
        """The lines below the header. Rows of questions, units and totals keep their places."""
        others: dict[int, list[list[Any]]] = {}
        for (place, _), fields in sorted(self.found.other_rows.items()):
            cells = [*map(read(Row("", fields)).get, self.headings), *[""] * len(self.result_columns)]
            others.setdefault(place, []).append(cells)
        for place, (row, result) in enumerate(rows):
            if place in others:
                yield from others.pop(place)
            yield [*map(read(row).get, self.headings), *self.result_cells(result)]
        for remaining in others.values():
            yield from remaining

    def result_cells(self, result: DocumentTags) -> list[str]:
        reasons = [REASON_SEPARATOR.join(map(reason_text, result.details))] if self.why else []
        values = result.tags, result.topic, *(result.themes or ()), *reasons
        return [value if isinstance(value, str) else TAG_SEPARATOR.join(value) for value in values]

    def result_values(self, result: DocumentTags) -> dict[str, object]:
        """For formats that hold lists."""
        values: dict[str, object] = {TAGS_COLUMN: result.tags, TOPIC_COLUMN: result.topic}
        if self.themes:
            values.update(zip(THEME_COLUMNS, result.themes or (), strict=False))
        if self.why:
            values[WHY_COLUMN] = [
                {"tag": tag, "score": float(f"{score:.4g}"), "reasons": reasons}
                for tag, score, reasons in result.details
            ]
        return values


def one_row_per_tag(rows: TaggedRows) -> Iterator[tuple[Row, DocumentTags]]:
    """A row with no tags stays, once."""
    for row, result in rows:
        for place in range(max(1, len(result.tags))):
            one = slice(place, place + 1)
            yield row, result._replace(tags=result.tags[one], details=result.details[one])


def counting(rows: TaggedRows, outcomes: Counter[str]) -> Iterator[tuple[Row, DocumentTags]]:
    """Counts the documents by why they have no tags. The empty reason counts the tagged ones."""
    for pair in rows:
        outcomes[pair[1].why_untagged] += 1
        yield pair
