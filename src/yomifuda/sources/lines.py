"""The text of a file in any encoding, plain or gzipped."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from yomifuda.sources.encoding import REMEDY, choose_encoding, undecodable
from yomifuda.sources.limits import LONGEST_ROW, too_long
from yomifuda.sources.source import Source

SAMPLE_BYTES, _CHUNK_BYTES = 200_000, 16_384


def _sample(file: IO[bytes]) -> bytes:
    """From where the file stops being plain ASCII, which every encoding spells alike."""
    while chunk := file.read(_CHUNK_BYTES):
        if not chunk.isascii() or b"\x1b" in chunk:  # ISO-2022-JP is ASCII with escapes
            return chunk + file.read(SAMPLE_BYTES - len(chunk))
    return b""


@contextmanager
def open_text(source: Source) -> Iterator[io.TextIOWrapper]:
    """Past any byte order mark, with line endings as they are."""
    with source.open() as file:
        encoding = choose_encoding(
            b"" if source.encoding else _sample(file), source.encoding, source.likely_encodings
        )
        if source.encoding is None and not encoding.startswith("utf"):
            source.remark(f"Read {source.name} as {encoding}. If that is wrong, {REMEDY}.")
        file.seek(0)
        with io.TextIOWrapper(file, encoding, newline="") as text:
            try:
                if text.read(1) != "\ufeff":
                    text.seek(0)
                yield text
            except UnicodeError:
                raise undecodable(source.name, encoding) from None


def text_lines(source: Source) -> Iterator[str]:
    """Each line with its ending, which may be LF, CRLF or CR."""
    with open_text(source) as text:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_ROW + 1), ""), 1):
            if len(line) > LONGEST_ROW:
                raise too_long(source.place(number))
            yield line
