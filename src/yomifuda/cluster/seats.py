"""The members of a team, as Dask actors that call each other without the scheduler.

Dask's own `Actor` proxy is not used, because its calls never return once the actor has been released.
"""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from concurrent import futures
from functools import partial
from typing import Any
from weakref import WeakValueDictionary, finalize

from distributed import get_worker
from distributed.protocol import to_serialize

from yomifuda.cluster.tasks import pack, unpack
from yomifuda.core.executor import Recruit, WorkerLost

POLL_SECONDS = 1
Places = Sequence[tuple[str, str]]  # each seat's key, and its worker's address


class Seat:
    """Holds a member. Dask neither moves an actor nor writes it to disk, and frees it with its future."""

    def __init__(self, recruit: Recruit, threads: int, place: int, places: Places) -> None:
        others = [_Remote(*other) for other in places if other != places[place]]
        self.member = recruit(threads, place, others)
        finalize(self, self.member.close)
        # A worker has one thread for all actors, but a member must answer others while it works.
        self._calls = futures.ThreadPoolExecutor(2, "yomifuda-seat")
        seats[places[place][0]] = self

    async def call(self, method: str, arguments: bytes) -> bytes:
        def call() -> bytes:
            return pack(getattr(self.member, method)(*unpack(arguments)))

        return await asyncio.wrap_future(self._calls.submit(call))


seats: WeakValueDictionary[str, Seat] = WeakValueDictionary()


class _Remote:
    """Stands for a member, on any worker. It is made in a task, and then any thread may use it."""

    def __init__(self, key: str, address: str) -> None:
        self._key, self._address, self._worker = key, address, get_worker()

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return partial(self._call, method)

    def _call(self, method: str, *arguments: object) -> Any:
        if seat := seats.get(self._key):
            return getattr(seat.member, method)(*arguments)
        worker, key = self._worker, self._key
        message = {"actor": key, "function": "call", "args": [method, to_serialize(pack(arguments))]}
        answer = _started(worker, worker.rpc(self._address).actor_execute(**message))
        try:
            # Dask would go on trying to reach a dead worker for half a minute.
            while not futures.wait([answer], POLL_SECONDS).done:
                if not _started(worker, worker.scheduler.who_has(keys=[key])).result()[key]:
                    raise WorkerLost
            reply = answer.result()
        except (OSError, KeyError):  # no such worker, or no such actor
            raise WorkerLost from None
        finally:
            answer.cancel()
        if reply["status"] != "OK":
            raise reply["exception"]
        return unpack(reply["result"])


def members(team: str) -> Sequence[Any]:
    """The scheduler has the places, so that a task which is run again finds the team as it is then."""
    worker = get_worker()
    places = _started(worker, worker.scheduler.get_metadata(keys=[team])).result()
    if not places:
        raise WorkerLost
    return [_Remote(*place) for place in places]


def run(places: Places, call: bytes) -> bytes:
    work, arguments = unpack(call)
    return pack(work([_Remote(*place) for place in places], *arguments))


def _started(worker: Any, request: Coroutine[Any, Any, Any]) -> futures.Future[Any]:
    return asyncio.run_coroutine_threadsafe(request, worker.loop.asyncio_loop)
