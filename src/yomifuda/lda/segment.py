"""What one machine holds of a chain: some document shards, and as many term shards at a time."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from queue import SimpleQueue
from threading import Thread
from typing import NamedTuple, Self

import numpy as np

from yomifuda.core.arrays import Floats, Ints
from yomifuda.core.executor import WorkerLost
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


class ChainPlan(NamedTuple):
    """The settings and term shards that all segments of a chain share."""

    terms: TermShards
    topics: int
    priors: Priors
    seed: int

    @property
    def shards(self) -> int:
        return len(self.terms.ids)

    @property
    def is_sparse(self) -> bool:
        return sparse_is_faster(self.terms.uses, self.topics, self.priors.alpha, self.priors.beta)


class DocumentShard:
    """A run of documents, their tokens' topics and their counts."""

    def __init__(self, documents: Corpus, plan: ChainPlan, number: int) -> None:
        documents = documents.sorted() if plan.is_sparse else documents
        self._blocks: list[Block] = blocks_of(documents, plan.terms, batch_size_for(plan.topics))
        self._priors, self._scratch = plan.priors, scratch_for(plan.topics)
        self._unrolling = () if plan.is_sparse else unrolling_for(plan.topics)
        # NumPy keeps a bit generator's raw stream the same in every version, but not its distributions.
        bits = np.random.PCG64(key_for(plan.seed, number) % 2**64)
        self.assigned = [
            (bits.random_raw(len(block.terms)) % plan.topics).astype(np.uint16) for block in self._blocks
        ]
        self.counts = _count_table(documents.document_count, plan.topics, _count_type(documents.lengths))
        for block, topics in zip(self._blocks, self.assigned, strict=True):
            _tally(self.counts, block.documents, topics)

    def count(self, term_shard: int, table: Ints, totals: Floats) -> None:
        """Add one block's tokens to the term counts and the totals."""
        _tally(table, self._blocks[term_shard].terms, self.assigned[term_shard])
        totals += np.bincount(self.assigned[term_shard], minlength=len(totals))

    def sample(self, term_shard: int, table: Ints, lists: TermLists | None, totals: Floats, key: int) -> None:
        """Sweep one block. Updates `totals` in place, and the lists or else the table of term counts."""
        block = self._blocks[term_shard]
        tokens = block.terms, block.documents, self.assigned[term_shard]
        given = *tokens, table, lists, self.counts, totals, self._priors
        sweep_tokens(*given, block.batch_size, key, self._scratch, self._unrolling)


def segment_of(shard: int, shards: int, segments: int) -> int:
    """Each segment has a run of the document shards."""
    return shard * segments // shards


class Segment:
    """In round r, document shard d meets term shard d + r. So the term shards go round a ring, and only one
    leaves and one enters a segment in each round. The rounds before 0 fill the empty term shards.

    Documents come in pieces, and their counts leave in the same ones. A piece is named by its first document.
    """

    def __init__(self, plan: ChainPlan, threads: int, place: int, others: Sequence["Segment"]) -> None:
        self._plan, self._is_sparse = plan, plan.is_sparse
        self._shards = [s for s in range(plan.shards) if segment_of(s, plan.shards, len(others) + 1) == place]
        self._previous = others[place - 1] if others else None
        self._pieces: defaultdict[int, dict[int, Corpus]] = defaultdict(dict)  # by document shard
        self._rows: dict[int, dict[int, slice]] = {}  # of each piece, by document shard
        self._documents: dict[int, DocumentShard] = {}
        self._counts: dict[int, Ints] = {}  # of each piece, once the chain has ended
        self._tables: dict[int, Ints] = {}  # by term shard, as are the lists
        self._lists: dict[int, TermLists] = {}
        # Spaced out, so that no two threads write to one cache line.
        totals = aligned_zeros((len(self._shards), padded(plan.topics) + LANES), np.float64)
        self._own_totals = totals[:, : plan.topics]
        self._open = ExitStack()
        self._pool = self._open.enter_context(WorkerPool(min(threads, len(self._shards))))

    def close(self) -> None:
        self._open.close()

    def take_documents(self, shard: int, first: int, documents: Corpus) -> None:
        self._pieces[shard][first] = documents

    def take_terms(self, term_shard: int, table: Ints) -> None:
        self._tables[term_shard] = _aligned(table)

    def start(self) -> None:
        """Give every token a random topic."""
        plan, term_type = self._plan, _count_type(self._plan.terms.uses)

        def build(place: int) -> None:
            shard = self._shards[place]
            documents, self._rows[shard] = _joined(self._pieces.pop(shard, {}))
            self._documents[shard] = DocumentShard(documents, plan, shard)
            self._tables[shard] = _count_table(len(plan.terms.ids[shard]), plan.topics, term_type)

        self._pool.run(build, len(self._shards))

    def sample(self, round_number: int, totals: Floats) -> Floats:
        """Returns the change in the topic totals, once the term shard that leaves has been passed on."""
        self._own_totals[:] = totals
        shards = self._plan.shards

        def sample_block(place: int) -> None:
            shard, own_totals = self._shards[place], self._own_totals[place]
            term_shard = (shard + round_number) % shards
            documents, table = self._documents[shard], self._tables[term_shard]
            if round_number < 0:
                documents.count(term_shard, table, own_totals)
            else:
                lists = self._lists_of(term_shard) if self._is_sparse else None
                key = key_for(self._plan.seed, round_number, shard)
                documents.sample(term_shard, table, lists, own_totals, key)

        self._pool.run(sample_block, len(self._shards))
        if self._previous is not None:
            leaving = (self._shards[0] + round_number) % shards
            self._write_back(leaving)
            self._previous.take_terms(leaving, self._tables.pop(leaving))
        change: Floats = (self._own_totals - totals).sum(axis=0)
        return change

    def finish(self) -> None:
        """After a sweep, frees all but the counts."""
        self._pool.run(lambda place: self._write_back(self._shards[place]), len(self._shards))
        for shard in self._shards:
            counts = self._documents.pop(shard).counts[:, : self._plan.topics]
            self._counts |= {first: counts[rows] for first, rows in self._rows.pop(shard).items()}

    def give_terms(self, term_shard: int) -> Ints:
        return self._tables.pop(term_shard)[:, : self._plan.topics]

    def give_documents(self, first: int) -> Ints:
        if first not in self._counts:  # given before, to a worker that is gone
            raise WorkerLost
        return self._counts.pop(first)

    def _write_back(self, term_shard: int) -> None:
        """While a term shard has lists, its table is not kept up to date."""
        if term_shard in self._lists:
            write_back(self._lists.pop(term_shard), self._tables[term_shard])

    def _lists_of(self, term_shard: int) -> TermLists:
        if term_shard not in self._lists:
            uses = self._plan.terms.uses[self._plan.terms.ids[term_shard]]
            self._lists[term_shard] = lists_of(self._tables[term_shard], uses, self._plan.topics)
        return self._lists[term_shard]


def _joined(pieces: dict[int, Corpus]) -> tuple[Corpus, dict[int, slice]]:
    """Consecutive pieces as one, and the rows of each."""
    parts = [pieces[first] for first in sorted(pieces)] or [Corpus(np.zeros(0, int), np.zeros(1, int), 0)]
    start = min(pieces, default=0)
    rows = {first: slice(first - start, first - start + p.document_count) for first, p in pieces.items()}
    return Corpus.joined(parts) if len(parts) > 1 else parts[0], rows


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
