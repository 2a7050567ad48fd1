"""The inside of an .xlsx file: its limits, its zip archive of parts, and a sheet's XML."""

import posixpath
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from html import escape
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError

from yomifuda.core.errors import InputError, YomifudaError
from yomifuda.files.source import unreadable

# Excel's own.
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL_CHARACTERS = 32_767

# Ours. Calamine holds the whole rectangle from A1 to the last value, at 32 bytes a cell.
MAX_SHEET_CELLS = 30_000_000
MAX_UNPACKED_BYTES = 1 << 30
# One row, or one part that is parsed as a tree, such as the list of sheets.
MAX_PIECE_BYTES = 32 << 20


_AREA = re.compile(rb"([A-Z]{1,3})(\d+)(?::([A-Z]{1,3})(\d+))?")

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
# zipfile raises RuntimeError for a password or an unknown compression method.
_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, ValueError, RuntimeError, ElementTree.ParseError)

_READ_BYTES = 1 << 20
_DATA_START = re.compile(rb"<([\w.-]+:|)sheetData\b[^>]*?(/?)>")
_LITERAL = re.compile(rb"<!--.*?-->|<!\[CDATA\[(.*?)\]\]>|(<!(?:--|\[CDATA\[).*)", re.DOTALL)
_POSITION = re.compile(rb"""\sr\s*=\s*["']([^"']*)["']""")


@cache
def column_letters(number: int) -> bytes:
    """Columns and rows count from 1."""
    rest, last = divmod(number - 1, 26)
    return (column_letters(rest) if rest else b"") + bytes([ord("A") + last])


@cache
def column_number(letters: bytes) -> int:
    return column_number(letters[:-1]) * 26 + letters[-1] - ord("A") + 1 if letters else 0


def reference(column: int, row: int) -> bytes:
    return b"%b%d" % (column_letters(column), row)


class Area(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def parse(cls, text: bytes) -> "Area":
        found = _AREA.fullmatch(text.replace(b"$", b"").upper())
        if not found:
            raise ValueError(f"not a range of cells: {text!r}")
        left, top, right, bottom = found.groups()
        return cls(column_number(left), int(top), column_number(right or left), int(bottom or top))

    def __bytes__(self) -> bytes:
        return reference(self.left, self.top) + b":" + reference(self.right, self.bottom)


class Sheet(NamedTuple):
    name: str
    part: str
    visible: bool


class Link(NamedTuple):
    kind: str
    part: str


@contextmanager
def open_package(path: Path) -> Iterator[ZipFile]:
    """Damage met inside the block becomes an InputError too."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise unreadable(path, error) from error
    with file:
        if file.read(4) == _OLE_SIGNATURE:
            raise InputError("files.password_or_xls", name=path)
        try:
            with ZipFile(file) as package:
                if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_BYTES:
                    raise InputError("files.large_workbook", name=path, most=MAX_UNPACKED_BYTES >> 20)
                yield package
        except YomifudaError:
            raise
        except (*_DAMAGE, CalamineError) as error:
            raise InputError("files.damaged_workbook", name=path) from error


def read_part(package: ZipFile, part: str) -> bytes:
    with package.open(part) as stream:
        content = stream.read(MAX_PIECE_BYTES + 1)
    if len(content) > MAX_PIECE_BYTES:
        raise InputError("files.large_part", name=package.filename, part=part, most=MAX_PIECE_BYTES >> 20)
    return content


def links_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", name + ".rels")


def links_of(package: ZipFile, part: str) -> dict[str, Link]:
    """The parts that this one refers to, by id."""
    # Part names ignore case, and some programs write backslashes.
    stored = {name.lower().replace("\\", "/"): name for name in package.namelist()}
    listing = stored.get(links_part(part.lower().replace("\\", "/")))
    if listing is None:
        return {}
    folder = posixpath.dirname(part.replace("\\", "/"))
    links = {}
    for link in ElementTree.fromstring(read_part(package, listing)):
        target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/").lower()
        if name := stored.get(target) or stored.get(unquote(target)):
            links[link.attrib["Id"]] = Link(link.attrib["Type"].rpartition("/")[2], name)
    return links


def linked_parts(package: ZipFile, part: str, kind: str) -> list[str]:
    return [link.part for link in links_of(package, part).values() if link.kind == kind]


def workbook_part(package: ZipFile) -> str:
    return linked_parts(package, "", "officeDocument")[0]


def worksheets(package: ZipFile) -> list[Sheet]:
    """In the order of their tabs, without the sheets that are only a chart."""
    workbook = workbook_part(package)
    links = links_of(package, workbook)
    sheets = []
    for tab in ElementTree.fromstring(read_part(package, workbook)).iterfind("{*}sheets/{*}sheet"):
        link_id = next((value for key, value in tab.items() if key.endswith("}id")), "")
        # Excel lists an old macro module as a sheet with no id.
        if link_id and links[link_id].kind == "worksheet":
            visible = tab.get("state", "visible") == "visible"
            sheets.append(Sheet(tab.attrib["name"], links[link_id].part, visible))
    return sheets


def attribute(tag: bytes, name: bytes) -> bytes:
    """Its value in the first tag of this XML, or nothing."""
    found = re.match(rb"""[^>]*?\s%b\s*=\s*["']([^"']*)""" % name, tag)
    return found[1] if found else b""


class SheetXml:
    """Streams a sheet as bytes, so that what is not edited stays as it was: `head`, `blocks()`, `tail`.

    Every row and cell comes out with `r="..."` as its first attribute, the way Excel writes
    them, and with no comments or CDATA. Plain patterns are then enough to find them.
    """

    def __init__(self, stream: IO[bytes], label: str) -> None:
        self._stream, self._label = stream, label
        self._buffer = self._unclosed = self.tail = b""
        self._row = self._column = 0
        while not (start := _DATA_START.search(self._buffer)):
            self._read_more()
        self.prefix = start[1]
        self._end = b"</%bsheetData" % self.prefix
        self.head = self._buffer[: start.start()] + b"<%bsheetData>" % self.prefix
        self._buffer = (self._end + b">" if start[2] else b"") + self._buffer[start.end() :]
        prefix = re.escape(self.prefix)
        self._tag = re.compile(rb"<%b(row|c)(?=[\s/>])([^>]*)>" % prefix)
        self._unusual_tag = re.compile(rb'<%b(?:row(?! r="\d)|c(?! r="[A-Z]{1,3}\d+"))[\s/>]' % prefix)

    def blocks(self) -> Iterator[bytes]:
        while (end := self._buffer.find(self._end)) < 0:
            if (cut := self._buffer.rfind(b"<%brow" % self.prefix)) > 0:
                block, self._buffer = self._buffer[:cut], self._buffer[cut:]
                yield self._with_positions(block)
            self._read_more()
        block, self._buffer = self._buffer[:end], self._buffer[end:]
        yield self._with_positions(block)
        self.tail = self._buffer + self._unclosed + self._stream.read(MAX_PIECE_BYTES)
        if self._stream.read(1):
            raise self._too_large()

    def _read_more(self) -> None:
        if len(self._buffer) + len(self._unclosed) > MAX_PIECE_BYTES:
            raise self._too_large()
        more = self._stream.read(_READ_BYTES)
        if not more:
            raise EOFError("the sheet ends early")
        # The last read may have stopped inside the opening of a comment.
        overlap = len(b"<![CDATA[")
        more = self._buffer[-overlap:] + self._unclosed + more
        self._unclosed = b""
        self._buffer = self._buffer[:-overlap] + _LITERAL.sub(self._plain, more)

    def _plain(self, literal: re.Match[bytes]) -> bytes:
        self._unclosed = literal[2] or b""
        return escape((literal[1] or b"").decode(), quote=False).encode()

    def _with_positions(self, block: bytes) -> bytes:
        if self._unusual_tag.search(block):
            return self._tag.sub(self._positioned, block)
        if (last := block.rfind(b"<%brow" % self.prefix)) >= 0:
            self._row = int(attribute(block[last:], b"r"))
        return block

    def _positioned(self, tag: re.Match[bytes]) -> bytes:
        name, attributes = tag.groups()
        given = _POSITION.search(attributes)
        if name == b"row":
            self._row, self._column = int(given[1]) if given else self._row + 1, 0
            position = b"%d" % self._row
        elif given:
            self._column, row, _, _ = Area.parse(given[1])
            position = reference(self._column, row)
        else:
            self._column += 1
            position = reference(self._column, self._row)
        return b'<%b%b r="%b"%b>' % (self.prefix, name, position, _POSITION.sub(b"", attributes))

    def _too_large(self) -> InputError:
        return InputError("files.large_sheet_row", name=self._label, most=MAX_PIECE_BYTES >> 20)
