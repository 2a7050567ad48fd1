"""The executor that sends work to Dask workers."""

import secrets
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from distributed import Client, KilledWorker
from distributed.comm import CommClosedError

from yomifuda.cluster import tasks
from yomifuda.core.errors import ClusterError, OptionError
from yomifuda.core.executor import Arguments, Item, MemberLost, Result, Shared, Team

CONNECT_SECONDS, WORKER_SECONDS = 4, 60
_POLL_SECONDS = 1
_MOST_LOSSES = 10  # beyond that, the work itself is probably what kills the workers


@contextmanager
def connected(cluster: object) -> Iterator["DaskExecutor"]:
    """`cluster` is a scheduler's address, or a client, which is left open."""
    if not isinstance(cluster, str | Client):
        raise OptionError(f"cluster must be an address or a Dask client, not {type(cluster).__name__}")
    client = cluster if isinstance(cluster, Client) else _connect(cluster)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings(
                "ignore", "Sending large graph"
            )  # the documents have to get there somehow
            yield DaskExecutor(client)
    except (CommClosedError, CancelledError) as error:
        raise ClusterError(f"lost the Dask scheduler ({type(error).__name__})") from None
    except KilledWorker:
        raise ClusterError("workers keep dying on the same piece of work; give them more memory") from None
    finally:
        if client is not cluster:
            client.close()


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise ClusterError(f'no Dask scheduler answers at "{address}"; `dask scheduler` starts one') from None


class DaskExecutor:
    def __init__(self, client: Client) -> None:
        self.client, self._teams = client, 0
        self.workers()
        try:
            found = client.run(tasks.versions, on_error="ignore")
        except ImportError as error:
            raise ClusterError(f"a worker lacks yomifuda; install it on every one ({error})") from None
        for address, versions in found.items():
            if versions != tasks.versions():
                raise ClusterError(
                    f"the worker at {address} has {versions}, but this machine has {tasks.versions()}"
                )

    def workers(self) -> dict[str, int]:
        """The threads of each. Waits a while for there to be any."""
        deadline = time.monotonic() + WORKER_SECONDS
        while not (threads := self.client.nthreads()):
            if time.monotonic() > deadline:
                raise ClusterError(
                    f"the cluster has had no worker for {WORKER_SECONDS} s; `dask worker` starts one"
                )
            time.sleep(_POLL_SECONDS / 10)
        return dict(sorted(threads.items()))

    def result(self, future: Any, pinned_to: str | None = None) -> Any:
        """Dask would wait for ever for a worker that is gone."""
        while True:
            try:
                return future.result(_POLL_SECONDS)
            except TimeoutError:
                if self.client.status != "running":
                    raise CancelledError from None
                if pinned_to not in (None, *self.workers()):
                    raise MemberLost from None

    def forget(self, name: str) -> None:
        with suppress(OSError, CancelledError, RuntimeError):  # the scheduler may be what failed
            self.client.run(tasks.forget, name, on_error="ignore")

    def map(
        self, work: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        # Tasks, unlike scattered data, are run again by Dask when their worker is lost.
        name, ahead = secrets.token_hex(8), 2 * sum(self.workers().values())
        common = self.client.submit(bytes, tasks.pack(shared), pure=False)
        pending: deque[Any] = deque()
        try:
            for item in items:
                pending.append(
                    self.client.submit(tasks.apply, work, name, common, tasks.pack(item), pure=False)
                )
                if len(pending) > ahead:
                    yield tasks.unpack(self.result(pending.popleft()))
            while pending:
                yield tasks.unpack(self.result(pending.popleft()))
        finally:
            self.forget(name)

    def team(self, most: int) -> Team:
        self._teams += 1
        if self._teams > _MOST_LOSSES:
            raise ClusterError(f"lost a worker {_MOST_LOSSES} times while sampling; give them more memory")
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
        submit, addresses = self._executor.client.submit, [address for address, _ in self._members]
        futures = [
            submit(task, self._name, *head, tasks.pack(own), workers=[address], pure=False)
            for address, head, own in zip(addresses, heads, arguments, strict=True)
        ]
        try:
            results = [self._executor.result(*pair) for pair in zip(futures, addresses, strict=True)]
        except KilledWorker:
            raise MemberLost from None
        if None in results:
            raise MemberLost
        return list(map(tasks.unpack, results))
