"""Rows that can be read again and again: first as documents, then to be written out with their tags."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from yomifuda.core.documents import Document, DocumentTags
from yomifuda.core.errors import InputError
from yomifuda.sources.cells import tags_of, text_of
from yomifuda.sources.columns import ColumnChoice, assign_roles, column_error, evident_text_column, find
from yomifuda.sources.rows import RESULT_COLUMNS, Row, TaggedRows

SAMPLE_ROWS = 200


class Table:
    """Holds no rows: `read_rows` starts a new pass at each call."""

    def __init__(self, name: str, read_rows: Callable[[], Iterator[Row]], choice: ColumnChoice):
        self.name = name
        self.headings: dict[str, str] = {}  # column -> heading; complete once the documents have been read
        self.guessed_text_column: str | None = None
        self._read_rows = read_rows
        self._choice = choice
        self._roles = assign_roles(choice, ())
        self._seen_columns = set(RESULT_COLUMNS)

        sample = [self._fields(row) for row in islice(read_rows(), SAMPLE_ROWS)]
        if not sample:
            raise InputError(f"{name} is empty: it has no rows to tag")
        for chosen in choice.names():
            self._require_column(chosen)
        if not self._roles.text:
            self._guess_text_column(sample)

    def documents(self) -> Iterator[Document]:
        return map(self._document, self._read_rows())

    def documents_at(self, positions: Collection[int]) -> dict[int, tuple[str, Document]]:
        """The id, which may be empty, and the document at each position."""
        return {
            position: (self._text(row, row.fields(), self._roles.id), self._document(row))
            for position, row in enumerate(self._read_rows())
            if position in positions
        }

    def rows_with(self, results: Iterable[DocumentTags]) -> TaggedRows:
        rows = self._read_rows()
        for result in results:
            if (row := next(rows, None)) is None:
                raise changed_error(self.name)
            yield row, result
        if next(rows, None):
            raise changed_error(self.name)

    def _fields(self, row: Row) -> Mapping[str, Any]:
        """Any row may bring new columns, since JSON objects need not be alike."""
        fields = row.fields()
        if not self._seen_columns.issuperset(fields):
            new = [column for column in fields if column not in self._seen_columns]
            self._seen_columns.update(new)
            self.headings.update({column: row.headings.get(column, column) for column in new})
            self._roles = assign_roles(self._choice, self.headings)
        return fields

    def _require_column(self, name: str) -> None:
        rows = self._read_rows()
        while not find(name, self.headings):
            if (row := next(rows, None)) is None:
                raise column_error(f'{self.name} has no column "{name}"', self.headings)
            self._fields(row)

    def _guess_text_column(self, sample: list[Mapping[str, Any]]) -> None:
        column = evident_text_column(self._roles, self.headings, sample)
        if column is None:
            problem = f"name the text column of {self.name} with --text-column (text_column= in Python)"
            raise column_error(problem, self.headings)
        self.guessed_text_column = column
        self._choice = self._choice._replace(text=(column,))
        self._roles = assign_roles(self._choice, self.headings)

    def _document(self, row: Row) -> Document:
        fields = self._fields(row)
        roles = self._roles
        tags = tuple(tag for column in roles.tags for tag in tags_of(fields.get(column)))
        return Document(self._text(row, fields, roles.text), self._text(row, fields, roles.title), tags)

    @staticmethod
    def _text(row: Row, fields: Mapping[str, Any], columns: list[str]) -> str:
        parts = []
        for column in columns:
            try:
                parts.append(text_of(fields.get(column)))
            except TypeError as error:
                raise InputError(f'{row.place}, column "{column}": {error}') from None
        return "\n".join(filter(None, parts))


def changed_error(name: str) -> InputError:
    return InputError(f"{name} changed while it was being tagged; run again")
