"""The lines of a UTF-8 file, plain or gzipped."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

from yomifuda.core.errors import InputError

BUFFER_BYTES = 1 << 20


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def line_place(path: Path, number: int) -> str:
    return f"{path}, line {number}"


def unreadable(path: Path, error: Exception) -> InputError:
    return InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}")


def byte_lines(path: Path) -> Iterator[bytes]:
    """Each line with its ending, and with no byte order mark before the first."""
    try:
        with gzip.open(path) if is_gzipped(path) else path.open("rb", BUFFER_BYTES) as file:
            yield file.readline().removeprefix(codecs.BOM_UTF8)
            yield from file
    except (OSError, EOFError, zlib.error) as error:
        raise unreadable(path, error) from None


def decode(line: bytes, place: str) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        raise InputError(f"{place}: not UTF-8 text; save the file as UTF-8") from None


def text_lines(path: Path) -> Iterator[str]:
    """Each line with its ending, which may be LF, CRLF or CR."""
    lines = (line for chunk in byte_lines(path) for line in chunk.splitlines(keepends=True))
    for number, line in enumerate(lines, 1):
        yield decode(line, line_place(path, number))
