"""A file to read: its text in any encoding, the limits on its size, and what to tell the user about it."""

import codecs
import errno
import gzip
import io
import logging
import math
import stat
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple, cast

from yomifuda.core.errors import InputError, OptionError
from yomifuda.core.names import folded
from yomifuda.messages import Message

LONGEST_ROW = 10_000_000  # characters, in a row of a text format or in a document
MOST_COLUMNS = 16_384  # as in Excel
DEEPEST_JSON = 100
LARGEST_ROW_GROUP = 4 << 30  # bytes of Parquet, unpacked


def too_long(place: str) -> InputError:
    return InputError("files.too_long", place=place, most=LONGEST_ROW)


def too_wide(place: str) -> InputError:
    return InputError("files.too_wide", place=place, most=MOST_COLUMNS)


def too_deep(place: str) -> InputError:
    return InputError("files.too_deep", place=place, most=DEEPEST_JSON)


# Those that Japanese and English text is saved in. Among all encodings, a short file is easily misjudged.
# UTF-16 needs its byte order mark, or a NUL in other text would pass for it.
WORD_ENCODINGS = tuple("ascii utf-8 utf-8-sig utf-16 utf-32 cp932 euc-jp iso-2022-jp iso2022_jp_ext".split())
PROSE_ENCODINGS = (*WORD_ENCODINGS, "cp1252")  # a few Japanese words alone would pass for cp1252
SAMPLE_BYTES, _CHUNK_BYTES = 200_000, 16_384
# JSON Lines should be UTF-8, and is often all ASCII, so a large file is not searched to its end.
_JSON_LINES_SEARCHED = 16 << 20
_BLOCK_BYTES = 1 << 16
_ESCAPE = b"\x1b"  # ISO-2022-JP is ASCII with these
# UTF-16 and UTF-32 cannot be cut into words as bytes. The first mark also opens UTF-32's little-endian one.
_WIDE_MARKS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE
ENCODING_LEAD = 2  # an encoding is taken if it is this many times as likely as any other that fits
_EUC = "euc_jis_2004"
_LEAST_CONFIDENCE = {"cp1252": 0.0005, _EUC: 0.011}  # half-width kana in cp932 score less as these


def choose_encoding(
    file: IO[bytes],
    name: str,
    encoding: str | None,
    likely: tuple[str, ...] = PROSE_ENCODINGS,
    most: int = SAMPLE_BYTES,
    within: float = math.inf,
) -> str:
    """The encoding that the user gave, or else that of the file. Nothing else guesses one."""
    if encoding is None:
        import chardet

        best, *others = chardet.detect_all(
            _sample(file, within),
            True,
            max_bytes=most,
            include_encodings=likely,
            no_match_encoding="utf-8",
            compat_names=False,
        )
        found, confidence = best["encoding"] or "utf-8", best["confidence"]
        rivals = [other["encoding"] for other in others if ENCODING_LEAD * other["confidence"] > confidence]
        if confidence < _LEAST_CONFIDENCE[_EUC]:  # it scores its accents and half-width kana next to nothing
            rivals += [other["encoding"] for other in others if other["encoding"] == _EUC]
        if rivals or confidence < _LEAST_CONFIDENCE.get(found, 0):
            cause = Message("files.unclear_encoding", one=found, other=next(iter(rivals), "cp932"))
            raise InputError("files.at", place=name, cause=cause)
        return "utf-8" if found == "ascii" else found
    try:
        b"a".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise OptionError("files.no_encoding", encoding=encoding) from None
    return encoding


def _sample(file: IO[bytes], within: float) -> bytes:
    """The first words that are not plain ASCII. Every encoding spells the rest alike, so it only misleads."""
    while file.tell() < within and (chunk := file.read(_CHUNK_BYTES)):
        if not _is_plain(chunk):
            chunk += file.read(SAMPLE_BYTES)
            if chunk.startswith(_WIDE_MARKS):
                return chunk
            # In ISO-2022-JP, a comma may be half of a character.
            words = dict.fromkeys((chunk if _ESCAPE in chunk else chunk.replace(b",", b" ")).split())
            # The last word may be cut in a character. chardet allows that only at the sample's very end.
            return b" ".join(word for word in words if not _is_plain(word)) + (b"" if file.read(1) else b" ")
    return b""


def _is_plain(data: bytes) -> bool:
    return data.isascii() and _ESCAPE not in data


def undecodable(name: str, encoding: str) -> InputError:
    return InputError("files.at", place=name, cause=Message("files.undecodable", encoding=encoding))


def decode_text(data: bytes, name: str, encoding: str | None) -> str:
    """Without any byte order mark."""
    encoding = choose_encoding(io.BytesIO(data), name, encoding)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise undecodable(name, encoding) from None


LOG = logging.getLogger("yomifuda")


@dataclass
class Found:
    """How a file turned out to be laid out. It fills in as the file is read."""

    encoding: str | None = None
    length: int = 0  # in lines, or Parquet's rows, once they have all been read
    sheet_names: list[str] = field(default_factory=list)  # all of a workbook's, in the order of their tabs
    sheets: list[str] = field(default_factory=list)  # those that were read
    header_row: int | None = None  # 0 for a table with no header; None for a format that has no such row
    top_headings: dict[str, str] = field(default_factory=dict)  # by column, of a header of several rows
    # Questions, units and totals, by how many documents precede each and then by its number.
    other_rows: dict[tuple[int, int], dict[str, object]] = field(default_factory=dict)


class Span(NamedTuple):
    """A stretch of a file: bytes of text, cut at line ends, or rows of Parquet."""

    start: int
    stop: int
    preceding: int = 0  # lines or rows, for messages


class Version(NamedTuple):
    """It differs once a file has been edited or replaced."""

    size: int
    time: int
    inode: int


@dataclass
class Source:
    path: Path
    name: str  # for messages
    encoding: str | None = None
    sheet: str | None = None
    names: tuple[str, ...] = ()  # folded column names that mark a row as the header
    header_row: int | None = None  # as the user gave it; 0 for none
    is_list: bool = False  # of words or answers, where "total" is a word and a header is never inferred away
    likely_encodings: tuple[str, ...] = PROSE_ENCODINGS
    is_logged: bool = False  # for a file that no summary covers
    notices: dict[str, None] = field(default_factory=dict)  # each once, however many passes there are
    found: Found = field(default_factory=Found)
    version: Version | None = None  # when it was first opened
    span: Span | None = None  # if only this is to be read

    def add_notice(self, message: str) -> None:
        if self.is_logged and message not in self.notices:
            LOG.warning(message)
        self.notices[message] = None

    def place(self, number: int) -> Message:
        has_rows = self.path.suffix.lower() in (".xlsx", ".xls", ".ods", ".parquet")
        number += self.span.preceding if self.span else 0
        return Message("files.row" if has_rows else "files.line", name=self.name, number=number)

    def is_named_in(self, cells: Iterable[object]) -> bool:
        return any(folded(cell) in self.names for cell in cells)

    def current_version(self) -> Version:
        try:
            status = self.path.stat()
        except OSError as error:
            raise unreadable(self.name, error) from None
        if not stat.S_ISREG(status.st_mode):
            raise InputError("files.cannot_read", name=self.name, cause=Message("files.folder_or_pipe"))
        # A span may be read on another machine, and not every shared disk gives each the same inode.
        return Version(status.st_size, status.st_mtime_ns, 0 if self.span else status.st_ino)

    def require_unchanged(self) -> None:
        if self.current_version() != self.version:
            raise InputError("files.changed", name=self.name)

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


def os_cause(error: Exception) -> Message:
    """Only the common causes are translated; the others are in the system's own words."""
    if code := _OS_CAUSES.get(getattr(error, "errno", 0)):
        return Message(code)
    return Message("files.other_cause", words=getattr(error, "strerror", None) or str(error))


def unreadable(name: object, error: Exception) -> InputError:
    return InputError("files.cannot_read", name=name, cause=os_cause(error))


def _encoding(source: Source, file: IO[bytes]) -> str:
    known = source.encoding or source.found.encoding
    within = _JSON_LINES_SEARCHED if source.path.suffix.lower() in (".jsonl", ".ndjson") else math.inf
    encoding = choose_encoding(file, source.name, known, source.likely_encodings, within=within)
    source.found.encoding = encoding
    if source.encoding is None and not encoding.startswith("utf"):
        source.add_notice(Message("files.read_as", name=source.name, encoding=encoding))
    file.seek(0)
    return encoding


def is_utf8(source: Source) -> bool:
    with source.open() as file:
        return codecs.lookup(_encoding(source, file)).name in ("utf-8", "utf-8-sig")


@contextmanager
def open_text(source: Source) -> Iterator[io.TextIOWrapper]:
    """Past any byte order mark, with line endings as they are."""
    with (
        source.open() as file,
        io.TextIOWrapper(file, encoding := _encoding(source, file), newline="") as text,
    ):
        try:
            if text.read(1) != "\ufeff":
                text.seek(0)
            yield text
        except UnicodeError:
            raise undecodable(source.name, encoding) from None


@contextmanager
def _open_utf8(source: Source) -> Iterator[Callable[[int], bytes]]:
    """A way to read on. What is UTF-8 already is not checked, since most of it is only copied."""
    if not is_utf8(source):
        with open_text(source) as text:
            yield lambda size: text.read(size).encode()
        return
    with source.open() as file:
        start = len(codecs.BOM_UTF8) if file.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8 else 0
        file.seek(max(start, source.span.start) if source.span else start)
        yield io.BytesIO(file.read(source.span.stop - file.tell())).read if source.span else file.read


def utf8_lines(source: Source) -> Iterator[bytes]:
    """Each line with its ending, which may be LF, CRLF or CR."""
    count, last = 0, b""
    with _open_utf8(source) as read:
        while block := read(max(_BLOCK_BYTES, len(last))):
            lines = (last + block).splitlines(keepends=True)
            if len(last) + len(block) > LONGEST_ROW:
                for number, line in enumerate(lines, count + 1):
                    if len(line) > LONGEST_ROW and len(line.decode(errors="replace")) > LONGEST_ROW:
                        raise too_long(source.place(number))
            last = lines.pop()  # it may go on in the next block
            count += len(lines)
            yield from lines
    if last:
        yield last
    source.found.length = count + bool(last)


def text_lines(source: Source) -> Iterator[str]:
    try:
        yield from map(bytes.decode, utf8_lines(source))
    except UnicodeError:
        raise undecodable(source.name, source.found.encoding or "utf-8") from None
