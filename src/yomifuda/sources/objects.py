"""A table from what a Python caller passes: strings, mappings or a path."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from yomifuda.core.errors import InputError
from yomifuda.sources.columns import ColumnChoice
from yomifuda.sources.files import file_table
from yomifuda.sources.formats import UNKNOWN_FORMAT, format_of
from yomifuda.sources.rows import Row
from yomifuda.sources.table import Table

Texts = Iterable[str | Mapping[str, Any] | float | None] | str | os.PathLike[str]


def object_table(texts: Texts, choice: ColumnChoice) -> Table:
    if isinstance(texts, str) and format_of(Path(texts)) is None:
        raise InputError(f"pass a list of texts, not one string; for a file, {UNKNOWN_FORMAT}")
    if isinstance(texts, str | os.PathLike):
        return file_table(Path(texts), choice)
    # Iterating over these would give keys, bytes or column names in place of documents.
    if isinstance(texts, Mapping | bytes) or hasattr(texts, "columns") or not isinstance(texts, Iterable):
        raise InputError(f"pass a list of strings or mappings, or a path, not a {type(texts).__name__}")
    items = list(texts)

    def read_rows() -> Iterator[Row]:
        for position, item in enumerate(items):
            yield Row(f"texts[{position}]", item if isinstance(item, Mapping) else {"text": item})

    return Table("the list of texts", read_rows, choice)
