"""JSON Lines. Results are spliced into the original line."""

import re
from collections.abc import Iterator
from typing import IO

from yomifuda.files import json_format
from yomifuda.files.rows import JsonRow, Layout, Row, TaggedRows, to_json
from yomifuda.files.source import Source, text_lines

_ARRAY = re.compile(r"\s*\[\s*(\{|$)")


def read(source: Source) -> Iterator[Row]:
    if _ARRAY.match(next(text_lines(source), "")):  # JSON, saved under this name
        yield from json_format.read(source)
        return
    for number, line in enumerate(text_lines(source), 1):
        if content := line.strip().removeprefix("\ufeff"):  # joined files each bring their mark
            yield JsonRow(source.place(number), content.encode())


def write(file: IO[bytes], layout: Layout, rows: TaggedRows) -> None:
    for row, result in rows:
        unclosed = row.as_json()[:-1].rstrip()
        added = to_json(layout.result_values(result))[1:]
        file.write(b"".join((unclosed, b"" if unclosed == b"{" else b", ", added, b"\n")))
