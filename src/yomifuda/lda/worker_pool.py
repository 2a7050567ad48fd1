"""Threads that work in short rounds."""

from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread
from typing import Self

Work = Callable[[int], None]


class WorkerPool:
    """Runs numbered tasks, each always on the same thread, whose cache then still holds its data.

    A round can be over in a fraction of a millisecond, so the caller works too and no futures are made.
    """

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._inboxes: list[SimpleQueue[tuple[Work, range] | None]] = []
        self._outcomes: SimpleQueue[BaseException | None] = SimpleQueue()
        self._closed = False

    def __enter__(self) -> Self:
        for _ in range(self._workers - 1):
            self._inboxes.append(SimpleQueue())
            Thread(target=self._serve, args=(self._inboxes[-1],), name="yomifuda-lda", daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closed = True
        for inbox in self._inboxes:
            inbox.put(None)

    def run(self, work: Work, tasks: int) -> None:
        """Call `work(0)` to `work(tasks - 1)`, and return when all are done."""
        for worker, inbox in enumerate(self._inboxes, start=1):
            inbox.put((work, range(worker, tasks, self._workers)))
        for task in range(0, tasks, self._workers):
            work(task)
        for _ in self._inboxes:
            if (error := self._outcomes.get()) is not None:
                raise error

    def _serve(self, inbox: SimpleQueue[tuple[Work, range] | None]) -> None:
        for work, tasks in iter(inbox.get, None):
            try:
                for task in tasks:
                    if not self._closed:
                        work(task)
            except BaseException as error:
                self._outcomes.put(error)
            else:
                self._outcomes.put(None)
