"""A file to read, with what the user said about it and what there is to tell them."""

import gzip
import logging
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, cast

from yomifuda.core.errors import InputError
from yomifuda.sources.columns import folded
from yomifuda.sources.encoding import PROSE_ENCODINGS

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
    remarks: dict[str, None] = field(default_factory=dict)  # each once, however many passes there are

    def remark(self, message: str) -> None:
        if self.is_logged and message not in self.remarks:
            LOG.warning(message)
        self.remarks[message] = None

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


def unreadable(name: object, error: Exception) -> InputError:
    return InputError(f"cannot read {name}: {getattr(error, 'strerror', None) or error}")
