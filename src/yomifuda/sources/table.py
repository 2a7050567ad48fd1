"""Rows that can be read again and again: first as documents, then to be written out with their tags."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from yomifuda.core.documents import Document, DocumentTags
from yomifuda.core.errors import InputError
from yomifuda.sources.part import Part
from yomifuda.sources.rows import Row, TaggedRows
from yomifuda.sources.source import LOG, Source


class Table:
    """One or more inputs, end to end."""

    def __init__(self, parts: Sequence[Part]):
        self.parts = parts
        self.name = ", ".join(part.name for part in parts)

    @property
    def headings(self) -> dict[str, str]:
        """Column -> heading; complete once the documents have been read."""
        return {column: heading for part in self.parts for column, heading in part.headings.items()}

    @property
    def origin(self) -> Source | None:
        """The file or folder that holds every row, if there is just one."""
        return self.parts[0].source if len(self.parts) == 1 else None

    @property
    def remarks(self) -> list[str]:
        """What the user should know about how the inputs were read."""
        return [remark for part in self.parts if part.source for remark in part.source.remarks]

    def log_remarks(self) -> None:
        """For Python callers. The command shows them itself."""
        for remark in self.remarks:
            LOG.warning(remark)

    def documents(self) -> Iterator[Document]:
        return (document for part in self.parts for document in part.documents())

    def records(self) -> Iterator[tuple[str, Row, Document]]:
        """Each row's id, which may be empty, the row and its document."""
        return (part.record(row) for part, row in self._rows())

    def documents_at(self, positions: Collection[int]) -> dict[int, tuple[str, Document]]:
        """The id and the document at each position."""
        rows = enumerate(self._rows())
        return {position: part.record(row)[::2] for position, (part, row) in rows if position in positions}

    def rows_with(self, results: Iterable[DocumentTags]) -> TaggedRows:
        rows = (row for _, row in self._rows())
        for result in results:
            if (row := next(rows, None)) is None:
                raise changed_error(self.name)
            yield row, result
        if next(rows, None):
            raise changed_error(self.name)

    def _rows(self) -> Iterator[tuple[Part, Row]]:
        return ((part, row) for part in self.parts for row in part.read_rows())


def changed_error(name: str) -> InputError:
    return InputError(f"{name} changed while it was being tagged; run again")
