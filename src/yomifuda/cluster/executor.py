"""The executor that sends work to Dask workers."""

import asyncio
import logging
import secrets
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent import futures
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from distributed import Client, KilledWorker

from yomifuda.cluster import tasks
from yomifuda.core.errors import ClusterError, OptionError
from yomifuda.core.executor import Arguments, Item, Result, Shared, WorkerGroup, WorkerLost

CONNECT_SECONDS, WORKER_SECONDS = 3, 60
_POLL_SECONDS = 0.5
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
            yield DaskExecutor(client)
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
            time.sleep(_POLL_SECONDS)

    def submit(self, task: Callable[..., Any], *arguments: object, **options: object) -> Any:
        with self._talking():
            return self._client.submit(task, *arguments, pure=False, **options)

    def results(self, submitted: Sequence[Any], pinned_to: Sequence[str] = ()) -> list[Any]:
        """Dask would wait for ever for a worker that is gone.

        Its own timeout is of no use here: that also cuts short the transfer of a large result.
        """

        async def gather() -> list[Any]:
            return list(await self._client.gather(list(submitted), asynchronous=True))

        with self._talking():
            fetching = asyncio.run_coroutine_threadsafe(gather(), self._client.loop.asyncio_loop)
        try:
            while not futures.wait([fetching], _POLL_SECONDS).done:
                if not self.workers().keys() >= set(pinned_to):
                    raise WorkerLost
            if any(future.status == "error" for future in submitted):
                return fetching.result()  # the work's own error, even if an OSError
            with self._talking():
                return fetching.result()
        finally:
            fetching.cancel()

    def forget(self, name: str) -> None:
        with suppress(ClusterError), self._talking():  # the scheduler may be what failed
            self._client.run(tasks.forget, name, on_error="ignore")

    def map(
        self, work: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        # Tasks, unlike scattered data, are run again by Dask when their worker is lost.
        name, ahead = secrets.token_hex(8), 2 * self.thread_count()
        common = self.submit(bytes, tasks.pack(shared))
        pending: deque[Any] = deque()
        try:
            for item in items:
                pending.append(self.submit(tasks.apply, work, name, common, tasks.pack(item)))
                if len(pending) > ahead:
                    yield tasks.unpack(*self.results([pending.popleft()]))
            while pending:
                yield tasks.unpack(*self.results([pending.popleft()]))
        finally:
            pending.clear()  # which cancels them
            self.forget(name)

    def on_each(self, work: Callable[[Shared], Result], shared: Shared) -> list[Result]:
        with self._talking():
            return list(self._client.run(work, shared, on_error="ignore").values())  # one may have just died

    def thread_count(self) -> int:
        return sum(self.workers().values())

    def group(self, most: int) -> WorkerGroup:
        if self.losses >= _MOST_LOSSES:
            raise ClusterError("cluster.too_many_losses", times=_MOST_LOSSES)
        return _Workers(self, list(self.workers().items())[:most])


class _Workers:
    can_be_lost = True

    def __init__(self, executor: DaskExecutor, members: list[tuple[str, int]]) -> None:
        self._executor, self._members, self._name = executor, members, secrets.token_hex(8)
        self.size = len(members)

    def start(self, make: Callable[..., Any], arguments: Arguments) -> None:
        self._run(tasks.start, [(make, threads) for _, threads in self._members], arguments)

    def call(self, method: str, arguments: Arguments) -> list[Any]:
        return self._run(tasks.call, [(method,)] * self.size, arguments)

    def close(self) -> None:
        self._executor.forget(self._name)

    def _run(self, task: Callable[..., bytes | None], heads: Arguments, arguments: Arguments) -> list[Any]:
        executor, addresses = self._executor, [address for address, _ in self._members]
        submitted = [
            executor.submit(task, self._name, *head, tasks.pack(own), workers=[address])
            for address, head, own in zip(addresses, heads, arguments, strict=True)
        ]
        with suppress(KilledWorker, WorkerLost):
            if None not in (results := executor.results(submitted, addresses)):
                return list(map(tasks.unpack, results))
        executor.losses += 1
        raise WorkerLost
