"""One row of a table."""

import base64
import json
import math
from collections.abc import Iterable, Mapping
from typing import Any

from yomifuda.core.documents import DocumentTags, TagReason
from yomifuda.sources.cells import is_missing, text_of

TAGS_COLUMN = "auto_tags"
TOPIC_COLUMN = "auto_topic"
WHY_COLUMN = "auto_why"
RESULT_COLUMNS = (TAGS_COLUMN, TOPIC_COLUMN, WHY_COLUMN)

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
    plain = _plain(value)
    if plain is None or isinstance(plain, str):
        return plain or ""
    return str(plain) if type(plain) in (int, float) else _encode_json(plain)


def reason_text(detail: TagReason) -> str:
    """Such as `battery (0.82): in the title; mentioned 3 times`."""
    scored = f"{detail.tag} ({detail.score:.3g})"
    return f"{scored}: {'; '.join(detail.reasons)}" if detail.reasons else scored


class Row:
    """A format that spells values in its own way overrides the `as_` methods to keep them as they came."""

    def __init__(self, place: str, fields: Mapping[str, Any], headings: Mapping[str, str] | None = None):
        self.place = place  # for messages, such as "reviews.csv, line 7"
        self._fields = fields
        self.headings = headings or {}  # column -> heading in the file, where the two differ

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
