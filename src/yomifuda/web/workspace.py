"""The served collection through its life: not there yet, built, added to, refitted, and replaced.

Each change is a job in a thread of its own, one at a time. Visitors see the earlier state until it ends.
"""

import re
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from yomifuda.collection import Collection
from yomifuda.core.errors import InputError, StoreError, YomifudaError
from yomifuda.core.results import Added, AddPreview, Clash, Repeat
from yomifuda.core.settings import Settings
from yomifuda.core.temp_files import discard
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.source import LOG, os_cause
from yomifuda.files.tables import Table
from yomifuda.messages import Message
from yomifuda.options import settings_of
from yomifuda.store.database import require_room
from yomifuda.web.uploads import ReadOptions, Upload, Uploads

_STAMP = "%Y%m%d-%H%M%S"


class Job(NamedTuple):
    state: Literal["none", "running", "failed", "done"]
    stage: str = ""
    done: int = 0
    total: int | None = None
    error: str = ""
    remarks: tuple[str, ...] = ()  # what it did, once it is done


class Status(NamedTuple):
    state: Literal["empty", "building", "failed", "ready"]
    stage: str = ""
    done: int = 0
    total: int | None = None
    error: str = ""


class Addition(NamedTuple):
    """An upload to add, how to read it, and the choices that settle its rows."""

    upload: str
    options: ReadOptions
    choice: ColumnChoice
    on_clash: Clash
    on_repeat: Repeat


class Kept(NamedTuple):
    """A collection that another took the place of."""

    file: str
    time: str  # ISO 8601, by the server's clock
    documents: int


class Workspace:
    def __init__(self, path: Path) -> None:
        self.path, self.job, self._lock = path, Job("none"), threading.RLock()
        self._collection: Collection | None = None
        if self.collection is None:
            require_room(path, overwrite=False)
        self.uploads = Uploads()

    @property
    def collection(self) -> Collection | None:
        """Another program may make it at any time."""
        if self._collection is None and self.path.exists():
            with self._lock:
                if self._collection is None:
                    self._collection = Collection.load(self.path)
        return self._collection

    @property
    def status(self) -> Status:
        job = self.job  # first, as a job that is done has saved its collection
        if self.collection is not None:
            return Status("ready")
        if job.state == "running":
            return Status("building", job.stage, job.done, job.total)
        return Status("failed" if job.error else "empty", error=job.error)

    def close(self) -> None:
        self.uploads.close()
        if self._collection is not None:
            self._collection.close()

    def warm_up(self) -> None:
        """Load what the first visitor would otherwise wait for."""
        if (collection := self.collection) is not None:
            with suppress(YomifudaError):  # a request will meet it again, and report it
                collection.overview()
                collection.themes()  # the first page, for reviews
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
                collection.undefined_terms()
                collection.suggest_themes()

    # Jobs

    def _start(self, work: Callable[[], list[str]], key: str | None = None) -> None:
        """The upload of this key is deleted once the work is done. After a failure, it can be tried again."""
        with self._lock:
            if self.job.state == "running":
                raise StoreError("web.job_running")
            taken = {} if key is None else {key: self.uploads.take(key)}
            self.job = Job("running")
        threading.Thread(target=self._run, args=(work, taken), daemon=True).start()

    def _run(self, work: Callable[[], list[str]], taken: dict[str, Upload]) -> None:
        try:
            remarks = work()
        except Exception as error:  # no one else is there to catch it
            for key, upload in taken.items():
                self.uploads.put(key, upload)
            self.job = Job("failed", error=_failure(error))
            return
        for upload in taken.values():
            discard(upload.path)
        self.job = Job("done", remarks=tuple(remarks))
        self.warm_up()

    def _progress(self, stage: str, done: int, total: int | None) -> None:
        self.job = Job("running", stage, done, total)

    def start_build(
        self, key: str, choice: ColumnChoice, options: ReadOptions, glossary: str | None, start_again: bool
    ) -> None:
        if self.collection is not None and not start_again:
            raise StoreError("web.already_built")
        upload, settings = self.uploads[key], Settings()
        table = upload.table(choice, options)
        if glossary is not None:
            settings = settings_of({"glossary": self.uploads[glossary].glossary()}, settings)

        def build() -> list[str]:
            with upload.named(), Collection.build(table, settings, self._progress) as built:
                remarks: list[str] = [Message("web.built", count=len(built))]
                if not built.topics():
                    remarks.append(Message("web.nothing_found"))
                remarks += self._install(built, start_again)
            if glossary is not None:
                self.uploads.drop(glossary)
            return [*remarks, *table.notices]

        self._start(build, key)

    def _rows(self, collection: Collection, addition: Addition) -> tuple[Upload, Table]:
        upload = self.uploads[addition.upload]
        return upload, collection.table(
            lambda choice: upload.table(choice, addition.options), addition.choice
        )

    def preview_add(self, collection: Collection, addition: Addition) -> AddPreview:
        upload, table = self._rows(collection, addition)
        with upload.named():
            return collection.preview_add(table, on_clash=addition.on_clash, on_repeat=addition.on_repeat)

    def start_add(self, collection: Collection, addition: Addition) -> None:
        upload, table = self._rows(collection, addition)

        def add() -> list[str]:
            with upload.named():
                added = collection.add(
                    table, on_clash=addition.on_clash, on_repeat=addition.on_repeat, progress=self._progress
                )
            return [*_remarks_on(added), *table.notices]

        self._start(add, addition.upload)

    def start_refit(self, collection: Collection, topics: int | None, new_themes: bool) -> None:
        def refit() -> list[str]:
            lost = collection.refit(topics=topics, new_themes=new_themes, progress=self._progress).lost_labels
            remarks: list[str] = [Message("web.refitted", count=len(collection))]
            return [*remarks, Message("web.lost_labels", labels=lost)] if lost else remarks

        self._start(refit)

    # Earlier collections

    def _install(self, new: Collection, may_replace: bool) -> list[str]:
        """Save it as the served one. That which was there is first copied beside it."""
        if not (may_replace and self.path.exists()):
            new.save(self.path)
            return []
        time = datetime.now()
        while (copy := self.path.with_stem(f"{self.path.stem}-{time:{_STAMP}}")).exists():
            time += timedelta(seconds=1)
        with Collection.load(self.path) as old:
            old.save(copy)
            old.upgrade()  # or each listing would index it anew
        new.save(self.path, overwrite=True)
        return [Message("web.kept_as", file=copy.name)]

    def kept(self) -> list[Kept]:
        """The latest first."""
        pattern = re.compile(rf"{re.escape(self.path.stem)}-(\d{{8}}-\d{{6}}){re.escape(self.path.suffix)}")
        found = []
        for path in sorted(self.path.parent.iterdir(), reverse=True):
            if name := pattern.fullmatch(path.name):
                with (
                    suppress(StoreError, ValueError),
                    Collection.load(path) as old,
                ):  # it may be another's file
                    found.append(Kept(path.name, datetime.strptime(name[1], _STAMP).isoformat(), len(old)))
        return found

    def start_return(self, served: Collection, file: str) -> None:
        """A kept collection and the served one change places."""
        if file not in [each.file for each in self.kept()]:
            raise InputError("web.not_kept", file=file)

        def go_back() -> list[str]:
            with Collection.load(path := self.path.with_name(file)) as old:
                for reader in old.readers().keys() - served.readers().keys():
                    old.delete_reader(reader)  # or a link that was taken away would work again
                remarks = [Message("web.returned", count=len(old)), *self._install(old, may_replace=True)]
                if old.readers():
                    remarks.append(Message("web.earlier_links"))
            path.unlink()
            return remarks

        self._start(go_back)


def _remarks_on(added: Added) -> list[str]:
    remarks: list[str] = [
        Message("web.rows_added", added=added.added, replaced=added.replaced, unchanged=added.unchanged)
    ]
    if added.refit_advice:
        remarks.append(Message("web.refit_advised", reason=added.refit_advice))
    return remarks


def _failure(error: Exception) -> Message:
    if isinstance(error, YomifudaError):
        return error.message
    if isinstance(error, OSError):
        return Message("web.system_error", reason=os_cause(error))
    LOG.exception("a job failed")
    return Message("web.server_failed", status=500)
