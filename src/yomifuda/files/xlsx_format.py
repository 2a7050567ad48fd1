"""A workbook's sheet as a table. The `xlsx` package is imported late, to keep `--help` quick."""

from collections.abc import Iterator
from datetime import date, time
from itertools import chain
from typing import IO

from yomifuda.files.grid import GridRow, Record, grid_rows
from yomifuda.files.rows import RESULT_COLUMNS, WHY_COLUMN, Layout, Row, TaggedRows, cell_text
from yomifuda.files.source import Source


def records(source: Source) -> Iterator[Record]:
    from yomifuda.files.xlsx import read_sheet

    if source.sheet is None:
        _remark_on_sheet(source)
    previous = 0
    for number, cells in read_sheet(source.path, source.sheet):
        yield from ((blank, ()) for blank in range(previous + 1, number))
        yield number, cells
        previous = number


def _remark_on_sheet(source: Source) -> None:
    """The first sheet may be only a cover."""
    from yomifuda.files.xlsx.package import open_package, worksheets
    from yomifuda.files.xlsx.survey import choose_sheet

    with open_package(source.path) as package:
        used = choose_sheet(package, None).sheet
        others = ", ".join(
            f'"{sheet.name}"' for sheet in worksheets(package) if sheet.visible and sheet != used
        )
    if others:
        source.remark(f'Read the sheet "{used.name}" of {source.name}; --sheet chooses another: {others}.')


def read(source: Source) -> Iterator[Row]:
    return grid_rows(source, records(source), delimited=False)


def write(file: IO[bytes], layout: Layout, rows: TaggedRows) -> None:
    from yomifuda.files.xlsx import write_workbook

    if layout.origin:
        _write_copy(file, layout, layout.origin, rows)
        return
    values = (
        [*map(_cell, map(row.as_values().get, layout.headings)), *layout.result_cells(result)]
        for row, result in rows
    )
    write_workbook(file, layout.header, values)


def _write_copy(file: IO[bytes], layout: Layout, origin: Source, rows: TaggedRows) -> None:
    from yomifuda.files.xlsx import write_into_copy

    remaining = iter(rows)
    first = next(remaining)
    assert isinstance(first[0], GridRow)
    # Reasons from an earlier run would explain other tags, so they are emptied.
    stale = [""] if WHY_COLUMN in first[0].fields() and not layout.why else []
    columns = RESULT_COLUMNS if stale else layout.result_columns

    def values() -> Iterator[tuple[int, list[str]]]:
        for row, result in chain([first], remaining):
            assert isinstance(row, GridRow)
            yield row.number, layout.result_cells(result) + stale

    layout.losses += write_into_copy(
        file, origin.path, origin.sheet, first[0].header_number, columns, values()
    )


def _cell(value: object) -> object:
    """Text for a value that a workbook would change, or has no type for."""
    if isinstance(value, int | float):
        return value if abs(value) < 1e15 else cell_text(value)
    if isinstance(value, date | time) and getattr(value, "tzinfo", None) is None and value == value:
        return value
    return value if value is None or isinstance(value, str) else cell_text(value)
