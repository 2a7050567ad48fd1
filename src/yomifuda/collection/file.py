"""The store behind a collection: temporary until saved, and seen through one view for each state."""

import secrets
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection

from yomifuda.collection.view import View
from yomifuda.store.database import Database
from yomifuda.store.values import get_fact, set_fact


class CollectionFile:
    def __init__(self, path: Path | None) -> None:
        self._view: View | None = None
        self._open(path)

    def _open(self, path: Path | None) -> None:
        draft_folder = None if path else Path(tempfile.mkdtemp(prefix="yomifuda-"))
        self.database = Database(path or Path(str(draft_folder), "draft"), is_draft=path is None)
        self._release = weakref.finalize(self, _release, self.database, draft_folder)
        self._view = None

    def close(self) -> None:
        self._release()

    def save(self, path: Path, overwrite: bool) -> None:
        if not (path.exists() and path.samefile(self.database.path)):
            self.database.copy_to(path, overwrite)
            self.close()
            self._open(path)

    @contextmanager
    def reading(self) -> Iterator[View]:
        """The latest state, which stays as it is for the whole block."""
        with self.database.transaction() as connection:
            view, state = self._view, get_fact(connection, "state")
            if view is None or view.state != state:
                view = self._view = View(self.database, state, view)
            yield view

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        with self.database.transaction(writes=True) as connection:
            yield connection
            set_fact(connection, "state", secrets.token_hex(8))

    @contextmanager
    def writing(self) -> Iterator[View]:
        """The state before the change. The view is private, as it may come to see uncommitted rows."""
        with self.transaction(), self.reading() as shared:
            view = View(self.database, shared.state, shared)
            view.slots  # noqa: B018 - read before any slot is added
            yield view


def _release(database: Database, draft_folder: Path | None) -> None:
    database.close()
    if draft_folder:
        shutil.rmtree(draft_folder, ignore_errors=True)
