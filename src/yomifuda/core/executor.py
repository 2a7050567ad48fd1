"""Where work runs, on this machine's threads or on a cluster, and how it reports its progress."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

from yomifuda.core.errors import OptionError
from yomifuda.core.spool import Spool, Spooled


class Progress(Protocol):
    def __call__(self, stage: str, done: int, total: int | None) -> None:
        """Called from the thread that started the work. `total` is None while it is unknown."""


def silent(stage: str, done: int, total: int | None) -> None:
    """Report nothing."""


Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")


def worker_count(workers: int | None) -> int:
    """The number of threads to use: as given, or one for each core that this process may run on."""
    if workers is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if workers < 1:
        raise OptionError("core.bad_workers", given=workers)
    return workers


def thread_map(work: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """Like `map`. It reads only a little ahead, so a stream of items is never held whole."""
    if workers == 1:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(workers)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


Arguments = Sequence[tuple[Any, ...]]  # one tuple for each member


class WorkerLost(Exception):
    """A member of a group is gone, and its object with it. A new group can take over."""


class WorkerGroup(Protocol):
    """Members that each keep one object between calls. It has a `close` method."""

    size: int
    can_be_lost: bool

    def start(self, make: Callable[..., Any], arguments: Arguments) -> None:
        """Each member keeps `make(its number of threads, *its arguments)`."""

    def call(self, method: str, arguments: Arguments) -> list[Any]: ...

    def close(self) -> None: ...


class Executor(Protocol):
    """`work` is a pure function at the top level of a module.

    An item that is a tuple may hold handles from `keep`. The work then gets their values.
    """

    def map(
        self, work: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        """In order, reading only a little ahead."""

    def keep(
        self, work: Callable[[Shared, Item], tuple[Any, Result]], shared: Shared, items: Iterable[Item]
    ) -> Iterator[tuple[object, Result]]:
        """Like `map`, but the first of each pair stays where it was made, for as long as its handle lives."""

    def reduce(
        self,
        work: Callable[[Shared, Item], Result],
        shared: Shared,
        items: Iterable[Item],
        join: Callable[[Iterable[Result]], Result],
    ) -> Result:
        """`join` is given runs of consecutive results, and then runs of its own."""

    def on_each(self, work: Callable[[Shared], Result], shared: Shared) -> list[Result]:
        """What a quick `work` gives on each worker's machine."""

    def thread_count(self) -> int: ...

    def group(self, most: int) -> WorkerGroup: ...


class Threads:
    def __init__(self, workers: int | None) -> None:
        self._workers = worker_count(workers)

    def map(
        self, work: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        def run(item: Any) -> Result:
            if type(item) is tuple:
                item = tuple(each.load() if isinstance(each, Spooled) else each for each in item)
            return work(shared, item)

        return thread_map(run, items, self._workers)

    def keep(
        self, work: Callable[[Shared, Item], tuple[Any, Result]], shared: Shared, items: Iterable[Item]
    ) -> Iterator[tuple[object, Result]]:
        spool = Spool()
        return ((spool.keep(value), result) for value, result in self.map(work, shared, items))

    def reduce(
        self,
        work: Callable[[Shared, Item], Result],
        shared: Shared,
        items: Iterable[Item],
        join: Callable[[Iterable[Result]], Result],
    ) -> Result:
        return join(self.map(work, shared, items))

    def on_each(self, work: Callable[[Shared], Result], shared: Shared) -> list[Result]:
        return [work(shared)]

    def thread_count(self) -> int:
        return self._workers

    def group(self, most: int) -> WorkerGroup:
        return _Alone(self._workers)


class _Alone:
    size, can_be_lost = 1, False

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._member: Any = None

    def start(self, make: Callable[..., Any], arguments: Arguments) -> None:
        self._member = make(self._threads, *arguments[0])

    def call(self, method: str, arguments: Arguments) -> list[Any]:
        return [getattr(self._member, method)(*arguments[0])]

    def close(self) -> None:
        if self._member is not None:
            self._member.close()
        self._member = None
