"""One value for each shard of a collection, left where it was made: on this machine's disk, or with a worker.

Steps are sent to the shards, and only totals and samples come back, so memory does not grow with the
documents. No result may depend on where the shards were cut.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain, pairwise
from operator import iadd
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from yomifuda.core.arrays import Ints
from yomifuda.core.executor import Executor, Item, Result, Threads

Value = TypeVar("Value", covariant=True)


class _Step(NamedTuple):
    work: Callable[..., Any]
    inputs: tuple["_Step | int", ...]  # a number names a column


@dataclass(frozen=True)
class Sharded(Generic[Value]):
    """Consecutive shards form a partition, which is one task. A column has a list of values for each."""

    executor: Executor
    sizes: Sequence[Sequence[int]]  # by partition and shard: its documents
    _columns: Mapping[int, Sequence[Any]]
    _step: _Step | int

    @classmethod
    def of(
        cls, executor: Executor, sizes: Sequence[Sequence[int]], partitions: Sequence[Any]
    ) -> "Sharded[Any]":
        """Each partition is a list of values, or one that `executor` has kept."""
        return cls(executor, sizes, {id(partitions): partitions}, id(partitions))

    @staticmethod
    def whole(value: Result, documents: int) -> "Sharded[Result]":
        return Sharded.of(Threads(1), [[documents]], [[value]])

    @property
    def document_count(self) -> int:
        return sum(map(sum, self.sizes))

    @property
    def spans(self) -> "Sharded[range]":
        """Each shard's documents, by their numbers in the collection."""
        return self.beside([range(*span) for span in pairwise(accumulate(chain(*self.sizes), initial=0))])

    def beside(self, values: Sequence[Result]) -> "Sharded[Result]":
        """A value of the caller's for each shard."""
        bounds = pairwise(accumulate(map(len, self.sizes), initial=0))
        return Sharded.of(self.executor, self.sizes, [values[first:end] for first, end in bounds])

    def map(self, work: Callable[..., Result], *others: "Sharded[Any]") -> "Sharded[Result]":
        """Like `map`, but done anew at each use, unless `kept`. `work` is pure, and can be pickled."""
        parts = self, *others
        columns = {name: column for part in parts for name, column in part._columns.items()}
        return Sharded(self.executor, self.sizes, columns, _Step(work, tuple(part._step for part in parts)))

    def sample(self, share: float, seed: int = 0) -> "Sharded[Ints]":
        """That share of the documents, at random, by their places in each shard."""
        return self.spans.map(partial(_sampled, share, seed))

    def kept(self, report: Callable[[int], None] = lambda done: None) -> "Sharded[Value]":
        """Worked out once. `report` hears how many documents are done."""
        partitions, done = [], 0
        for sizes, (partition, _) in zip(self.sizes, self.executor.keep(_kept, *self._tasks()), strict=True):
            partitions.append(partition)
            report(done := done + sum(sizes))
        return Sharded.of(self.executor, self.sizes, partitions)

    def moved_to(self, threads: Threads) -> "Sharded[Value]":
        """So that the values outlast the connection to a cluster."""
        kept = threads.keep(_as_it_is, None, self.executor.map(_listed, *self._tasks()))
        return Sharded.of(threads, self.sizes, [partition for partition, _ in kept])

    def __iter__(self) -> Iterator[Value]:
        return chain.from_iterable(self.executor.map(_listed, *self._tasks()))

    def total(self) -> Value:
        """The values joined by `+=`, in order. Tuples are joined field by field."""
        total: Value = self.executor.reduce(_total, *self._tasks(), _added)
        return total

    def by_partition(
        self, work: Callable[[Item, Iterator[Value]], Result], items: Sequence[Item]
    ) -> Iterator[Result]:
        """`work` gets each partition's item and values."""
        plan, partitions = self._tasks()
        tasks = ((item, *columns) for item, columns in zip(items, partitions, strict=True))
        return self.executor.map(_with_item, (work, plan), tasks)

    def _tasks(self) -> tuple["_Plan", Iterable[tuple[Any, ...]]]:
        return _Plan(self._step, tuple(self._columns)), zip(*self._columns.values(), strict=True)


class _Plan(NamedTuple):
    step: _Step | int
    names: tuple[int, ...]

    def values(self, columns: Sequence[Sequence[Any]]) -> Iterator[Any]:
        def value(step: _Step | int, given: tuple[Any, ...]) -> Any:
            if isinstance(step, int):
                return given[self.names.index(step)]
            return step.work(*(value(each, given) for each in step.inputs))

        return (value(self.step, given) for given in zip(*columns, strict=True))


def _listed(plan: _Plan, columns: tuple[Any, ...]) -> list[Any]:
    return list(plan.values(columns))


def _kept(plan: _Plan, columns: tuple[Any, ...]) -> tuple[list[Any], None]:
    return _listed(plan, columns), None


def _as_it_is(shared: None, values: list[Any]) -> tuple[list[Any], None]:
    return values, None


def _with_item(shared: tuple[Callable[..., Result], _Plan], task: tuple[Any, ...]) -> Result:
    return shared[0](task[0], shared[1].values(task[1:]))


def _total(plan: _Plan, columns: tuple[Any, ...]) -> Any:
    return _added(plan.values(columns))


def _added(values: Iterable[Any]) -> Any:
    """None stands for a partition with no documents."""
    total = None
    for value in values:
        if total is None:
            total = value
        elif isinstance(value, tuple):
            total = tuple(map(iadd, total, value))
        elif value is not None:
            total += value
    return total


def _sampled(share: float, seed: int, documents: range) -> Ints:
    """A document's lot is its place in one stream of random numbers."""
    bits = np.random.PCG64(seed % 2**64).advance(documents.start)
    return np.flatnonzero((bits.random_raw(len(documents)) >> np.uint64(32)) < share * 2**32)
