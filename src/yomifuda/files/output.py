"""Write a file whole or not at all, and never over an input."""

import gzip
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, cast

from yomifuda.core.errors import OutputError
from yomifuda.core.temp_files import temporary
from yomifuda.files import csv_format
from yomifuda.files.formats import UNWRITABLE_FORMAT, format_of
from yomifuda.files.rows import Layout, TaggedRows
from yomifuda.files.source import Source, is_gzipped

BUFFER_BYTES = 1 << 20


@contextmanager
def replacing(target: Path) -> Iterator[IO[bytes]]:
    """A new file that takes the target's place, and its permissions, if the block ends without an error."""
    with temporary(target.with_name(f".yomifuda-{os.urandom(6).hex()}.partial")) as partial:
        with partial.open("xb", BUFFER_BYTES) as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)


GZIP_LEVEL = 1  # the default level can take longer than the tagging


class OutputFile:
    """Made before the work starts, so that a bad path is refused at once."""

    def __init__(self, path: Path, inputs: Iterable[Path] = ()):
        self.path = path
        self._target = Path(os.path.realpath(path))  # a symbolic link stays, and its target is replaced
        with self._naming_os_errors():
            if self._target.exists():
                self._require_replaceable(inputs)
            if (file_format := format_of(path)) is None or file_format.write is None:
                raise self._error(UNWRITABLE_FORMAT)
            if not self._target.parent.is_dir():
                raise self._error(f"there is no folder {path.parent}")
            tempfile.TemporaryFile(dir=self._target.parent).close()
        self._format, self._write = file_format, file_format.write

    def write(
        self, headings: Mapping[str, str], rows: TaggedRows, why: bool = False, origin: Source | None = None
    ) -> list[str]:
        """Returns what could not be kept. `origin` is the file that the rows are all of, in its order."""
        if origin and format_of(origin.path) is not self._format:
            origin = None
        layout = Layout(headings, why, origin)
        with self._naming_os_errors(), ExitStack() as stack:
            file = stack.enter_context(replacing(self._target))
            if is_gzipped(self.path):
                compressed = gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0)
                file = cast(IO[bytes], stack.enter_context(compressed))
            self._write(file, layout, rows)
        return layout.losses

    def write_cells(self, rows: Iterable[Iterable[str]]) -> None:
        """A plain table, with no results added."""
        if self.path.suffix.lower() != ".csv":
            raise self._error("its name must end in .csv")
        with self._naming_os_errors(), replacing(self._target) as file:
            csv_format.write_cells(file, rows)

    def _require_replaceable(self, inputs: Iterable[Path]) -> None:
        for source in inputs:
            if self._target.samefile(source):
                raise self._error(f"it is the same file as the input {source}; choose another name")
        if not self._target.is_file():
            raise self._error("it is a folder or a device, not a file")
        if not os.access(self._target, os.W_OK):
            raise self._error("it is read-only")

    @contextmanager
    def _naming_os_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self._error(error.strerror or str(error)) from None

    def _error(self, cause: str) -> OutputError:
        return OutputError(f"cannot write {self.path}: {cause}")
