"""Tables of documents from files, folders, pipes and Python values. Rows can be read again and again."""

import os
import re
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice, tee
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from yomifuda.core.documents import Document, DocumentTags
from yomifuda.core.errors import InputError, OptionError
from yomifuda.core.names import folded
from yomifuda.files.columns import (
    CHARACTERS_JUDGED,
    NO_TITLE,
    TEXT_NAMES,
    ColumnChoice,
    are_job_titles,
    assign_roles,
    column_error,
    distinct_names,
    evident_text_column,
    find,
)
from yomifuda.files.formats import UNKNOWN_FORMAT, format_of
from yomifuda.files.rows import RESULT_COLUMNS, Row, TaggedRows, tags_of, text_of
from yomifuda.files.source import (
    LOG,
    LONGEST_ROW,
    MOST_COLUMNS,
    WORD_ENCODINGS,
    Source,
    open_text,
    too_long,
    too_wide,
)
from yomifuda.messages import Message

if TYPE_CHECKING:
    from yomifuda.files.notes.folder import Folder

SAMPLE_ROWS = 200


class TablePart:
    """One input, with columns of its own. `read_rows` starts a new pass at each call.

    The columns are judged by the first rows, unless the `headings` of earlier rows are given.
    """

    def __init__(
        self,
        name: str,
        read_rows: Callable[[], Iterator[Row]],
        choice: ColumnChoice,
        source: Source | None = None,
        is_slow_to_start: bool = False,
        headings: Mapping[str, str] | None = None,
    ):
        self.name = name
        self.source = source
        self.folder: Folder | None = None
        self.headings: dict[str, str] = {}
        self.guessed_text_column: str | None = None
        self.has_own_tags = False  # among the documents read so far
        self._read_rows = read_rows
        self._begun: Iterator[Row] | None = None
        self.choice = choice
        self._seen_columns = set(RESULT_COLUMNS)
        self.add_columns(headings or {})
        if headings is None:
            self._judge_columns(is_slow_to_start)

    def _judge_columns(self, is_slow_to_start: bool) -> None:
        name, source, choice, rows = self.name, self.source, self.choice, self._read_rows()
        if is_slow_to_start:  # the first pass reuses this one, so a sheet is not loaded twice
            rows, self._begun = tee(rows)
        sample = [_start_of(self._fields(row)) for row in islice(rows, SAMPLE_ROWS)]
        if not sample:
            if source and source.path.is_dir():
                for notice in source.notices:  # they may say why
                    LOG.warning(notice)
                raise InputError("files.no_notes", name=name)
            raise InputError("files.empty", name=name)
        if source and source.found.top_headings:
            self._choose(_by_top_headings(choice, source.found.top_headings, self.headings))
        for chosen in self.choice.names():
            self._require_column(chosen)
        if choice.title is None and source and source.found.header_row:
            self._check_title(source, sample)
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
            if len(self.headings) + len(new) > MOST_COLUMNS:
                raise too_wide(row.place)
            self.add_columns({column: row.headings.get(column, column) for column in new})
        return fields

    def add_columns(self, headings: Mapping[str, str]) -> None:
        self._seen_columns.update(headings)
        self.headings.update(headings)
        self.roles = assign_roles(self.choice, self.headings)

    def _require_column(self, name: str) -> None:
        rows = self._read_rows()
        while not find(name, self.headings):
            if (row := next(rows, None)) is None:
                raise column_error(Message("files.no_column", name=self.name, column=name), self.headings)
            self._fields(row)

    def _guess_text_column(self, sample: Sequence[Mapping[str, Any]]) -> None:
        column = evident_text_column(self.roles, self.headings, sample)
        if column is None:
            raise column_error(Message("files.name_text_column", name=self.name), self.headings)
        self.guessed_text_column = column
        self._choose(self.choice._replace(text=(column,)))

    def _check_title(self, source: Source, sample: Sequence[Mapping[str, str]]) -> None:
        if self.roles.title and are_job_titles(sample, self.roles.title[0]):
            source.add_notice(Message("files.job_titles", name=self.name, column=self.roles.title[0]))
            self._choose(self.choice._replace(title=NO_TITLE))

    def _choose(self, choice: ColumnChoice) -> None:
        self.choice = choice
        self.roles = assign_roles(choice, self.headings)

    def _document(self, row: Row, fields: Mapping[str, Any]) -> Document:
        roles = self.roles
        tags: tuple[str, ...] = ()
        for column in roles.tags:
            tags += tuple(tags_of(fields.get(column)))
            self.has_own_tags |= bool(tags)
        text = self._text(row, fields, roles.text)
        title = self._text(row, fields, roles.title) if roles.title else ""
        if len(text) + len(title) > LONGEST_ROW:
            raise too_long(row.place)
        return Document(text, title, tags)

    @staticmethod
    def _text(row: Row, fields: Mapping[str, Any], columns: list[str]) -> str:
        if len(columns) == 1 and type(text := fields.get(columns[0])) is str:
            return text
        parts = []
        for column in columns:
            try:
                parts.append(text_of(fields.get(column)))
            except TypeError as error:
                place = Message("files.in_column", place=row.place, column=column)
                raise InputError("files.not_text", place=place, kind=str(error)) from None
        return "\n".join(filter(None, parts))


def _by_top_headings(choice: ColumnChoice, top: Mapping[str, str], columns: Collection[str]) -> ColumnChoice:
    """A column that is named after its question can still be chosen by its code, such as Q2."""
    by_code = {folded(heading): column for column, heading in reversed(list(top.items()))}

    def column(name: str) -> str:
        return name if find(name, columns) else by_code.get(folded(name), name)

    text, title, id_ = choice
    return ColumnChoice(tuple(map(column, text)), title and column(title), id_ and column(id_))


def _start_of(fields: Mapping[str, Any]) -> dict[str, str]:
    """Enough to judge the columns by, so that a sample of long rows takes little memory."""
    return {name: value[:CHARACTERS_JUDGED] for name, value in fields.items() if isinstance(value, str)}


class Table:
    """One or more inputs, end to end."""

    def __init__(self, parts: Sequence[TablePart]):
        self.parts = parts
        self.name = Message("files.names", names=[part.name for part in parts])

    @property
    def headings(self) -> dict[str, str]:
        """Column -> heading; complete once the documents have been read."""
        return {column: heading for part in self.parts for column, heading in part.headings.items()}

    @property
    def origin(self) -> Source | None:
        """The file or folder that holds every row, if there is just one."""
        return self.parts[0].source if len(self.parts) == 1 else None

    @property
    def notices(self) -> list[str]:
        """What the user should know about how the inputs were read."""
        return [notice for part in self.parts if part.source for notice in part.source.notices]

    def log_notices(self) -> None:
        """For Python callers. The command shows them itself."""
        for notice in self.notices:
            LOG.warning(notice)

    def documents(self) -> Iterator[Document]:
        return chain.from_iterable(part.documents() for part in self.parts)

    def records(self) -> Iterator[tuple[str, Row, Document]]:
        """Each row's id, which may be empty, the row and its document."""
        return (part.record(row) for part, row in self._rows())

    def documents_at(self, positions: Collection[int]) -> dict[int, tuple[str, Document]]:
        """The id and the document at each position."""
        rows = enumerate(self._rows())
        return {position: part.record(row)[::2] for position, (part, row) in rows if position in positions}

    def rows_with(self, results: Iterable[DocumentTags]) -> TaggedRows:
        rows = chain.from_iterable(part.read_rows() for part in self.parts)
        for result in results:
            if (row := next(rows, None)) is None:
                raise InputError("files.changed", name=self.name)
            yield row, result
        if next(rows, None):
            raise InputError("files.changed", name=self.name)

    def _rows(self) -> Iterator[tuple[TablePart, Row]]:
        return ((part, row) for part in self.parts for row in part.read_rows())


def file_table(
    path: Path, choice: ColumnChoice, encoding: str | None = None, sheet: str | None = None
) -> Table:
    return files_table([path], choice, encoding, sheet)


def files_table(
    paths: Sequence[Path],
    choice: ColumnChoice,
    encoding: str | None = None,
    sheet: str | None = None,
    shown_as: Mapping[Path, str] | None = None,
    header_row: int | None = None,
) -> Table:
    """The rows of each file or folder in turn. `shown_as` gives some of them another name in messages."""
    if sheet is not None and not any(map(_is_workbook, paths)):
        raise OptionError("files.sheet_without_workbook")
    if header_row is not None and (type(header_row) is not int or header_row < 0):
        raise OptionError("files.bad_header_row", given=repr(header_row))
    if header_row is not None and not any(kind and kind.grid for kind in map(format_of, paths)):
        raise OptionError("files.header_without_table")
    names = _folded_all((*TEXT_NAMES, *choice.names()))
    sources = (
        Source(path, (shown_as or {}).get(path, str(path)), encoding, sheet, names, header_row)
        for path in paths
    )
    return Table([_part(source, choice, len(paths) == 1) for source in sources])


def open_source(
    path: Path,
    encoding: str | None = None,
    names: Iterable[str] = (),
    likely: tuple[str, ...] = WORD_ENCODINGS,
) -> Source:
    """A word list, glossary or other file that goes with the documents. Its notices are logged."""
    source = Source(
        path,
        str(path),
        encoding,
        names=_folded_all(names),
        is_list=True,
        likely_encodings=likely,
        is_logged=True,
    )
    source.version = source.current_version()
    return source


def read_file(source: Source) -> Iterator[Row]:
    if (file_format := format_of(source.path)) is None:
        raise InputError("files.cannot_read", name=source.name, cause=UNKNOWN_FORMAT)
    return file_format.read(source)


def read_unchanged(source: Source) -> Iterator[Row]:
    source.require_unchanged()
    yield from read_file(source)
    source.require_unchanged()


def _folded_all(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(folded, names)))


def _part(source: Source, choice: ColumnChoice, is_alone: bool) -> TablePart:
    if source.path.is_dir():
        from yomifuda.files.notes.folder import Folder

        folder = Folder(source.path, source.encoding, source.add_notice)
        part = TablePart(source.name, folder.rows, choice, source)
        part.folder = folder
        return part
    source.version, read_rows = source.current_version(), partial(read_unchanged, source)
    # A sheet is loaded whole, so several are not kept waiting in memory.
    return TablePart(source.name, read_rows, choice, source, is_alone and _is_workbook(source.path))


def _is_workbook(path: Path) -> bool:
    return bool((kind := format_of(path)) and kind.has_sheets)


Texts = Iterable[str | Mapping[str, Any] | os.PathLike[str] | float | None] | str | os.PathLike[str]


def object_table(
    texts: Texts,
    choice: ColumnChoice,
    encoding: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
) -> Table:
    if isinstance(texts, str) and not _names_input(texts):
        raise InputError("files.one_string", endings=UNKNOWN_FORMAT)
    if isinstance(texts, str | os.PathLike):
        return files_table([Path(texts)], choice, encoding, sheet, header_row=header_row)
    if hasattr(texts, "iter_rows") or hasattr(texts, "itertuples"):
        return Table([TablePart(Message("files.data_frame"), lambda: _frame_rows(texts), choice)])
    # Iterating over these would give keys, bytes or column names in place of documents.
    is_columnar = hasattr(type(texts), "columns")
    if isinstance(texts, Mapping | bytes) or is_columnar or not isinstance(texts, Iterable):
        raise InputError("files.not_texts", kind=type(texts).__name__)
    items = list(texts)
    paths = [Path(item) for item in items if isinstance(item, os.PathLike)]
    if paths and len(paths) == len(items):
        return files_table(paths, choice, encoding, sheet, header_row=header_row)

    def read_rows() -> Iterator[Row]:
        for position, item in enumerate(items):
            yield Row(f"texts[{position}]", item if isinstance(item, Mapping) else {"text": item})

    return Table([TablePart(Message("files.list_of_texts"), read_rows, choice)])


def _names_input(text: str) -> bool:
    # Unlike Path.is_dir, this is false for an empty or overlong name.
    return format_of(Path(text)) is not None or os.path.isdir(text)  # noqa: PTH112


def _frame_rows(frame: Any) -> Iterator[Row]:
    """From Polars or pandas, by position, with neither imported."""
    columns = distinct_names([str(column) for column in frame.columns])
    is_polars = hasattr(type(frame), "iter_rows")
    for position, values in enumerate(frame.iter_rows() if is_polars else frame.itertuples(False, None)):
        yield Row(f"texts[{position}]", dict(zip(columns, values, strict=True)))


PIPED_NAME = Message("files.standard_input")
_SIGNATURES = {b"PK\x03\x04": ".xlsx", b"\xd0\xcf\x11\xe0": ".xls", b"PAR1": ".parquet"}
_GZIP = b"\x1f\x8b"
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[{"\]])')


def save_piped(stream: IO[bytes], folder: Path, encoding: str | None) -> Path:
    """A copy in `folder`, with the extension that its content calls for."""
    start = stream.read(4)
    packing = ".gz" if start.startswith(_GZIP) else ""
    path = folder / f"input{packing}"
    with path.open("wb") as file:
        file.write(start)
        shutil.copyfileobj(stream, file)
    if (extension := _SIGNATURES.get(start)) is None:
        with open_text(Source(path, PIPED_NAME, encoding)) as text:
            extension = ".json" if _JSON.match(text.read(1000)) else ".txt"
    return path.rename(folder / f"input{extension}{packing}")
