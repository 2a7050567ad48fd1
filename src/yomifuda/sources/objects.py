"""A table from what a Python caller passes: strings, mappings, a data frame or a path."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from yomifuda.core.errors import InputError
from yomifuda.sources.columns import ColumnChoice, distinct_names
from yomifuda.sources.files import files_table
from yomifuda.sources.formats import UNKNOWN_FORMAT, format_of
from yomifuda.sources.part import Part
from yomifuda.sources.rows import Row
from yomifuda.sources.table import Table

Texts = Iterable[str | Mapping[str, Any] | os.PathLike[str] | float | None] | str | os.PathLike[str]


def object_table(
    texts: Texts, choice: ColumnChoice, encoding: str | None = None, sheet: str | None = None
) -> Table:
    if isinstance(texts, str) and not _names_input(texts):
        raise InputError(f"pass a list of texts, not one string; for a file, {UNKNOWN_FORMAT}")
    if isinstance(texts, str | os.PathLike):
        return files_table([Path(texts)], choice, encoding, sheet)
    if hasattr(texts, "iter_rows") or hasattr(texts, "itertuples"):
        return Table([Part("the data frame", lambda: _frame_rows(texts), choice)])
    # Iterating over these would give keys, bytes or column names in place of documents.
    is_columnar = hasattr(type(texts), "columns")
    if isinstance(texts, Mapping | bytes) or is_columnar or not isinstance(texts, Iterable):
        kind = type(texts).__name__
        raise InputError(f"pass a list of strings or mappings, a data frame or a path, not a {kind}")
    items = list(texts)
    paths = [Path(item) for item in items if isinstance(item, os.PathLike)]
    if paths and len(paths) == len(items):
        return files_table(paths, choice, encoding, sheet)

    def read_rows() -> Iterator[Row]:
        for position, item in enumerate(items):
            yield Row(f"texts[{position}]", item if isinstance(item, Mapping) else {"text": item})

    return Table([Part("the list of texts", read_rows, choice)])


def _names_input(text: str) -> bool:
    # Unlike Path.is_dir, this is false for an empty or overlong name.
    return format_of(Path(text)) is not None or os.path.isdir(text)  # noqa: PTH112


def _frame_rows(frame: Any) -> Iterator[Row]:
    """From Polars or pandas, by position, with neither imported."""
    columns = distinct_names([str(column) for column in frame.columns])
    is_polars = hasattr(type(frame), "iter_rows")
    for position, values in enumerate(frame.iter_rows() if is_polars else frame.itertuples(False, None)):
        yield Row(f"texts[{position}]", dict(zip(columns, values, strict=True)))
