"""A row that keeps its JSON text, so that every value keeps its spelling."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from yomifuda.core.errors import InputError
from yomifuda.sources.limits import DEEPEST_JSON, too_deep
from yomifuda.sources.rows import RESULT_COLUMNS, Row

# Numbers stay text: no float holds 1e400, and Python refuses very long integers.
DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)
_BEFORE_NAME = re.compile(r'\s*[{,]\s*(?=")')
_BEFORE_VALUE = re.compile(r"\s*:\s*")
_RESULT_NAME_START = b'"auto_'
_SHORT_NUMBER = re.compile(r"-?[0-9.]{1,15}")  # a spreadsheet keeps 15 digits


class _Member(NamedTuple):
    name: str
    value: Any
    value_source: str
    source: str


class JsonRow(Row):
    """Rebuilds any row from its `as_json()`. Parsed only on demand: most are written back without it."""

    def __init__(self, place: str, line: bytes, headings: Mapping[str, str] | None = None):
        super().__init__(place, {}, headings)
        self._line = line

    def fields(self) -> Mapping[str, Any]:
        try:
            fields = DECODER.decode(self._line.decode())
        except json.JSONDecodeError as error:
            raise InputError(f"{self.place}: not valid JSON ({error.msg}: column {error.colno})") from None
        except RecursionError:
            raise too_deep(self.place) from None
        if not isinstance(fields, dict):
            raise InputError(f'{self.place}: each row must be a JSON object, such as {{"text": "..."}}')
        if self._line.count(b"[") + self._line.count(b"{") > DEEPEST_JSON and _depth(fields) > DEEPEST_JSON:
            raise too_deep(self.place)
        return fields

    def as_cells(self) -> Mapping[str, str]:
        return {
            member.name: member.value if isinstance(member.value, str) else member.value_source
            for member in self._members()
            if member.value_source != "null"
        }

    def as_values(self) -> Mapping[str, object]:
        return {member.name: _typed(member) for member in self._members()}

    def as_json(self) -> bytes:
        if _RESULT_NAME_START not in self._line:
            return self._line
        kept = (member.source for member in self._members() if member.name not in RESULT_COLUMNS)
        return b"{%b}" % ", ".join(kept).encode()

    def _members(self) -> Iterator[_Member]:
        self.fields()  # the scan below trusts the line to be a valid object
        text, end = self._line.decode(), 0
        while before_name := _BEFORE_NAME.match(text, end):
            name, end = DECODER.raw_decode(text, before_name.end())
            before_value = _BEFORE_VALUE.match(text, end)
            assert before_value
            value, end = DECODER.raw_decode(text, before_value.end())
            yield _Member(name, value, text[before_value.end() : end], text[before_name.end() : end])


def _typed(member: _Member) -> object:
    """A number stays text unless it would be spelled the same again."""
    source = member.value_source
    if _SHORT_NUMBER.fullmatch(source) and str(number := json.loads(source)) == source:
        return number
    return source if isinstance(member.value, list | dict) else member.value


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while containers := [item for item in level if isinstance(item, list | dict)]:
        depth += 1
        level = [
            inner for item in containers for inner in (item.values() if isinstance(item, dict) else item)
        ]
    return depth
