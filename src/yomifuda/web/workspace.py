"""A place for a collection that may not exist yet: take a file, show its columns, and build it."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple

from yomifuda.collection import Collection
from yomifuda.core.errors import InputError, StoreError, YomifudaError
from yomifuda.core.settings import Settings
from yomifuda.core.temp_files import discard, new_folder
from yomifuda.files.columns import TEXT_NAMES, ColumnChoice
from yomifuda.files.formats import UNKNOWN_FORMAT, format_of
from yomifuda.files.source import LOG
from yomifuda.files.tables import Table, files_table, open_source, read_file
from yomifuda.messages import Message
from yomifuda.store.database import require_room

_PREVIEW_ROWS, _PREVIEW_CHARACTERS = 5, 200


class Preview(NamedTuple):
    columns: list[str]
    rows: list[list[str]]
    text_columns: list[str]  # those that would be used; empty if that is not evident
    title_column: str | None
    remarks: list[str]  # the file's notices


class Status(NamedTuple):
    state: Literal["empty", "building", "failed", "ready"]
    stage: str = ""
    done: int = 0
    total: int | None = None
    error: str = ""


def _renamed(value: Any, path: str, name: str) -> Any:
    """A message, or one of its parameters, with `name` wherever it had `path`."""
    if isinstance(value, Message) and value.parameters:
        return Message(
            value.code, **{key: _renamed(each, path, name) for key, each in value.parameters.items()}
        )
    if isinstance(value, list | tuple):
        return [_renamed(each, path, name) for each in value]
    return str(value).replace(path, name) if path in str(value) else value


class Workspace:
    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, threading.Lock()
        self._upload: tuple[Path, str] | None = None
        self.collection = Collection.load(path) if path.exists() else None
        if self.collection is None:
            require_room(path, overwrite=False)
        self.status = Status("empty" if self.collection is None else "ready")
        self._uploads = new_folder()

    def close(self) -> None:
        discard(self._uploads)
        if self.collection is not None:
            self.collection.close()

    def warm_up(self) -> None:
        """Load what the first visitor would otherwise wait for."""
        if (collection := self.collection) is not None:
            with suppress(YomifudaError):  # a request will meet it again, and report it
                collection.overview()
                collection.summary()
                for hit in collection.browse(limit=1).hits:
                    collection.why(hit.id)
                    collection.similar(hit.id)
                    # Both languages, since each has an analyser of its own to load.
                    _ = [found.snippet for found in collection.search(f"{hit.snippet} 本 books", 1)]
                model, _answers = collection.knowledge("anyone", may_be_new=True)
                if (term := model.next_question({})) is not None:
                    for reader in islice(collection.readers(), 1):
                        collection.explain(term, reader)

    def _require_empty(self) -> None:
        if self.status.state in ("building", "ready"):
            raise StoreError("web.already_built")

    @contextmanager
    def receiving(self, name: str) -> Iterator[IO[bytes]]:
        """A file to write an upload to. Only its extension is taken from the name."""
        self._require_empty()
        extension = "".join(Path(name).suffixes[-2:] if name.lower().endswith(".gz") else [Path(name).suffix])
        if format_of(Path(f"upload{extension}")) is None:
            raise InputError("web.unreadable_upload", name=name, reason=UNKNOWN_FORMAT)
        with tempfile.NamedTemporaryFile(suffix=extension, dir=self._uploads, delete=False) as file:
            try:
                yield file
                file.flush()
                with self._lock:
                    self._require_empty()
                    unwanted, self._upload = self._upload and self._upload[0], (Path(file.name), name)
            except BaseException:
                file.close()
                Path(file.name).unlink()
                raise
        if unwanted:
            unwanted.unlink()

    def _uploaded(self) -> tuple[Path, str]:
        if self._upload is None:
            raise InputError("web.no_upload")
        return self._upload

    @contextmanager
    def _naming_the_upload(self) -> Iterator[None]:
        """Some formats' errors give the temporary path, which means nothing to the user."""
        path, name = self._uploaded()
        try:
            yield
        except InputError as error:
            raise InputError(_renamed(error.message, str(path), name)) from None

    def _table(self, choice: ColumnChoice, encoding: str | None, sheet: str | None) -> Table:
        path, name = self._uploaded()
        with self._naming_the_upload():
            return files_table([path], choice, encoding, sheet, {path: name})

    def preview(self, encoding: str | None = None, sheet: str | None = None) -> Preview:
        self._require_empty()
        path, name = self._uploaded()
        with self._naming_the_upload():
            source = replace(
                open_source(path, encoding, TEXT_NAMES),
                name=name,
                sheet=sheet,
                is_list=False,
                is_logged=False,
            )
        text, title, notices = list[str](), list[str](), list[str]()
        with suppress(InputError):  # no column may be evident; any other fault is met again just below
            table = self._table(ColumnChoice(), encoding, sheet)
            (text, title, *_), notices = table.parts[0].roles, list(table.notices)
            source = table.parts[0].source or source
        with self._naming_the_upload():
            rows = [row.as_cells() for row in islice(read_file(source), _PREVIEW_ROWS)]
        if not rows:
            raise InputError("web.empty_upload", name=name)
        columns = list(dict.fromkeys(column for row in rows for column in row))
        cells = [[row.get(column, "")[:_PREVIEW_CHARACTERS] for column in columns] for row in rows]
        return Preview(columns, cells, text, next(iter(title), None), notices)

    def start_build(
        self, choice: ColumnChoice, encoding: str | None = None, sheet: str | None = None
    ) -> None:
        with self._lock:
            self._require_empty()
            table = self._table(choice, encoding, sheet)
            self.status = Status("building")
        threading.Thread(target=self._build, args=(table,), daemon=True).start()

    def _build(self, table: Table) -> None:
        def progress(stage: str, done: int, total: int | None) -> None:
            self.status = Status("building", stage, done, total)

        try:
            with self._naming_the_upload():
                collection = Collection.build(table, Settings(), progress)
            collection.save(self.path)
        except Exception as error:  # no one else is there to catch it
            if not isinstance(error, YomifudaError):
                LOG.exception("the build failed")
            self.status = Status("failed", error=str(error) or type(error).__name__)
            return
        self.collection, self.status = collection, Status("ready")
        self._uploaded()[0].unlink(missing_ok=True)
        self.warm_up()
