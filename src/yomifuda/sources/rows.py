"""One row of a table, and what a file format provides to read and write rows."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple

from yomifuda.core.documents import DocumentTags, TagReason

TAGS_COLUMN = "auto_tags"
TOPIC_COLUMN = "auto_topic"
WHY_COLUMN = "auto_why"
RESULT_COLUMNS = (TAGS_COLUMN, TOPIC_COLUMN, WHY_COLUMN)

_encode_json = json.JSONEncoder(ensure_ascii=False).encode


def to_json(value: object) -> bytes:
    """UTF-8 JSON. A lone surrogate, which UTF-8 cannot hold, becomes its JSON escape."""
    return _encode_json(value).encode("utf-8", "backslashreplace")


def reason_text(detail: TagReason) -> str:
    """Such as `battery (0.82): in the title; mentioned 3 times`."""
    scored = f"{detail.tag} ({detail.score:.3g})"
    return f"{scored}: {'; '.join(detail.reasons)}" if detail.reasons else scored


class Row:
    """A format with values other than text overrides `as_cells` and `as_json` to keep them as they came."""

    def __init__(self, place: str, fields: Mapping[str, Any], headings: Mapping[str, str] | None = None):
        self.place = place  # for messages, such as "reviews.csv, line 7"
        self._fields = fields
        self.headings = headings or {}  # column -> heading in the file, where the two differ

    def fields(self) -> Mapping[str, Any]:
        """The values by column, to make a document from."""
        return self._fields

    def as_cells(self) -> Mapping[str, str]:
        """The values by column, as text."""
        return self._fields

    def as_json(self) -> bytes:
        """One JSON object, less the results of an earlier run."""
        return to_json({name: value for name, value in self._fields.items() if name not in RESULT_COLUMNS})


TaggedRows = Iterable[tuple[Row, DocumentTags]]


class Format(NamedTuple):
    read: Callable[[Path], Iterator[Row]]
    # file, column -> heading, rows, whether to add the reasons
    write: Callable[[IO[bytes], Mapping[str, str], TaggedRows, bool], None]
