"""Put text into some columns of a sheet's rows, and leave the other cells as they are."""

import re
from collections.abc import Iterable, Iterator, Sequence

from yomifuda.core.errors import OutputError
from yomifuda.files.xlsx.cell_xml import text_cell
from yomifuda.files.xlsx.references import Area, column_letters, column_number
from yomifuda.files.xlsx.sheet_xml import attribute
from yomifuda.files.xlsx.writing import check_position

# An optional hint of the columns that a row uses, which would now be wrong.
_SPANS = re.compile(rb"""\sspans=["'][^"']*["']""")
_TAG_START = re.compile(rb"(</?)(?=\w)")


class RowEditor:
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
        pending = _rising(values)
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
                raise OutputError(
                    f"cannot replace {letters.decode()}{number}, as other columns share its formula; "
                    "rename or delete that column"
                )
        self.replaced_formulas += 1

    def _prefixed(self, xml: bytes) -> bytes:
        return _TAG_START.sub(rb"\g<1>" + self._prefix, xml) if self._prefix else xml


def _rising(values: Iterable[tuple[int, Sequence[str]]]) -> Iterator[tuple[int, Sequence[str]]]:
    previous = 0
    for number, texts in values:
        if number <= previous:
            raise OutputError(f"row {number} cannot be written after row {previous}")
        previous = number
        yield number, texts
