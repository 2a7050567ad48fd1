"""The state of one Gibbs chain, and its sweep."""

from functools import partial

import numpy as np

from yomifuda.core.arrays import Ints
from yomifuda.core.jit import kernel
from yomifuda.lda.blocks import Grid
from yomifuda.lda.crew import Crew
from yomifuda.lda.kernels import running_sums_for, sweep_tokens
from yomifuda.lda.seeds import key_for
from yomifuda.lda.vectors import aligned_zeros, padded


class Chain:
    """A topic for every token of a grid, and one count table for each shard."""

    def __init__(
        self, grid: Grid, *, topics: int, alpha: float, beta: float, beta_sum: float, seed: int
    ) -> None:
        self._grid, self._topics, self._seed = grid, topics, seed
        self._priors = alpha, beta, beta_sum
        self._shards = len(grid.blocks)
        self._rounds_done = 0
        self.term_tables = [aligned_zeros((len(ids), padded(topics)), np.int32) for ids in grid.term_shards]
        self.document_tables = [
            aligned_zeros((len(ids), padded(topics)), np.int32) for ids in grid.document_shards
        ]
        self.assigned = [[self._start(d, t) for t in range(self._shards)] for d in range(self._shards)]
        # float64 counts exactly to 2^53, and unlike int64 it turns into float32 a vector at a time.
        self.totals = np.sum(
            [table[:, :topics].sum(axis=0) for table in self.term_tables], axis=0, dtype=np.float64
        )
        self._task_totals = aligned_zeros((self._shards, padded(topics) + 16), np.float64)[:, :topics]
        self._sums = [running_sums_for(topics) for _ in range(self._shards)]

    def sweep(self, crew: Crew) -> None:
        for shift in range(self._shards):
            self._task_totals[:] = self.totals
            crew.run(partial(self._sample, shift, key_for(self._seed, self._rounds_done)), self._shards)
            self.totals += (self._task_totals - self.totals).sum(axis=0)
            self._rounds_done += 1

    def _sample(self, shift: int, key: int, task: int) -> None:
        d, t = task, (task + shift) % self._shards
        if self._grid.by_term:
            d, t = t, d
        block = self._grid.blocks[d][t]
        sweep_tokens(
            block.terms,
            block.documents,
            self.assigned[d][t],
            self.term_tables[t],
            self.document_tables[d],
            self._task_totals[task],
            *self._priors,
            block.batch_size,
            key ^ (task << 32),
            self._sums[task],
        )

    def _start(self, d: int, t: int) -> Ints:
        block = self._grid.blocks[d][t]
        bits = np.random.PCG64(key_for(self._seed, d, t) % 2**64).random_raw(len(block.terms))
        assigned = (bits % self._topics).astype(np.uint16)
        _tally(self.term_tables[t], block.terms, assigned)
        _tally(self.document_tables[d], block.documents, assigned)
        return assigned


@kernel
def _tally(table: Ints, rows: Ints, assigned: Ints) -> None:
    for token in range(len(rows)):
        table[rows[token], assigned[token]] += 1
