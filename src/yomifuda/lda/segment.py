"""What one machine holds of a chain: some document shards, and as many term shards at a time."""

from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Floats, Ints
from yomifuda.core.jit import kernel
from yomifuda.lda.blocks import Block, TermShards, blocks_of
from yomifuda.lda.corpus import Corpus
from yomifuda.lda.crew import Crew
from yomifuda.lda.kernels import scratch_for, sweep_tokens
from yomifuda.lda.seeds import key_for
from yomifuda.lda.vectors import LANES, aligned_zeros, padded

Assigned = list[Ints]  # the topic of each token, by block


class Priors(NamedTuple):
    alpha: float
    beta: float
    beta_sum: float


class Plan(NamedTuple):
    """The same for every segment."""

    terms: TermShards
    topics: int
    priors: Priors
    seed: int


class DocumentShard:
    """A run of documents, their tokens' topics and their counts."""

    def __init__(self, documents: Corpus, plan: Plan, number: int, assigned: Assigned | None) -> None:
        self._blocks: list[Block] = blocks_of(documents, plan.terms)
        self._priors, self._scratch = plan.priors, scratch_for(plan.topics)
        # NumPy keeps a bit generator's raw stream the same in every version, but not its distributions.
        bits = np.random.PCG64(key_for(plan.seed, number) % 2**64)
        self.assigned = assigned or [
            (bits.random_raw(len(block.terms)) % plan.topics).astype(np.uint16) for block in self._blocks
        ]
        self.counts = _count_table(documents.document_count, plan.topics)
        for block, topics in zip(self._blocks, self.assigned, strict=True):
            _tally(self.counts, block.documents, topics)

    def add_term_counts(self, term_shard: int, term_counts: Ints) -> None:
        _tally(term_counts, self._blocks[term_shard].terms, self.assigned[term_shard])

    def sample(self, term_shard: int, term_counts: Ints, totals: Floats, key: int) -> None:
        """Sweep one block. Updates `term_counts` and `totals` in place."""
        block = self._blocks[term_shard]
        tokens = block.terms, block.documents, self.assigned[term_shard]
        counts = term_counts, self.counts, totals
        sweep_tokens(*tokens, *counts, *self._priors, block.batch_size, key, self._scratch)


class Segment:
    """In round r, document shard d meets term shard d + r. So the term shards go round a ring, and only one
    leaves and one enters a segment in each round.
    """

    def __init__(
        self, threads: int, plan: Plan, first: int, parts: Sequence[Corpus], saved: Sequence[Assigned | None]
    ) -> None:
        self._plan, self._first = plan, first
        self._documents = [
            DocumentShard(part, plan, number, assigned)
            for number, (part, assigned) in enumerate(zip(parts, saved, strict=True), first)
        ]
        self._term_counts: deque[Ints] = deque()
        # Spaced out, so that no two threads write to one cache line.
        self._own_totals = aligned_zeros((len(parts), padded(plan.topics) + LANES), np.float64)[
            :, : plan.topics
        ]
        self._open = ExitStack()
        self._crew = self._open.enter_context(Crew(min(threads, len(parts))))

    def close(self) -> None:
        self._open.close()

    def count_terms(self) -> list[Ints]:
        """These documents' part of the counts of every term shard."""
        tables = [_count_table(len(ids), self._plan.topics) for ids in self._plan.terms.ids]
        for term_shard, table in enumerate(tables):
            for documents in self._documents:
                documents.add_term_counts(term_shard, table)
        return tables

    def hold(self, tables: Sequence[Ints]) -> None:
        self._term_counts.extend(map(_aligned, tables))

    def sample(self, round_number: int, totals: Floats, entering: Ints) -> tuple[Floats, Ints]:
        """Returns the change in the topic totals, and the term shard that leaves."""
        self._term_counts.append(_aligned(entering))
        self._own_totals[:] = totals

        def sample_block(place: int) -> None:
            shard = self._first + place
            term_shard, key = (
                (shard + round_number) % len(self._plan.terms.ids),
                key_for(self._plan.seed, round_number, shard),
            )
            self._documents[place].sample(term_shard, self._term_counts[place], self._own_totals[place], key)

        self._crew.run(sample_block, len(self._documents))
        return (self._own_totals - totals).sum(axis=0), self._term_counts.popleft()

    def assigned(self) -> list[Assigned]:
        return [documents.assigned for documents in self._documents]

    def finish(self) -> tuple[list[Ints], list[Ints]]:
        """Gives up the counts of its document shards, and of the term shards that it holds."""
        counts = [documents.counts for documents in self._documents], list(self._term_counts)
        self._documents.clear()
        self._term_counts.clear()
        return counts


def _count_table(rows: int, topics: int) -> Ints:
    table: Ints = aligned_zeros((rows, padded(topics)), np.int32)
    return table


def _aligned(table: Ints) -> Ints:
    """One that came from another machine may lie anywhere in memory."""
    if table.ctypes.data % 64 == 0:
        return table
    copy = _count_table(*table.shape)
    copy[:] = table
    return copy


@kernel
def _tally(table: Ints, rows: Ints, assigned: Ints) -> None:
    for token in range(len(rows)):
        table[rows[token], assigned[token]] += 1
