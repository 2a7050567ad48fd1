"""JSON and JSON Lines, read a piece at a time."""

import json
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from yomifuda.core.errors import InputError
from yomifuda.files.rows import DECODER, JsonRow, Layout, Row, TaggedRows, to_json
from yomifuda.files.source import (
    LONGEST_ROW,
    Source,
    Span,
    is_utf8,
    open_text,
    text_lines,
    too_deep,
    utf8_lines,
)
from yomifuda.messages import Message

CHUNK_CHARACTERS = 1 << 16
_SPACE = re.compile(r"[ \t\r\n]*")
_LINE_BREAK = re.compile(r"[\r\n][ \t\r\n]*")  # never inside a valid string

_ARRAY = re.compile(r"\s*\[\s*(\{|$)")


class _Scanner:
    """Cuts a stream into values as they are written. ijson would respell 1e3 and -0, and refuse NaN."""

    def __init__(self, file: IO[str]):
        self._file, self._text, self._at = file, "", 0

    def peek(self) -> str:
        """The next character after white space; empty at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            assert space
            self._at = space.end()
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self._at += found
        return found

    def value(self, place: Callable[[], str]) -> str:
        """The next value as it is spelled."""
        self.peek()
        while True:
            try:
                start, (_, self._at) = self._at, DECODER.raw_decode(self._text, self._at)
                return self._text[start : self._at]
            except RecursionError:
                raise too_deep(place()) from None
            except json.JSONDecodeError as error:
                if len(self._text) - self._at > LONGEST_ROW:
                    raise InputError(
                        "files.too_long_or_bad_json", place=place(), most=LONGEST_ROW, cause=error.msg
                    ) from None
                if not self._read_more():
                    raise InputError("files.bad_json", place=place(), cause=error.msg) from None

    def _read_more(self) -> bool:
        rest = self._text[self._at :]
        more = self._file.read(max(CHUNK_CHARACTERS, len(rest)))
        self._text, self._at = rest + more, 0
        return bool(more)


def read(source: Source) -> Iterator[Row]:
    """An array of objects or strings, or objects one after another."""
    with open_text(source) as file:
        scanner = _Scanner(file)
        is_array = scanner.take("[")
        number = 0
        while scanner.peek() not in ("]", ""):
            number += 1
            place = partial(Message, "files.item", name=source.name, number=number)
            if is_array and number > 1 and not scanner.take(","):
                raise InputError("files.json_no_comma", place=place())
            value = _LINE_BREAK.sub("", scanner.value(place))
            is_text = value.startswith('"') or value == "null"
            yield JsonRow(place, (f'{{"text": {value}}}' if is_text else value).encode())
        if scanner.take("]") != is_array or scanner.peek():
            raise InputError("files.json_bad_end", name=source.name)


def read_lines(source: Source) -> Iterator[Row]:
    if not source.span and _is_array(source):
        yield from read(source)
        return
    place = source.place
    for number, line in enumerate(utf8_lines(source), 1):
        content = line.strip()
        if content[:1] != b"{" or content[-1:] != b"}":
            content = _trimmed(content)
        if content:
            yield JsonRow(partial(place, number), content)


def _trimmed(line: bytes) -> bytes:
    """Less any other white space, and the BOM that each of several concatenated files has."""
    text = line.decode(errors="surrogateescape").strip().lstrip("\ufeff").lstrip()
    return text.encode(errors="surrogateescape")


def _is_array(source: Source) -> bool:
    """Whether it is JSON, saved under the name of JSON Lines."""
    return bool(_ARRAY.match(next(text_lines(source), "")))


def cut_lines(source: Source, size: int) -> list[Span]:
    """Of about `size` bytes each. There are none if a line feed's byte does not safely end a row."""
    if _is_array(source) or not is_utf8(source):
        return []
    spans, start, end = [], 0, source.current_version().size
    with source.open() as file:
        while start < end:
            file.seek(start + size)
            if len(file.readline(LONGEST_ROW)) == LONGEST_ROW:
                return []
            spans.append(Span(start, start := min(file.tell(), end)))
    return spans


def join_lines(file: IO[bytes], parts: Iterable[Path]) -> None:
    for path in parts:
        with path.open("rb") as part:
            shutil.copyfileobj(part, file)


def write_lines(file: IO[bytes], layout: Layout, rows: TaggedRows) -> None:
    """Results are spliced into the original line."""
    for row, result in rows:
        unclosed = row.as_json()[:-1].rstrip()
        added = to_json(layout.result_values(result))[1:]
        file.write(b"".join((unclosed, b"" if unclosed == b"{" else b", ", added, b"\n")))
