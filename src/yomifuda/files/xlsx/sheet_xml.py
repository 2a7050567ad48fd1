"""Stream a sheet's XML as bytes, so that what is not edited stays as it was.

Every row and cell comes out with `r="..."` as its first attribute, the way Excel writes
them, and with no comments or CDATA. Plain patterns are then enough to find them.
"""

import re
from collections.abc import Iterator
from html import escape
from typing import IO

from yomifuda.core.errors import InputError
from yomifuda.files.xlsx.limits import MAX_PIECE_BYTES
from yomifuda.files.xlsx.references import Area, reference

_READ_BYTES = 1 << 20
_DATA_START = re.compile(rb"<([\w.-]+:|)sheetData\b[^>]*?(/?)>")
_LITERAL = re.compile(rb"<!--.*?-->|<!\[CDATA\[(.*?)\]\]>|(<!(?:--|\[CDATA\[).*)", re.DOTALL)
_POSITION = re.compile(rb"""\sr\s*=\s*["']([^"']*)["']""")


def attribute(tag: bytes, name: bytes) -> bytes:
    """Its value in the first tag of this XML, or nothing."""
    found = re.match(rb"""[^>]*?\s%b\s*=\s*["']([^"']*)""" % name, tag)
    return found[1] if found else b""


class SheetXml:
    """`head`, then the `blocks()` of whole rows, then `tail`."""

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
        return InputError(
            f"{self._label} has a row or a layout over the limit of {MAX_PIECE_BYTES >> 20} MiB"
        )
