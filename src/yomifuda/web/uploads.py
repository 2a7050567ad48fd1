"""Files and folders that pages have sent: where they wait, and how they read."""

import os
import re
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from yomifuda.core.errors import InputError
from yomifuda.core.temp_files import discard, new_folder
from yomifuda.files.columns import TEXT_NAMES, ColumnChoice, is_prose
from yomifuda.files.formats import format_of
from yomifuda.files.source import Source
from yomifuda.files.tables import SAMPLE_ROWS, Table, files_table, read_file
from yomifuda.files.wordlists import load_glossary
from yomifuda.files.xlsx.sheets import sheet_names
from yomifuda.messages import Message
from yomifuda.web.guard import LARGEST_UPLOAD

MOST_UPLOADS, MOST_FILES, DEEPEST_FOLDER = 8, 20_000, 32
_PREVIEW_ROWS, _PREVIEW_CHARACTERS, _LONGEST_NAME = 5, 200, 255
# On Windows, a colon starts a drive or a stream, and some names are devices.
_UNSAFE_NAME = re.compile(
    r"^[. ]*$|[\\\x00-\x1f]" + (r"|:|^(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)" if os.name == "nt" else ""),
    re.IGNORECASE,
)


class ReadOptions(NamedTuple):
    """None leaves the choice to the file."""

    encoding: str | None = None
    sheet: str | None = None
    header_row: int | None = None


class Choices(NamedTuple):
    """What there is to choose about reading an upload."""

    name: str
    sheets: list[str]
    has_encoding: bool
    has_header_row: bool
    is_folder: bool


class Preview(NamedTuple):
    columns: list[str]
    rows: list[list[str]]
    text_columns: list[str]  # those that would be used; empty if that is not evident
    title_column: str | None
    prose_columns: list[str]  # the others hold numbers, codes or choices
    remarks: list[str]  # the file's notices


def _renamed(value: Any, path: str, name: str) -> Any:
    """A message, or one of its parameters, with `name` wherever it had `path`."""
    if isinstance(value, Message) and value.parameters:
        return Message(
            value.code, **{key: _renamed(each, path, name) for key, each in value.parameters.items()}
        )
    if isinstance(value, list | tuple):
        return [_renamed(each, path, name) for each in value]
    return str(value).replace(path, name) if path in str(value) else value


@dataclass
class Upload:
    name: str  # as its sender knows it
    path: Path
    files: int = 0  # received into a folder
    size: int = 0

    @contextmanager
    def named(self) -> Iterator[None]:
        """Some errors give the temporary path, which means nothing to the user."""
        try:
            yield
        except InputError as error:
            raise InputError(_renamed(error.message, str(self.path), self.name)) from None

    def choices(self) -> Choices:
        if (kind := format_of(self.path)) is None:
            return Choices(self.name, [], has_encoding=True, has_header_row=False, is_folder=True)
        if not self.path.stat().st_size:
            raise InputError("files.empty", name=self.name)
        with self.named():
            sheets = list(sheet_names(self.path)) if kind.has_sheets else []
        return Choices(self.name, sheets, kind.is_text, kind.grid is not None, is_folder=False)

    def table(self, choice: ColumnChoice, options: ReadOptions) -> Table:
        encoding, sheet, header_row = options
        with self.named():
            return files_table([self.path], choice, encoding, sheet, {self.path: self.name}, header_row)

    def preview(self, options: ReadOptions) -> Preview:
        try:
            part = self.table(ColumnChoice(), options).parts[0]
            source, read, (text, title, *_) = part.source, part.read_rows(), part.roles
        except InputError as error:
            if self.path.is_dir() or "problem" not in error.message.parameters:
                raise
            # No column is evidently the text, so the user is to see them all.
            source = Source(self.path, self.name, *options[:2], TEXT_NAMES, options.header_row)
            read, text, title = read_file(source), [], []
        with self.named():
            sample = [
                {column: cell[:_PREVIEW_CHARACTERS] for column, cell in row.as_cells().items()}
                for row in islice(read, SAMPLE_ROWS)
            ]
        columns = list(dict.fromkeys(column for row in sample for column in row))
        rows = [[row.get(column, "") for column in columns] for row in sample[:_PREVIEW_ROWS]]
        prose = [column for column in columns if is_prose([row.get(column, "") for row in sample])]
        notices = list(source.notices) if source else []
        return Preview(columns, rows, text, next(iter(title), None), prose, notices)

    def glossary(self) -> dict[str, str]:
        with self.named():
            return load_glossary(self.path)


class Uploads:
    """Each has a key that its page chose, so tabs keep apart. Past `MOST_UPLOADS`, the oldest goes."""

    def __init__(self) -> None:
        self._folder, self._lock = new_folder(), threading.RLock()
        self._waiting: dict[str, Upload] = {}

    def close(self) -> None:
        discard(self._folder)

    def __getitem__(self, key: str) -> Upload:
        if (upload := self._waiting.get(key)) is None:
            raise InputError("web.no_upload")
        return upload

    def take(self, key: str) -> Upload:
        """It is then the caller's, to delete or put back."""
        with self._lock:
            upload = self[key]
            del self._waiting[key]
        return upload

    def put(self, key: str, upload: Upload) -> Upload:
        with self._lock:
            self.drop(key)
            self._waiting[key] = upload
            if len(self._waiting) > MOST_UPLOADS:
                self.drop(next(iter(self._waiting)))
        return upload

    def drop(self, key: str) -> None:
        with self._lock:
            if upload := self._waiting.pop(key, None):
                discard(upload.path)

    def _new_path(self, extension: str = "") -> Path:
        return self._folder / f"{secrets.token_hex(8)}{extension}"

    @contextmanager
    def receiving(self, key: str, name: str) -> Iterator[IO[bytes]]:
        """A file to write a table to. Only its extension is taken from the name."""
        extension = "".join(Path(name).suffixes[-2:] if name.lower().endswith(".gz") else [Path(name).suffix])
        if format_of(path := self._new_path(extension)) is None:
            raise InputError("web.unreadable_upload", name=name)
        try:
            with path.open("xb") as file:
                yield file
        except BaseException:
            discard(path)
            raise
        self.put(key, Upload(name, path))

    @contextmanager
    def receiving_note(self, key: str, folder: str, name: str) -> Iterator[IO[bytes]]:
        """A file at the relative path `name` in a folder. If one fails, the whole folder is dropped."""
        with self._lock:
            upload = self._waiting.get(key)
            if upload is None or not upload.files:
                upload = self.put(key, Upload(folder, self._new_path()))
            upload.files += 1
        try:
            with _new_file(upload.path, name) as file:
                yield file
                upload.size += file.tell()
            if upload.files > MOST_FILES or upload.size > LARGEST_UPLOAD:
                raise InputError("web.large_folder", files=MOST_FILES, megabytes=LARGEST_UPLOAD >> 20)
        except BaseException:
            self.drop(key)
            raise


def _new_file(folder: Path, name: str) -> IO[bytes]:
    parts, refusal = name.split("/"), InputError("web.bad_path", name=name, deepest=DEEPEST_FOLDER)
    if len(parts) > DEEPEST_FOLDER or any(
        _UNSAFE_NAME.search(part) or len(os.fsencode(part)) > _LONGEST_NAME for part in parts
    ):
        raise refusal
    path = folder.joinpath(*parts)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("xb")
    except (FileExistsError, NotADirectoryError):
        raise refusal from None
