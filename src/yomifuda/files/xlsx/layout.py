"""Make a sheet's size, column widths, filter and table take in the added columns.

A filter or table that stopped short of them would sort the rows away from their tags.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from yomifuda.files.xlsx.cell_xml import escaped
from yomifuda.files.xlsx.references import Area
from yomifuda.files.xlsx.sheet_xml import attribute

_RANGE = rb"""(<(?:[\w.-]+:)?(?:%b)\s(?:[^>]*?\s)?ref=["'])([$A-Z]+\d+(?::[$A-Z]+\d+)?)(?=["'])"""
_COLUMN = re.compile(rb"<([\w.-]+:|)col\s[^>]*?(?:/>|>\s*</\1col>)")
_PLACEMENT = re.compile(rb"""\s(?:min|max)=["'][^"']*["']""")
_TABLE_COLUMNS = re.compile(rb"(?s)<([\w.-]+:|)tableColumns\b[^>]*>(.*)</\1tableColumns>")
_WIDTH = 30


class Addition(NamedTuple):
    """New columns with these names, to the right of column `after`."""

    names: Sequence[str]
    after: int
    header_row: int

    @property
    def last(self) -> int:
        return self.after + len(self.names)

    def adjoins(self, area: Area) -> bool:
        return area.top == self.header_row and area.right == self.after


def widen_head(head: bytes, prefix: bytes, added: Addition, last_row: int) -> bytes:
    def dimension(found: re.Match[bytes]) -> bytes:
        area = Area.parse(found[2])
        area = area._replace(right=max(area.right, added.last), bottom=max(area.bottom, last_row))
        return found[1] + bytes(area)

    if not added.names:
        return head
    return _show_columns(re.sub(_RANGE % b"dimension", dimension, head), prefix, added)


def widen_filter(xml: bytes, added: Addition) -> bytes:
    def widened(found: re.Match[bytes]) -> bytes:
        area = Area.parse(found[2])
        return found[1] + bytes(area._replace(right=added.last)) if added.adjoins(area) else found[0]

    return re.sub(_RANGE % b"autoFilter|table", widened, xml)


def table_area(xml: bytes) -> Area:
    return Area.parse(re.findall(_RANGE % b"table", xml)[0][1])


def widen_table(xml: bytes, added: Addition) -> bytes | None:
    """None for a table that cannot grow: one that is elsewhere, has no header, or is filled by a query."""
    if not added.adjoins(table_area(xml)) or re.search(rb'headerRowCount="0"|tableType="(?!worksheet)', xml):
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

    return _TABLE_COLUMNS.sub(columns, widen_filter(xml, added))


def _show_columns(head: bytes, prefix: bytes, added: Addition) -> bytes:
    """Unused columns are often hidden or narrow, so the added ones get a width of their own."""
    spans = [(added.after + 1, added.last, b' width="%d" customWidth="1"/>' % _WIDTH)]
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
