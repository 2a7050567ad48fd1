"""Read the values of one sheet."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, CellError

from yomifuda.files.xlsx.package import open_package
from yomifuda.files.xlsx.survey import choose_sheet

# Past this a float no longer holds every whole number, and int() would make up digits.
_EXACT = 2.0**53


def read_sheet(path: Path, sheet: str | None = None) -> Iterator[tuple[int, list[object]]]:
    """Each row that holds a value, with its number in Excel. Rows start at column A and are equally long."""
    with open_package(Path(path)) as package:
        loaded = load_sheet(Path(path), choose_sheet(package, sheet).sheet.name)
    yield from rows_of(loaded)


def load_sheet(path: Path, name: str) -> CalamineSheet:
    """Only for a sheet that `choose_sheet` has measured."""
    # Given a path, calamine would trust the file's extension over its content.
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def rows_of(sheet: CalamineSheet) -> Iterator[tuple[int, list[object]]]:
    if sheet.start is None:
        return
    # Calamine keeps the empty rows above the data, but not the empty columns to its left.
    margin: list[object] = [None] * sheet.start[1]
    for number, row in enumerate(sheet.iter_rows(preserve_errors=True, empty_as_none=True), 1):
        if row.count(None) < len(row):
            yield number, margin + [cell if type(cell) is str else _value(cell) for cell in row]


def _value(cell: object) -> object:
    if type(cell) is float:
        return int(cell) if cell.is_integer() and abs(cell) <= _EXACT else cell
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' if cell.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return cell
