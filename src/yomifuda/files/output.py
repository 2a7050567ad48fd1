"""Write a file whole or not at all, and never over an input."""

import gzip
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, cast

from yomifuda.core.errors import OutputError
from yomifuda.core.temp_files import temporary
from yomifuda.files import csv_format
from yomifuda.files.formats import UNWRITABLE_FORMAT, format_of
from yomifuda.files.rows import Layout, TaggedRows
from yomifuda.files.source import Source, is_gzipped, os_cause
from yomifuda.messages import Message

BUFFER_BYTES = 1 << 20
GZIP_LEVEL = 1  # the default level can take longer than the tagging


def _partial_beside(target: Path) -> Path:
    """Not from `tempfile`, which on Windows takes a denied folder for a name in use and keeps trying."""
    return target.with_name(f".yomifuda-{os.urandom(6).hex()}.partial")


@contextmanager
def draft_of(target: Path) -> Iterator[IO[bytes]]:
    """A new file with the target's permissions. It is deleted unless it is put in place within the block."""
    with temporary(_partial_beside(target)) as partial, partial.open("xb", BUFFER_BYTES) as file:
        with suppress(FileNotFoundError):
            shutil.copymode(target, partial)
        yield file


def sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


def put_in_place(synced: IO[bytes], target: Path) -> None:
    synced.close()
    os.replace(synced.name, target)  # noqa: PTH105


@contextmanager
def replacing(target: Path) -> Iterator[IO[bytes]]:
    """A new file that takes the target's place if the block ends without an error."""
    with draft_of(target) as file:
        yield file
        sync(file)
        put_in_place(file, target)


class _Destination:
    """Made before the work starts, so that a bad path is refused at once.

    `is_protected` says whether an existing, resolved path is a file that a collection was read from.
    """

    def __init__(
        self, path: Path, inputs: Iterable[Path] = (), is_protected: Callable[[Path], bool] | None = None
    ):
        self.path = path
        self._target = Path(os.path.realpath(path))  # a symbolic link stays, and its target is replaced
        with self._naming_os_errors():
            if self._target.exists():
                self._check_replaceable(inputs, is_protected)
            self._check_name()
            if not self._target.parent.is_dir():
                raise self._error(Message("files.no_folder", folder=path.parent))
            with temporary(_partial_beside(self._target)) as probe:
                probe.touch(exist_ok=False)

    def _check_name(self) -> None:
        raise NotImplementedError

    def _check_replaceable(self, inputs: Iterable[Path], is_protected: Callable[[Path], bool] | None) -> None:
        for source in inputs:
            if source.exists() and self._target.samefile(source):
                raise self._error(Message("files.is_input", input=source))
        if not self._target.is_file():
            raise self._error(Message("files.folder_or_device"))
        if is_protected and is_protected(self._target):
            raise self._error(Message("files.is_collection_source"))
        if not os.access(self._target, os.W_OK):
            raise self._error(Message("files.read_only"))

    @contextmanager
    def _open(self, part: Path | None = None) -> Iterator[IO[bytes]]:
        with self._naming_os_errors(), replacing(part or self._target) as file:
            yield file

    @contextmanager
    def _naming_os_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self._error(os_cause(error)) from None

    def _error(self, cause: str) -> OutputError:
        return OutputError("files.cannot_write", path=self.path, cause=cause)


class PageFile(_Destination):
    """One HTML page."""

    def _check_name(self) -> None:
        if self.path.suffix.lower() not in (".html", ".htm"):
            raise self._error(Message("files.must_end_in", ending=".html"))

    def write(self, html: str) -> None:
        with self._open() as file:
            file.write(html.encode(errors="replace"))


class FindingsFile(_Destination):
    """A workbook, a page or a plain table."""

    def _check_name(self) -> None:
        self.ending, endings = self.path.suffix.lower(), [".xlsx", ".html", ".csv"]
        if self.ending not in endings:
            raise self._error(Message("files.endings", endings=endings))

    def open(self) -> AbstractContextManager[IO[bytes]]:
        return self._open()


class OutputFile(_Destination):
    """A table, in the format that its name stands for."""

    def _check_name(self) -> None:
        if (file_format := format_of(self.path)) is None or file_format.write is None:
            raise self._error(UNWRITABLE_FORMAT)
        self._format, self._write = file_format, file_format.write

    def write(
        self,
        headings: Mapping[str, str],
        rows: TaggedRows,
        why: bool = False,
        origin: Source | None = None,
        themes: bool = False,
        part: Path | None = None,
    ) -> list[str]:
        """Returns what could not be kept. `origin` is the file that the rows are all of, in its order.

        With `part`, the rows go there, to be joined with others.
        """
        layout = Layout(headings, why, origin, themes)
        if origin:
            layout.found = origin.found
            layout.origin = origin if format_of(origin.path) is format_of(self.path) else None
        with self._open(part) as file, ExitStack() as stack:
            if is_gzipped(self.path):
                compressed = gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0)
                file = cast(IO[bytes], stack.enter_context(compressed))
            self._write(file, layout, rows)
        return layout.losses

    @property
    def can_be_joined(self) -> bool:
        return self._format.join is not None and not is_gzipped(self.path)

    @contextmanager
    def folder_for_parts(self) -> Iterator[Path]:
        """Beside the output, and private, as the output itself may be."""
        with temporary(_partial_beside(self._target)) as folder:
            with self._naming_os_errors():
                folder.mkdir(0o700)
            yield folder

    @contextmanager
    def replacement(self) -> Iterator[Path]:
        """An empty file, for any machine to `join` parts in. It becomes the output when the block ends."""
        with self._open() as file:
            yield Path(file.name)

    def join(self, parts: Sequence[Path], replacement: Path) -> None:
        """It makes no file and empties none, so a worker that was given up on can do no harm."""
        assert self._format.join
        with self._naming_os_errors(), replacement.open("r+b", BUFFER_BYTES) as file:
            self._format.join(file, parts)
            sync(file)

    def write_cells(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """A plain table, with no results added."""
        if (suffix := self.path.suffix.lower()) not in (".csv", ".xlsx"):
            raise self._error(Message("glosses.csv_or_xlsx"))
        with self._open() as file:
            if suffix == ".csv":
                csv_format.write_cells(file, (map(str, row) for row in (header, *rows)))
            else:
                from yomifuda.files.xlsx.writing import write_workbook  # late, to keep `--help` quick

                write_workbook(file, header, rows)
