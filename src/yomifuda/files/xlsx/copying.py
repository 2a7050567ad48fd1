"""Copy a workbook part by part, with columns added to its sheets. Libraries would rewrite the rest too."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, starmap
from pathlib import Path
from typing import IO, NamedTuple, cast
from zipfile import ZipFile

from yomifuda.core.documents import DocumentTags
from yomifuda.core.errors import OutputError
from yomifuda.files.grid import GridRow
from yomifuda.files.rows import RESULT_COLUMNS, Layout, TaggedRows
from yomifuda.files.source import Source
from yomifuda.files.xlsx.package import (
    Area,
    SheetXml,
    attribute,
    column_letters,
    column_number,
    linked_parts,
    links_of,
    links_part,
    open_package,
    read_part,
    workbook_part,
)
from yomifuda.files.xlsx.sheets import SheetExtent, measure, read_sheet
from yomifuda.files.xlsx.writing import check_position, escaped, new_package, text_cell, write_part
from yomifuda.messages import Message

_RANGE = rb"""(<(?:[\w.-]+:)?(?:%b)\s(?:[^>]*?\s)?ref=["'])([$A-Z]+\d+(?::[$A-Z]+\d+)?)(?=["'])"""
_COLUMN = re.compile(rb"<([\w.-]+:|)col\s[^>]*?(?:/>|>\s*</\1col>)")
_PLACEMENT = re.compile(rb"""\s(?:min|max)=["'][^"']*["']""")
_TABLE_COLUMNS = re.compile(rb"(?s)<([\w.-]+:|)tableColumns\b[^>]*>(.*)</\1tableColumns>")
_ADDED_WIDTH = 30

# An optional hint of the columns that a row uses, which would now be wrong.
_SPANS = re.compile(rb"""\sspans=["'][^"']*["']""")
_TAG_START = re.compile(rb"(</?)(?=\w)")

_LISTED_PART = re.compile(rb"<((?:[\w.-]+:)?(?:Override|Relationship))\s[^>]*?(?:/>|>\s*</\1>)")
_MACRO_OR_TEMPLATE = re.compile(
    rb"application/vnd\.[\w.-]+\.(?:macroEnabled|template)\.main\+xml",
)
_WORKBOOK_TYPE = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"


class _Addition(NamedTuple):
    """New columns with these names, to the right of column `after`.

    A filter or table is widened to take them in, or sorting would part the rows from their tags.
    """

    names: Sequence[str]
    after: int
    header_row: int

    @property
    def last(self) -> int:
        return self.after + len(self.names)

    def adjoins(self, area: Area) -> bool:
        return area.top == self.header_row and area.right == self.after


def _widen_head(head: bytes, prefix: bytes, added: _Addition, last_row: int) -> bytes:
    def dimension(found: re.Match[bytes]) -> bytes:
        area = Area.parse(found[2])
        area = area._replace(right=max(area.right, added.last), bottom=max(area.bottom, last_row))
        return found[1] + bytes(area)

    if not added.names:
        return head
    return _show_columns(re.sub(_RANGE % b"dimension", dimension, head), prefix, added)


def _widen_filter(xml: bytes, added: _Addition) -> bytes:
    def widened(found: re.Match[bytes]) -> bytes:
        area = Area.parse(found[2])
        return found[1] + bytes(area._replace(right=added.last)) if added.adjoins(area) else found[0]

    return re.sub(_RANGE % b"autoFilter|table", widened, xml)


def _table_area(xml: bytes) -> Area:
    return Area.parse(re.findall(_RANGE % b"table", xml)[0][1])


def _widen_table(xml: bytes, added: _Addition) -> bytes | None:
    """None for a table that cannot grow: one that is elsewhere, has no header, or is filled by a query."""
    if not added.adjoins(_table_area(xml)) or re.search(rb'headerRowCount="0"|tableType="(?!worksheet)', xml):
        return None

    def columns(found: re.Match[bytes]) -> bytes:
        prefix, content = found.groups()
        ids = [
            int(attribute(tag, b"id")) for tag in re.findall(rb"<(?:[\w.-]+:)?tableColumn\s[^>]*", content)
        ]
        for number, name in enumerate(added.names, max(ids) + 1):
            content += b'<%btableColumn id="%d" name="%b"/>' % (prefix, number, escaped(name))
        count = len(ids) + len(added.names)
        return b'<%btableColumns count="%d">%b</%btableColumns>' % (prefix, count, content, prefix)

    return _TABLE_COLUMNS.sub(columns, _widen_filter(xml, added))


def _show_columns(head: bytes, prefix: bytes, added: _Addition) -> bytes:
    """Unused columns are often hidden or narrow, so the added ones get a width of their own."""
    spans = [(added.after + 1, added.last, b' width="%d" customWidth="1"/>' % _ADDED_WIDTH)]
    for found in _COLUMN.finditer(head):
        first, last = int(attribute(found[0], b"min")), int(attribute(found[0], b"max"))
        rest = _PLACEMENT.sub(b"", found[0]).removeprefix(b"<%bcol" % prefix)
        spans += [(first, min(last, added.after), rest), (max(first, added.last + 1), last, rest)]
    columns = [
        b'<%bcol min="%d" max="%d"%b' % (prefix, *span) for span in sorted(spans) if span[0] <= span[1]
    ]
    head = re.sub(rb"</?(?:[\w.-]+:)?cols\s*/?>", b"", _COLUMN.sub(b"", head))
    cut = head.rindex(b"<")
    return b"%b<%bcols>%b</%bcols>%b" % (head[:cut], prefix, b"".join(columns), prefix, head[cut:])


class _RowEditor:
    """Puts text into some columns of a sheet's rows, and leaves the other cells as they are."""

    def __init__(self, prefix: bytes, targets: Sequence[int], header_row: int) -> None:
        self.replaced_formulas = 0
        self._prefix, self._targets, self._header_row = prefix, targets, header_row
        self._first_target = min(targets, default=0)
        self._in_order = list(targets) == sorted(set(targets))
        self._letters = [column_letters(column) for column in targets]
        self._cell_start = b'<%bc r="' % prefix
        self._row_start = b'<%brow r="' % prefix
        self._row_end = b"</%brow>" % prefix
        prefix = re.escape(prefix)
        self._cell = re.compile(rb'(?s)<%bc r="([A-Z]+)[^>]*+(?:(?<=/)>|>.*?</%bc\s*>)' % (prefix, prefix))
        self._formula = re.compile(rb"<%bf[\s/>][^>]*" % prefix)

    def edit(self, blocks: Iterable[bytes], values: Iterable[tuple[int, Sequence[str]]]) -> Iterator[bytes]:
        pending = iter(values)
        change = next(pending, None)
        for block in blocks:
            before, *rows = block.split(self._row_start)
            yield before
            for row in rows:
                number = int(row[: row.index(b'"')])
                while change and change[0] < number:
                    yield self._new_row(*change)
                    change = next(pending, None)
                if change and change[0] == number:
                    yield self._edited_row(row, *change)
                    change = next(pending, None)
                else:
                    yield self._row_start + row
        while change:
            yield self._new_row(*change)
            change = next(pending, None)

    def _new_row(self, number: int, texts: Sequence[str]) -> bytes:
        check_position(1, number)
        return self._edited_row(b'%d"/>' % number, number, texts)

    def _edited_row(self, row: bytes, number: int, texts: Sequence[str]) -> bytes:
        attributes, _, rest = row.partition(b">")
        content = b"" if attributes.endswith(b"/") else rest[: rest.rindex(self._row_end[:-1])]
        if self._can_append(content) and number != self._header_row:
            cells = [text_cell(name, number, text) for name, text in zip(self._letters, texts, strict=True)]
            content += self._prefixed(b"".join(cells))
        else:
            content = self._merged(content, number, texts)
        attributes = _SPANS.sub(b"", attributes.removesuffix(b"/"))
        return b"%b%b>%b%b" % (self._row_start, attributes, content, self._row_end)

    def _can_append(self, content: bytes) -> bool:
        last = self._cell.match(content, content.rfind(self._cell_start))
        ends_in_a_cell = last is not None and last.end() == len(content)
        return bool(
            last and ends_in_a_cell and column_number(last[1]) < self._first_target and self._in_order
        )

    def _merged(self, content: bytes, number: int, texts: Sequence[str]) -> bytes:
        found = list(self._cell.finditer(content))
        cells = {column_number(cell[1]): cell[0] for cell in found}
        for column, letters, text in zip(self._targets, self._letters, texts, strict=True):
            old = cells.get(column, b"")
            if formula := self._formula.search(old):
                self._drop_formula(formula[0], letters, number)
            if number == self._header_row and not old:
                old = cells.get(column - 1, b"")
            style = attribute(old, b"s")
            cells[column] = self._prefixed(text_cell(letters, number, text, style and b' s="%b"' % style))
        after_cells = content[found[-1].end() :] if found else content
        return b"".join([cells[column] for column in sorted(cells)]) + after_cells

    def _drop_formula(self, formula: bytes, letters: bytes, number: int) -> None:
        if shared := attribute(formula, b"ref"):
            area = Area.parse(shared)
            if not set(range(area.left, area.right + 1)) <= set(self._targets):
                raise OutputError("files.shared_formula", cell=f"{letters.decode()}{number}")
        self.replaced_formulas += 1

    def _prefixed(self, xml: bytes) -> bytes:
        return _TAG_START.sub(rb"\g<1>" + self._prefix, xml) if self._prefix else xml


def _macro_parts(package: ZipFile) -> set[str]:
    projects = linked_parts(package, workbook_part(package), "vbaProject")
    return {*projects, *(link.part for part in projects for link in links_of(package, part).values())}


def _pruned_listing(part: str, xml: bytes, dropped: set[str]) -> bytes:
    """A list of parts without the dropped ones, so that the copy opens as .xlsx."""
    folder = posixpath.dirname(posixpath.dirname(part))

    def kept(entry: re.Match[bytes]) -> bytes:
        target = attribute(entry[0], b"PartName") or attribute(entry[0], b"Target")
        name = posixpath.normpath(posixpath.join(folder, target.decode())).lstrip("/")
        return b"" if name in dropped else entry[0]

    return _MACRO_OR_TEMPLATE.sub(_WORKBOOK_TYPE, _LISTED_PART.sub(kept, xml))


class SheetValues(NamedTuple):
    sheet: str
    header_row: int  # 0 if the sheet has none, and then the columns are added without names
    columns: Sequence[str]  # to add or replace
    values: Iterable[tuple[int, Sequence[str]]]  # by rising row number


def write_tagged_copy(file: IO[bytes], layout: Layout, origin: Source, rows: TaggedRows) -> None:
    def sheet_values(sheet: str, remaining: Iterator[tuple[GridRow, DocumentTags]]) -> SheetValues:
        first = next(remaining)
        # Other results of an earlier run would not match the new tags, so they are emptied.
        stale = [
            name for name in RESULT_COLUMNS if name in first[0].fields() and name not in layout.result_columns
        ]
        blanks = [""] * len(stale)
        values = ((row.number, layout.result_cells(r) + blanks) for row, r in chain([first], remaining))
        return SheetValues(sheet, first[0].header_number, [*layout.result_columns, *stale], values)

    sheets = groupby(cast(Iterable[tuple[GridRow, DocumentTags]], rows), lambda pair: pair[0].sheet)
    layout.losses += write_into_copy(file, origin.path, starmap(sheet_values, sheets))


def write_into_copy(file: IO[bytes], source: Path, sheets: Iterable[SheetValues]) -> list[str]:
    """Returns what could not be kept."""
    with open_package(source) as package, new_package(file) as copy:
        losses: list[str] = []
        formulas = sum(_write_sheet(package, copy, source, sheet, losses) for sheet in sheets)
        dropped = set()
        if formulas:
            losses.append(Message("files.lost_formulas", count=formulas))
            # A cache that Excel rebuilds, and calls damaged if it lists a cell that has no formula.
            dropped = set(linked_parts(package, workbook_part(package), "calcChain"))
        if macros := _macro_parts(package):
            losses.append(Message("files.lost_macros"))
        if signatures := {name for name in package.namelist() if name.startswith("_xmlsignatures/")}:
            losses.append(Message("files.lost_signature"))
        _copy_other_parts(package, copy, dropped | macros | signatures)
    return losses


def _write_sheet(package: ZipFile, copy: ZipFile, source: Path, new: SheetValues, losses: list[str]) -> int:
    """Returns how many formulas were replaced."""
    sheet, header_row, columns, values = new
    extent = measure(package, sheet)
    part = extent.sheet.part
    tables = {name: read_part(package, name) for name in linked_parts(package, part, "table")}
    places = _header_places(source, extent, header_row)
    new_names = [name for name in columns if name not in places]
    added = _Addition(new_names, _last_used_column(extent, tables.values(), header_row), header_row)
    check_position(added.last, header_row)
    places.update({name: column for column, name in enumerate(new_names, added.after + 1)})

    with package.open(part) as stream:
        xml = SheetXml(stream, str(source))
        editor = _RowEditor(xml.prefix, [places[name] for name in columns], header_row)
        changes = chain([(header_row, columns)] if header_row else [], values)
        write_part(copy, part, _sheet(xml, editor.edit(xml.blocks(), changes), added, extent))
    losses += _write_tables(copy, tables, added)
    return editor.replaced_formulas


def _header_places(source: Path, extent: SheetExtent, header_row: int) -> dict[str, int]:
    rows = read_sheet(source, extent.sheet.name)
    number, cells = next((row for row in rows if row[0] >= header_row), (0, []))
    places: dict[str, int] = {}
    for column, cell in enumerate(cells if number == header_row else [], 1):
        if isinstance(cell, str):
            places.setdefault(cell.strip(), column)
    return places


def _last_used_column(extent: SheetExtent, tables: Iterable[bytes], header_row: int) -> int:
    # Text put into the empty part of a merged cell would not show.
    areas = [*extent.merged, *map(_table_area, tables)]
    return max([extent.last_column, *(area.right for area in areas if area.bottom >= header_row)])


def _sheet(xml: SheetXml, rows: Iterable[bytes], added: _Addition, extent: SheetExtent) -> Iterator[bytes]:
    yield _widen_head(xml.head, xml.prefix, added, extent.last_row)
    yield from rows
    yield _widen_filter(xml.tail, added)


def _write_tables(copy: ZipFile, tables: dict[str, bytes], added: _Addition) -> list[str]:
    losses: list[str] = []
    for part, xml in tables.items():
        widened = _widen_table(xml, added) if added.names else xml
        area = _table_area(xml)
        if widened is None and area.top <= added.header_row <= area.bottom:
            column = column_letters(added.last).decode()
            losses.append(Message("files.lost_sorting", area=bytes(area).decode(), column=column))
        write_part(copy, part, [widened or xml])
    return losses


def _copy_other_parts(package: ZipFile, copy: ZipFile, dropped: set[str]) -> None:
    skipped = {*copy.namelist(), *dropped, *map(links_part, dropped)}
    for part in dict.fromkeys(package.namelist()):
        if part in skipped or part.endswith("/"):
            continue
        if part.endswith(".rels") or part == "[Content_Types].xml":
            write_part(copy, part, [_pruned_listing(part, read_part(package, part), dropped)])
        else:
            with package.open(part) as stream:
                write_part(copy, part, iter(partial(stream.read, 1 << 20), b""))
