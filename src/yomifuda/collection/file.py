"""The store behind a collection: temporary until saved, and seen through one view for each state."""

import os
import secrets
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection

from yomifuda.collection.view import View
from yomifuda.core.errors import StoreError
from yomifuda.core.temp_files import discard, new_folder
from yomifuda.store.database import Database
from yomifuda.store.saving import save_copy
from yomifuda.store.values import get_fact, set_fact


class CollectionFile:
    def __init__(self, path: Path | None) -> None:
        self._latest: tuple[Database, View] | None = None
        self._open(path)

    def _open(self, path: Path | None) -> None:
        try:
            draft_folder = None if path else new_folder()
        except OSError as error:
            raise StoreError(f"cannot make a temporary folder ({error.strerror}); set TMPDIR") from None
        self.database = Database(path or Path(str(draft_folder), "draft"), is_draft=path is None)
        self._release = weakref.finalize(self, _release, self.database, draft_folder, os.getpid())

    def close(self) -> None:
        self._release()

    def save(self, path: Path, overwrite: bool) -> None:
        with suppress(OSError):  # either may not exist
            if path.samefile(self.database.path):
                return
        save_copy(self.database, path, overwrite)
        release = self._release
        self._open(path)
        release()

    @contextmanager
    def reading(self) -> Iterator[View]:
        """The latest state, which stays as it is for the whole block."""
        database, latest = self.database, self._latest
        with database.transaction() as connection:
            view = latest[1] if latest and latest[0] is database else None
            state = get_fact(connection, "state")
            if database.is_writing:  # it may come to see uncommitted rows, so no one else gets it
                view = View(database, state, view)
            elif view is None or view.state != state:
                view = View(database, state, view)
                self._latest = database, view
            yield view

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        with self.database.transaction(writes=True) as connection:
            yield connection
            set_fact(connection, "state", secrets.token_hex(8))

    @contextmanager
    def writing(self) -> Iterator[View]:
        """The state before the change."""
        with self.transaction(), self.reading() as view:
            view.slots  # noqa: B018 - read before any slot is added
            yield view


def _release(database: Database, draft_folder: Path | None, owner: int) -> None:
    database.close()
    if draft_folder and os.getpid() == owner:  # a forked child's exit leaves it to the parent
        discard(draft_folder)
