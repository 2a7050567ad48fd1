"""A file to read: its text in any encoding, the limits on its size, and what to tell the user about it."""

import errno
import gzip
import io
import logging
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, cast

from yomifuda.core.errors import InputError, OptionError
from yomifuda.core.names import folded
from yomifuda.messages import Message

LONGEST_ROW = 10_000_000  # characters, in a row of a text format or in a document
MOST_COLUMNS = 16_384  # as in Excel
DEEPEST_JSON = 100
LARGEST_ROW_GROUP = 4 << 30  # bytes of Parquet, unpacked


def too_long(place: str) -> InputError:
    return InputError(f"{place}: longer than the limit of {LONGEST_ROW:,} characters; split it")


def too_wide(place: str) -> InputError:
    return InputError(f"{place}: more than the limit of {MOST_COLUMNS:,} columns")


def too_deep(place: str) -> InputError:
    return InputError(f"{place}: the JSON is nested too deeply; the limit is {DEEPEST_JSON} levels")


# Those that Japanese and English text is saved in. Among all encodings, a short file is easily misjudged.
# UTF-16 needs its byte order mark, or a NUL in other text would pass for it.
WORD_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp932", "euc-jp", "iso-2022-jp")
PROSE_ENCODINGS = (*WORD_ENCODINGS, "cp1252")  # a few Japanese words alone would pass for cp1252
REMEDY = "save it as UTF-8 or, for documents, give --encoding"


def choose_encoding(sample: bytes, encoding: str | None, likely: tuple[str, ...] = PROSE_ENCODINGS) -> str:
    """The encoding that the user gave, or else that of the sample."""
    if encoding is None:
        import chardet

        found = chardet.detect(
            sample, include_encodings=likely, no_match_encoding="utf-8", compat_names=False
        )
        return "utf-8" if found["encoding"] in (None, "ascii") else str(found["encoding"])
    try:
        b"a".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise OptionError(f'there is no encoding "{encoding}"; try utf-8, cp932, euc-jp or utf-16') from None
    return encoding


def undecodable(name: str, encoding: str) -> InputError:
    return InputError(f"{name}: not {encoding} text; {REMEDY}")


def decode_text(data: bytes, name: str, encoding: str | None) -> str:
    """Without any byte order mark."""
    encoding = choose_encoding(data, encoding)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise undecodable(name, encoding) from None


LOG = logging.getLogger("yomifuda")


@dataclass
class Source:
    path: Path
    name: str  # for messages
    encoding: str | None = None
    sheet: str | None = None
    names: tuple[str, ...] = ()  # folded column names that mark a row as the header
    likely_encodings: tuple[str, ...] = PROSE_ENCODINGS
    is_logged: bool = False  # for a file that no summary covers
    notices: dict[str, None] = field(default_factory=dict)  # each once, however many passes there are

    def add_notice(self, message: str) -> None:
        if self.is_logged and message not in self.notices:
            LOG.warning(message)
        self.notices[message] = None

    def place(self, number: int) -> str:
        return f"{self.name}, {self._unit} {number}"

    @cached_property
    def _unit(self) -> str:
        return "row" if self.path.suffix.lower() in (".xlsx", ".parquet") else "line"

    def is_named_in(self, cells: Iterable[object]) -> bool:
        return any(folded(cell) in self.names for cell in cells)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with gzip.open(self.path) if is_gzipped(self.path) else self.path.open("rb") as file:
                yield cast(IO[bytes], file)
        except (OSError, EOFError, zlib.error) as error:
            raise unreadable(self.name, error) from None


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


_OS_CAUSES = {
    errno.ENOENT: "files.no_such_file",
    errno.EACCES: "files.permission_denied",
    errno.ENOSPC: "files.disk_full",
    errno.EROFS: "files.read_only_disk",
    errno.EISDIR: "files.is_a_folder",
}


def os_cause(error: Exception) -> str:
    """The system's own words, or a message for the common causes."""
    if code := _OS_CAUSES.get(getattr(error, "errno", 0)):
        return Message(code)
    return getattr(error, "strerror", None) or str(error)


def unreadable(name: object, error: Exception) -> InputError:
    return InputError("files.cannot_read", name=name, cause=os_cause(error))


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
            source.add_notice(f"Read {source.name} as {encoding}. If that is wrong, {REMEDY}.")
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
