"""Copy a workbook part by part, with columns added to one sheet."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO
from zipfile import ZipFile

from yomifuda.files.xlsx import layout, pruning
from yomifuda.files.xlsx.package import linked_parts, links_part, open_package, read_part
from yomifuda.files.xlsx.reading import load_sheet, rows_of
from yomifuda.files.xlsx.references import column_letters
from yomifuda.files.xlsx.row_editor import RowEditor
from yomifuda.files.xlsx.sheet_xml import SheetXml
from yomifuda.files.xlsx.survey import Survey, choose_sheet
from yomifuda.files.xlsx.writing import check_position, new_package, write_part


def write_into_copy(
    file: IO[bytes],
    source: Path,
    sheet: str | None,
    header_row: int,
    columns: Sequence[str],
    values: Iterable[tuple[int, Sequence[str]]],
) -> list[str]:
    """Add or replace `columns`, given `values` by rising row number. Returns what could not be kept.

    A `header_row` of 0 means that the sheet has none, and the columns are added without names.
    """
    with open_package(source) as package, new_package(file) as copy:
        survey = choose_sheet(package, sheet)
        part = survey.sheet.part
        tables = {name: read_part(package, name) for name in linked_parts(package, part, "table")}
        places = _header_places(source, survey, header_row)
        new_names = [name for name in columns if name not in places]
        added = layout.Addition(new_names, _last_used_column(survey, tables.values(), header_row), header_row)
        check_position(added.last, header_row)
        places.update({name: column for column, name in enumerate(new_names, added.after + 1)})

        with package.open(part) as stream:
            xml = SheetXml(stream, str(source))
            editor = RowEditor(xml.prefix, [places[name] for name in columns], header_row)
            changes = chain([(header_row, columns)] if header_row else [], values)
            write_part(copy, part, _sheet(xml, editor.edit(xml.blocks(), changes), added, survey))
        losses = _write_tables(copy, tables, added)
        dropped = set()
        if editor.replaced_formulas:
            losses.append(f"{editor.replaced_formulas:,} formula(s) in the replaced columns")
            dropped |= pruning.calculation_chain(package)
        if macros := pruning.macro_parts(package):
            losses.append("macros, which an .xlsx file cannot hold")
        if signatures := pruning.signature_parts(package):
            losses.append("the digital signature, which no longer matches")
        _copy_other_parts(package, copy, dropped | macros | signatures)
    return losses


def _header_places(source: Path, survey: Survey, header_row: int) -> dict[str, int]:
    rows = rows_of(load_sheet(source, survey.sheet.name))
    number, cells = next((row for row in rows if row[0] >= header_row), (0, []))
    places: dict[str, int] = {}
    for column, cell in enumerate(cells if number == header_row else [], 1):
        if isinstance(cell, str):
            places.setdefault(cell.strip(), column)
    return places


def _last_used_column(survey: Survey, tables: Iterable[bytes], header_row: int) -> int:
    # Text put into the empty part of a merged cell would not show.
    areas = [*survey.merged, *map(layout.table_area, tables)]
    return max([survey.last_column, *(area.right for area in areas if area.bottom >= header_row)])


def _sheet(xml: SheetXml, rows: Iterable[bytes], added: layout.Addition, survey: Survey) -> Iterator[bytes]:
    yield layout.widen_head(xml.head, xml.prefix, added, survey.last_row)
    yield from rows
    yield layout.widen_filter(xml.tail, added)


def _write_tables(copy: ZipFile, tables: dict[str, bytes], added: layout.Addition) -> list[str]:
    losses = []
    for part, xml in tables.items():
        widened = layout.widen_table(xml, added) if added.names else xml
        area = layout.table_area(xml)
        if widened is None and area.top <= added.header_row <= area.bottom:
            losses.append(
                f"sorting by whole rows: the table at {bytes(area).decode()} "
                f"could not be widened to column {column_letters(added.last).decode()}"
            )
        write_part(copy, part, [widened or xml])
    return losses


def _copy_other_parts(package: ZipFile, copy: ZipFile, dropped: set[str]) -> None:
    skipped = {*copy.namelist(), *dropped, *map(links_part, dropped)}
    for part in dict.fromkeys(package.namelist()):
        if part in skipped or part.endswith("/"):
            continue
        if pruning.is_listing(part):
            write_part(copy, part, [pruning.pruned_listing(part, read_part(package, part), dropped)])
        else:
            with package.open(part) as stream:
                write_part(copy, part, iter(partial(stream.read, 1 << 20), b""))
