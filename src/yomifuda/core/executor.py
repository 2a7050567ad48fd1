"""Where work runs, on this machine's threads or on a cluster, and how it reports its progress."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager
from typing import Any, NamedTuple, Protocol, TypeVar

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


class WorkerLost(Exception):
    """A member of a team is gone, and with it what it held."""


class Member(Protocol):
    def close(self) -> None: ...


Recruit = Callable[[int, int, Sequence[Any]], Member]  # from its threads, its place, and the other members
Members = Callable[[], Sequence[Any]]


class Team(Protocol):
    """One object on each of some workers. Work on any worker may call their methods, and so may they."""

    @property
    def turn_seconds(self) -> float:
        """How long a `run` should last to be worth its messages."""

    @property
    def members(self) -> Members:
        """To be sent with work, and called there."""

    def run(self, work: Callable[..., Result], *arguments: object) -> Result:
        """`work(members, *arguments)`, on the first member's worker."""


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

    def teamwork(
        self, work: Callable[[Team], Result], recruit: Recruit, most: int
    ) -> AbstractContextManager[Result]:
        """Calls `work` here, with a team of up to `most` that lasts as long as the context.

        It is called again with a new team if a member is lost, or later a value kept from the latest team.
        """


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

    @contextmanager
    def teamwork(self, work: Callable[[Team], Result], recruit: Recruit, most: int) -> Iterator[Result]:
        with closing(recruit(self._workers, 0, ())) as member:
            yield work(_Alone(member))


class _Alone(NamedTuple):
    member: Member
    turn_seconds: float = 0

    def members(self) -> Sequence[Any]:
        return [self.member]

    def run(self, work: Callable[..., Result], *arguments: object) -> Result:
        return work([self.member], *arguments)
