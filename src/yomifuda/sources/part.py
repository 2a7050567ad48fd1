"""One input's rows, and the documents that its columns make."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice, tee
from typing import Any

from yomifuda.core.documents import Document
from yomifuda.core.errors import InputError
from yomifuda.sources.cells import tags_of, text_of
from yomifuda.sources.columns import (
    CHARACTERS_JUDGED,
    ColumnChoice,
    assign_roles,
    column_error,
    evident_text_column,
    find,
)
from yomifuda.sources.limits import LONGEST_ROW, MOST_COLUMNS, too_long, too_wide
from yomifuda.sources.rows import RESULT_COLUMNS, Row
from yomifuda.sources.source import Source

SAMPLE_ROWS = 200


class Part:
    """One input, with columns of its own. Holds no rows: `read_rows` starts a new pass at each call."""

    def __init__(
        self,
        name: str,
        read_rows: Callable[[], Iterator[Row]],
        choice: ColumnChoice,
        source: Source | None = None,
        is_slow_to_start: bool = False,
    ):
        self.name = name
        self.source = source
        self.headings: dict[str, str] = {}
        self.guessed_text_column: str | None = None
        self.has_own_tags = False  # among the documents read so far
        self._read_rows = read_rows
        self._begun: Iterator[Row] | None = None
        self._choice = choice
        self.roles = assign_roles(choice, ())
        self._seen_columns = set(RESULT_COLUMNS)

        rows = read_rows()
        if is_slow_to_start:  # then the first pass goes on from the sample's
            rows, self._begun = tee(rows)
        sample = [_start_of(self._fields(row)) for row in islice(rows, SAMPLE_ROWS)]
        if not sample:
            if source and source.path.is_dir():
                raise InputError(f"{name} has no .md, .txt or .html notes; for a table, name its file")
            raise InputError(f"{name} is empty: it has no rows to tag")
        for chosen in choice.names():
            self._require_column(chosen)
        if not self.roles.text:
            self._guess_text_column(sample)

    def read_rows(self) -> Iterator[Row]:
        begun, self._begun = self._begun, None
        return begun or self._read_rows()

    def documents(self) -> Iterator[Document]:
        return (self._document(row, self._fields(row)) for row in self.read_rows())

    def record(self, row: Row) -> tuple[str, Row, Document]:
        fields = self._fields(row)
        return self._text(row, fields, self.roles.id), row, self._document(row, fields)

    def _fields(self, row: Row) -> Mapping[str, Any]:
        """Any row may bring new columns, since JSON objects need not be alike."""
        fields = row.fields()
        if not self._seen_columns.issuperset(fields):
            new = [column for column in fields if column not in self._seen_columns]
            self._seen_columns.update(new)
            if len(self.headings) + len(new) > MOST_COLUMNS:
                raise too_wide(row.place)
            self.headings.update({column: row.headings.get(column, column) for column in new})
            self.roles = assign_roles(self._choice, self.headings)
        return fields

    def _require_column(self, name: str) -> None:
        rows = self._read_rows()
        while not find(name, self.headings):
            if (row := next(rows, None)) is None:
                raise column_error(f'{self.name} has no column "{name}"', self.headings)
            self._fields(row)

    def _guess_text_column(self, sample: Sequence[Mapping[str, Any]]) -> None:
        column = evident_text_column(self.roles, self.headings, sample)
        if column is None:
            problem = f"name the text column of {self.name} with --text-column (text_column= in Python)"
            raise column_error(problem, self.headings)
        self.guessed_text_column = column
        self._choice = self._choice._replace(text=(column,))
        self.roles = assign_roles(self._choice, self.headings)

    def _document(self, row: Row, fields: Mapping[str, Any]) -> Document:
        roles = self.roles
        tags = tuple(tag for column in roles.tags for tag in tags_of(fields.get(column)))
        self.has_own_tags |= bool(tags)
        text, title = self._text(row, fields, roles.text), self._text(row, fields, roles.title)
        if len(text) + len(title) > LONGEST_ROW:
            raise too_long(row.place)
        return Document(text, title, tags)

    @staticmethod
    def _text(row: Row, fields: Mapping[str, Any], columns: list[str]) -> str:
        parts = []
        for column in columns:
            try:
                parts.append(text_of(fields.get(column)))
            except TypeError as error:
                raise InputError(f'{row.place}, column "{column}": {error}') from None
        return "\n".join(filter(None, parts))


def _start_of(fields: Mapping[str, Any]) -> dict[str, str]:
    """Enough to judge the columns by, so that a sample of long rows takes little memory."""
    return {name: value[:CHARACTERS_JUDGED] for name, value in fields.items() if isinstance(value, str)}
