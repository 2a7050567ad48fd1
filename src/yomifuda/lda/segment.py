"""What one machine holds of a chain: some document shards, and as many term shards at a time."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from queue import SimpleQueue
from threading import Thread
from typing import NamedTuple, Self

import numpy as np

from yomifuda.core.arrays import Floats, Ints
from yomifuda.core.jit import kernel
from yomifuda.lda.blocks import Block, TermShards, blocks_of
from yomifuda.lda.corpus import Corpus
from yomifuda.lda.kernels import Priors, batch_size_for, scratch_for, sweep_tokens, unrolling_for
from yomifuda.lda.model import key_for
from yomifuda.lda.sparse import TermLists, lists_of, sparse_is_faster, write_back
from yomifuda.lda.vectors import LANES, aligned_zeros, padded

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


Assigned = list[Ints]  # the topic of each token, by block


class ChainPlan(NamedTuple):
    """The settings and term shards that all segments of a chain share."""

    terms: TermShards
    topics: int
    priors: Priors
    seed: int

    @property
    def is_sparse(self) -> bool:
        return sparse_is_faster(self.terms.uses, self.topics, self.priors.alpha, self.priors.beta)


class DocumentShard:
    """A run of documents, their tokens' topics and their counts."""

    def __init__(self, documents: Corpus, plan: ChainPlan, number: int, assigned: Assigned | None) -> None:
        self._blocks: list[Block] = blocks_of(documents, plan.terms, batch_size_for(plan.topics))
        self._priors, self._scratch = plan.priors, scratch_for(plan.topics)
        self._unrolling = () if plan.is_sparse else unrolling_for(plan.topics)
        # NumPy keeps a bit generator's raw stream the same in every version, but not its distributions.
        bits = np.random.PCG64(key_for(plan.seed, number) % 2**64)
        self.assigned = assigned or [
            (bits.random_raw(len(block.terms)) % plan.topics).astype(np.uint16) for block in self._blocks
        ]
        self.counts = _count_table(documents.document_count, plan.topics, _count_type(documents.lengths))
        for block, topics in zip(self._blocks, self.assigned, strict=True):
            _tally(self.counts, block.documents, topics)

    def add_term_counts(self, term_shard: int, term_counts: Ints) -> None:
        _tally(term_counts, self._blocks[term_shard].terms, self.assigned[term_shard])

    def sample(self, term_shard: int, table: Ints, lists: TermLists | None, totals: Floats, key: int) -> None:
        """Sweep one block. Updates `totals` in place, and the lists or else the table of term counts."""
        block = self._blocks[term_shard]
        tokens = block.terms, block.documents, self.assigned[term_shard]
        given = *tokens, table, lists, self.counts, totals, self._priors
        sweep_tokens(*given, block.batch_size, key, self._scratch, self._unrolling)


class Segment:
    """In round r, document shard d meets term shard d + r. So the term shards go round a ring, and only one
    leaves and one enters a segment in each round.
    """

    def __init__(
        self,
        threads: int,
        plan: ChainPlan,
        first: int,
        parts: Sequence[Corpus],
        saved: Sequence[Assigned | None],
    ) -> None:
        self._plan, self._first = plan, first
        self._is_sparse, self._term_type = plan.is_sparse, _count_type(plan.terms.uses)
        self._lists: dict[int, TermLists] = {}  # by term shard
        self._term_counts: deque[Ints] = deque()
        # Spaced out, so that no two threads write to one cache line.
        self._own_totals = aligned_zeros((len(parts), padded(plan.topics) + LANES), np.float64)[
            :, : plan.topics
        ]
        self._open = ExitStack()
        self._pool = self._open.enter_context(WorkerPool(min(threads, len(parts))))
        built: dict[int, DocumentShard] = {}

        def build(place: int) -> None:
            built[place] = DocumentShard(parts[place], plan, first + place, saved[place])

        try:
            self._pool.run(build, len(parts))
        except BaseException:
            self.close()
            raise
        self._documents = [built.pop(place) for place in range(len(parts))]

    def close(self) -> None:
        self._open.close()

    def count_terms(self) -> list[Ints]:
        """These documents' part of the counts of every term shard."""
        tables = [_count_table(len(ids), self._plan.topics, self._term_type) for ids in self._plan.terms.ids]

        def count(term_shard: int) -> None:
            for documents in self._documents:
                documents.add_term_counts(term_shard, tables[term_shard])

        self._pool.run(count, len(tables))
        return tables

    def hold(self, tables: Sequence[Ints]) -> None:
        self._term_counts.extend(map(_aligned, tables))

    def sample(self, round_number: int, totals: Floats, entering: Ints) -> tuple[Floats, Ints]:
        """Returns the change in the topic totals, and the term shard that leaves."""
        self._term_counts.append(_aligned(entering))
        self._own_totals[:] = totals

        def sample_block(place: int) -> None:
            term_shard, table = self._term_shard(round_number, place), self._term_counts[place]
            lists = self._lists_of(term_shard, table) if self._is_sparse else None
            key = key_for(self._plan.seed, round_number, self._first + place)
            self._documents[place].sample(term_shard, table, lists, self._own_totals[place], key)

        self._pool.run(sample_block, len(self._documents))
        leaving = self._term_counts.popleft()
        if len(self._documents) < len(self._plan.terms.ids):  # it goes to another segment
            self._write_back(self._term_shard(round_number, 0), leaving)
        return (self._own_totals - totals).sum(axis=0), leaving

    def assigned(self) -> list[Assigned]:
        return [documents.assigned for documents in self._documents]

    def finish(self, entering: Ints) -> tuple[list[Ints], list[Ints]]:
        """After a sweep, gives up the counts of its document shards, and of as many term shards."""
        by_document = [documents.counts for documents in self._documents]
        by_term = [*self._term_counts, _aligned(entering)]
        self._pool.run(lambda place: self._write_back(self._first + place, by_term[place]), len(by_term))
        self._documents.clear()
        self._term_counts.clear()
        return by_document, by_term

    def _term_shard(self, round_number: int, place: int) -> int:
        return (self._first + place + round_number) % len(self._plan.terms.ids)

    def _write_back(self, term_shard: int, table: Ints) -> None:
        """While a term shard has lists, its table is not kept up to date."""
        if term_shard in self._lists:
            write_back(self._lists.pop(term_shard), table)

    def _lists_of(self, term_shard: int, table: Ints) -> TermLists:
        if term_shard not in self._lists:
            terms = self._plan.terms
            self._lists[term_shard] = lists_of(table, terms.uses[terms.ids[term_shard]], self._plan.topics)
        return self._lists[term_shard]


def _count_type(row_sums: Ints) -> type[np.integer]:
    """The smallest type that holds the counts, none of which exceeds its row's sum."""
    return np.uint16 if row_sums.max(initial=0) <= np.iinfo(np.uint16).max else np.int32


def _count_table(rows: int, topics: int, dtype: type[np.integer]) -> Ints:
    table: Ints = aligned_zeros((rows, padded(topics)), dtype)
    return table


def _aligned(table: Ints) -> Ints:
    """The table, aligned for the kernels. One from another machine may not be."""
    if table.ctypes.data % 64 == 0:
        return table
    copy = _count_table(len(table), table.shape[1], table.dtype.type)
    copy[:] = table
    return copy


@kernel
def _tally(table: Ints, rows: Ints, assigned: Ints) -> None:
    for token in range(len(rows)):
        table[rows[token], assigned[token]] += 1
