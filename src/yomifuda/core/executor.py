"""Where work runs: on this machine's threads, or on a cluster. The work itself cannot tell."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Protocol, TypeVar

from yomifuda.core.threads import thread_map, worker_count

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")
Arguments = Sequence[tuple[Any, ...]]  # one tuple for each member


class MemberLost(Exception):
    """A member of a team is gone, and its object with it. A new team can take over."""


class Team(Protocol):
    """Members that each keep one object between calls. It has a `close` method."""

    size: int
    can_be_lost: bool

    def start(self, make: Callable[..., Any], arguments: Arguments) -> None:
        """Each member keeps `make(its number of threads, *its arguments)`."""

    def call(self, method: str, arguments: Arguments) -> list[Any]: ...

    def close(self) -> None: ...


class Executor(Protocol):
    def map(
        self, work: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        """In order, reading only a little ahead. `work` is a pure function at the top level of a module."""

    def team(self, most: int) -> Team: ...


class Threads:
    def __init__(self, workers: int | None) -> None:
        self._workers = worker_count(workers)

    def map(
        self, work: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        return thread_map(partial(work, shared), items, self._workers)

    def team(self, most: int) -> Team:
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
