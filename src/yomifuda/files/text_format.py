"""One document a line, unless the text is plainly a table, as Excel's "Unicode Text" is."""

from collections.abc import Iterator

from yomifuda.files import csv_format
from yomifuda.files.rows import Row
from yomifuda.files.source import Source, text_lines


def read(source: Source) -> Iterator[Row]:
    separator = csv_format.find_separator(source)
    if separator and _is_table(source, separator):
        source.remark(f"Read {source.name} as a table with a header.")
        yield from csv_format.read(source, separator)
        return
    for number, line in enumerate(text_lines(source), 1):
        if line.strip():
            yield Row(source.place(number), {"text": line.rstrip("\r\n")})


def _is_table(source: Source, separator: str) -> bool:
    rows = csv_format.first_rows(source, separator)
    if any(len(cells) > 1 and source.is_named_in(cells) for cells in rows[:1]):
        return True
    if separator == "\t":
        return any(cells[0] for cells in rows if len(cells) > 1)  # or else the lines are only indented
    # Prose has a space after its commas, and not as many of them in every line.
    is_even = len(rows) > 2 and len(set(map(len, rows))) == 1
    return is_even and not any(cell.startswith(" ") or cell.endswith(("。", ".")) for cell in rows[0])
