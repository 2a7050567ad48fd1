"""JSON Lines. Results are spliced into the original line, so every value keeps its spelling."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple

from yomifuda.core.errors import InputError
from yomifuda.sources.lines import byte_lines, decode, line_place
from yomifuda.sources.rows import (
    RESULT_COLUMNS,
    TAGS_COLUMN,
    TOPIC_COLUMN,
    WHY_COLUMN,
    Format,
    Row,
    TaggedRows,
    to_json,
)

# Numbers stay text: no float holds 1e400, and Python refuses very long integers.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)
_BEFORE_NAME = re.compile(r'\s*[{,]\s*(?=")')
_BEFORE_VALUE = re.compile(r"\s*:\s*")
_RESULT_NAME_START = b'"auto_'


class _Member(NamedTuple):
    name: str
    value: Any
    value_source: str
    source: str


class JsonRow(Row):
    """Parsed only on demand: most rows are written back without it."""

    def __init__(self, place: str, line: bytes):
        super().__init__(place, {})
        self._line = line

    def fields(self) -> Mapping[str, Any]:
        try:
            fields = _DECODER.decode(decode(self._line, self.place))
        except json.JSONDecodeError as error:
            raise InputError(f"{self.place}: not valid JSON ({error.msg}: column {error.colno})") from None
        except RecursionError:
            raise InputError(f"{self.place}: the JSON is nested too deeply") from None
        if not isinstance(fields, dict):
            raise InputError(f'{self.place}: each line must be a JSON object, such as {{"text": "..."}}')
        return fields

    def as_cells(self) -> Mapping[str, str]:
        return {
            member.name: member.value if isinstance(member.value, str) else member.value_source
            for member in self._members()
            if member.value_source != "null"
        }

    def as_json(self) -> bytes:
        if _RESULT_NAME_START not in self._line:
            return self._line
        kept = (member.source for member in self._members() if member.name not in RESULT_COLUMNS)
        return b"{%b}" % ", ".join(kept).encode()

    def _members(self) -> Iterator[_Member]:
        self.fields()  # the scan below trusts the line to be a valid object
        text, end = self._line.decode(), 0
        while before_name := _BEFORE_NAME.match(text, end):
            name, end = _DECODER.raw_decode(text, before_name.end())
            before_value = _BEFORE_VALUE.match(text, end)
            assert before_value
            value, end = _DECODER.raw_decode(text, before_value.end())
            yield _Member(name, value, text[before_value.end() : end], text[before_name.end() : end])


def read(path: Path) -> Iterator[Row]:
    for number, line in enumerate(byte_lines(path), 1):
        if content := line.strip():
            yield JsonRow(line_place(path, number), content)


def write(file: IO[bytes], headings: Mapping[str, str], rows: TaggedRows, why: bool) -> None:
    for row, result in rows:
        unclosed = row.as_json()[:-1].rstrip()
        results: dict[str, object] = {TAGS_COLUMN: result.tags, TOPIC_COLUMN: result.topic}
        if why:
            results[WHY_COLUMN] = [
                {"tag": tag, "score": float(f"{score:.4g}"), "reasons": reasons}
                for tag, score, reasons in result.details
            ]
        added = to_json(results)[1:]
        file.write(b"".join((unclosed, b"" if unclosed == b"{" else b", ", added, b"\n")))


JSON_LINES = Format(read, write)
