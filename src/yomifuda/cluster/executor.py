"""The executor that sends work to Dask workers."""

import asyncio
import logging
import secrets
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent import futures
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import chain
from operator import getitem
from typing import Any, Generic
from weakref import WeakSet

from distributed import Client, Future, KilledWorker

from yomifuda.cluster import seats, tasks
from yomifuda.cluster.seats import POLL_SECONDS
from yomifuda.core.arrays import batched
from yomifuda.core.errors import ClusterError, OptionError
from yomifuda.core.executor import Item, Recruit, Result, Shared, Team, WorkerLost

CONNECT_SECONDS, WORKER_SECONDS = 3, 60
_WAVE = 16
_MOST_LOSSES = 10  # beyond that, the work itself is probably what kills the workers


@contextmanager
def connected(cluster: object) -> Iterator["DaskExecutor"]:
    """`cluster` is a scheduler's address, or a client, which is left open."""
    if not isinstance(cluster, str | Client):
        raise OptionError("cluster.bad_cluster", kind=type(cluster).__name__)
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", "Sending large graph")  # the documents have to get there somehow
        client = stack.enter_context(_own_client(cluster)) if isinstance(cluster, str) else cluster
        if client.asynchronous:
            raise OptionError("cluster.asynchronous_client")
        if client.status != "running":
            raise ClusterError("cluster.client_not_running", status=client.status)
        try:
            yield stack.enter_context(closing(DaskExecutor(client)))
        except KilledWorker:
            raise ClusterError("cluster.workers_dying") from None


@contextmanager
def _own_client(address: str) -> Iterator[Any]:
    if not address.strip():
        raise OptionError("cluster.empty_address")
    with ExitStack() as stack:
        # Dask logs tracebacks for failures that are reported here in a line.
        for log in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except OSError:
            raise ClusterError("cluster.no_scheduler", address=address) from None
        except (ValueError, TypeError, RuntimeError, ImportError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise ClusterError("cluster.cannot_connect", address=address, reason=reason) from None
        try:
            yield client
        finally:
            with suppress(OSError):
                client.close()


class DaskExecutor:
    def __init__(self, client: Any) -> None:
        self._client, self.losses = client, 0
        self._submitted: WeakSet[Any] = WeakSet()
        self._finished: _Team[Any] | None = None
        self.workers()
        with self._talking():
            found = client.run(tasks.versions, on_error="return")
        own = tasks.versions()
        for address, theirs in found.items():
            if isinstance(theirs, OSError):  # it has just died, which the run can bear
                continue
            if isinstance(theirs, Exception):
                raise ClusterError("cluster.not_installed", address=address, reason=str(theirs))
            for name, version in own.items():
                if theirs.get(name) != version:
                    raise ClusterError(
                        "cluster.other_version",
                        address=address,
                        package=name,
                        theirs=theirs.get(name),
                        ours=version,
                    )

    def close(self) -> None:
        self._finished = None

    @contextmanager
    def _talking(self) -> Iterator[None]:
        """Without its scheduler, a client fails in many ways, down to AttributeError."""
        if self._client.status != "running":
            raise ClusterError("cluster.connection_lost")
        try:
            yield
        except Exception as error:
            if self._client.status != "running" or isinstance(error, OSError | futures.CancelledError):
                raise ClusterError("cluster.connection_lost") from error
            raise

    def workers(self) -> dict[str, int]:
        """The threads of each. Waits a while for there to be any."""
        deadline = time.monotonic() + WORKER_SECONDS
        while True:
            with self._talking():
                if threads := self._client.nthreads():
                    return dict(sorted(threads.items()))
            if time.monotonic() > deadline:
                raise ClusterError("cluster.no_workers", seconds=WORKER_SECONDS)
            time.sleep(POLL_SECONDS)

    def submit(self, task: Callable[..., Any], *arguments: object, **options: object) -> Any:
        with self._talking():
            future = self._client.submit(task, *arguments, pure=False, **options)
        self._submitted.add(future)
        return future

    def publish(self, name: str, value: object) -> None:
        with self._talking():
            self._client.set_metadata(name, value)

    def results(self, submitted: Sequence[Any], pinned_to: Sequence[str] = ()) -> list[Any]:
        """Dask would wait for ever for a worker that is gone.

        Its own timeout is of no use here: that also cuts short the transfer of a large result.
        """

        async def gather() -> list[Any]:
            return list(await self._client.gather(list(submitted), asynchronous=True))

        with self._talking():
            fetching = asyncio.run_coroutine_threadsafe(gather(), self._client.loop.asyncio_loop)
        try:
            while not futures.wait([fetching], POLL_SECONDS).done:
                if not self.workers().keys() >= set(pinned_to):
                    raise WorkerLost
            if any(future.status == "error" for future in submitted):
                return fetching.result()  # the work's own error, even if an OSError
            with self._talking():
                return fetching.result()
        finally:
            fetching.cancel()

    def map(
        self, work: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        return map(
            self._value, self._ahead(chain.from_iterable(self._waves(tasks.apply, work, shared, items)))
        )

    def keep(
        self, work: Callable[[Shared, Item], tuple[Any, Result]], shared: Shared, items: Iterable[Item]
    ) -> Iterator[tuple[object, Result]]:
        def halves(pairs: list[Any]) -> Iterator[tuple[Any, Any]]:
            both = self._submit_each(getitem, pairs * 2, [0] * len(pairs) + [1] * len(pairs))
            return zip(both[: len(pairs)], both[len(pairs) :], strict=True)

        waves = map(halves, self._waves(tasks.apply_apart, work, shared, items))
        return ((kept, self._value(result)) for kept, result in self._ahead(chain.from_iterable(waves)))

    def reduce(
        self,
        work: Callable[[Shared, Item], Result],
        shared: Shared,
        items: Iterable[Item],
        join: Callable[[Iterable[Result]], Result],
    ) -> Result:
        # Dask prefers earlier tasks, so each join comes straight after its inputs, and frees them.
        waves = self._waves(tasks.apply, work, shared, items)
        level = [self.submit(tasks.join, join, wave) for wave in waves]
        while len(level) > 1:
            level = self._submit_each(partial(tasks.join, join), list(batched(level, _WAVE)))
        result: Result = self._value(*level)
        return result

    def _waves(
        self, task: Callable[..., Any], work: Callable[..., Any], shared: object, items: Iterable[object]
    ) -> Iterator[list[Any]]:
        """Submits a few items at a time, which costs the scheduler little more than one."""
        # Tasks, unlike scattered data, are run again by Dask when their worker is lost.
        common = self.submit(tasks.Common, tasks.pack((work, shared)))
        for wave in batched(items, _WAVE):
            are_tuples = [type(item) is tuple for item in wave]
            yield self._submit_each(task, [common] * len(wave), are_tuples, list(map(_parts, wave)))

    def _submit_each(self, task: Callable[..., Any], *arguments: list[Any]) -> list[Any]:
        with self._talking():
            submitted = list(self._client.map(task, *arguments, pure=False))
        self._submitted.update(submitted)
        return submitted

    def _ahead(self, submitted: Iterable[Any]) -> Iterator[Any]:
        """Each is passed on once enough others wait behind it to keep the workers busy."""
        pending, enough = deque[Any](), 2 * self.thread_count()
        try:
            for future in submitted:
                pending.append(future)
                if len(pending) > enough:
                    yield pending.popleft()
            while pending:
                yield pending.popleft()
        finally:
            pending.clear()  # which cancels them

    def _value(self, future: Any) -> Any:
        while True:
            try:
                return tasks.unpack(*self.results([future]))
            except WorkerLost:
                if self._finished is None:
                    raise
            # Dask cannot make a team's lost values again until the team has redone its work.
            self.count_loss()
            self._finish(self._finished)
            self._retry_failed()

    def _finish(self, team: "_Team[Result]") -> Result:
        self._finished = None
        result, self._finished = team.complete(), team
        return result

    def _retry_failed(self) -> None:
        failed = [future.key for future in self._submitted if future.status == "error"]
        with self._talking():
            # `Client.retry` breaks on a failed input whose future is no longer held.
            self._client.sync(self._client.scheduler.retry, keys=failed)
        self.results([self.submit(int)])  # news comes in order, so the futures then know of the retry

    def count_loss(self) -> None:
        self.losses += 1
        if self.losses >= _MOST_LOSSES:
            raise ClusterError("cluster.too_many_losses", times=_MOST_LOSSES)

    def on_each(self, work: Callable[[Shared], Result], shared: Shared) -> list[Result]:
        with self._talking():
            return list(self._client.run(work, shared, on_error="ignore").values())  # one may have just died

    def thread_count(self) -> int:
        return sum(self.workers().values())

    @contextmanager
    def teamwork(self, work: Callable[[Team], Result], recruit: Recruit, most: int) -> Iterator[Result]:
        team = _Team(self, work, recruit, most)
        try:
            yield self._finish(team)
            self.publish(team.name, [])
        finally:
            team.seats.clear()


def _parts(item: object) -> list[Any]:
    """Dask puts a kept value in its handle's place."""
    parts = item if type(item) is tuple else [item]
    return [part if isinstance(part, Future) else tasks.pack(part) for part in parts]


class _Team(Generic[Result]):
    turn_seconds = 1.0

    def __init__(
        self, executor: DaskExecutor, work: Callable[[Team], Result], recruit: Recruit, most: int
    ) -> None:
        self._executor, self._work, self._recruit, self._most = executor, work, recruit, most
        self.name = f"yomifuda-{secrets.token_hex(8)}"
        self.members = partial(seats.members, self.name)
        self.seats: list[Any] = []
        self._places: seats.Places = []

    def complete(self) -> Result:
        while True:
            try:
                self._take_seats()
                return self._work(self)
            except WorkerLost:
                self._executor.count_loss()

    def _take_seats(self) -> None:
        workers = list(self._executor.workers().items())[: self._most]
        self._places = places = [(f"seat-{secrets.token_hex(8)}", address) for address, _ in workers]
        self.seats.clear()
        for place, ((key, address), (_, threads)) in enumerate(zip(places, workers, strict=True)):
            seat = partial(seats.Seat, self._recruit, threads, place, places)
            self.seats.append(self._executor.submit(seat, key=key, workers=[address], actor=True))
        self._results(self.seats)
        self._executor.publish(self.name, places)

    def run(self, work: Callable[..., Any], *arguments: object) -> Any:
        task = partial(seats.run, self._places, tasks.pack((work, arguments)))
        return tasks.unpack(*self._results([self._executor.submit(task, workers=[self._places[0][1]])]))

    def _results(self, submitted: Sequence[Any]) -> list[Any]:
        try:
            return self._executor.results(submitted, [address for _, address in self._places])
        except KilledWorker:
            raise WorkerLost from None
