"""The state of one Gibbs chain, and its sweep."""

from functools import partial
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Floats, Ints
from yomifuda.core.jit import kernel
from yomifuda.lda.blocks import Block, blocks_of, split_documents, split_terms
from yomifuda.lda.corpus import Corpus
from yomifuda.lda.crew import Crew
from yomifuda.lda.kernels import scratch_for, sweep_tokens
from yomifuda.lda.model import TopicModel
from yomifuda.lda.seeds import key_for
from yomifuda.lda.vectors import LANES, aligned_zeros, padded


class Priors(NamedTuple):
    alpha: float
    beta: float
    beta_sum: float


class DocumentShard:
    """All that stays with one worker: a run of documents, their tokens' topics and their counts.

    Only a term shard's counts, the topic totals and a key come from outside.
    """

    def __init__(self, blocks: list[Block], documents: int, topics: int, priors: Priors, key: int) -> None:
        self._blocks, self._priors = blocks, priors
        self._scratch = scratch_for(topics)
        # NumPy keeps a bit generator's raw stream the same in every version, but not its distributions.
        bits = np.random.PCG64(key % 2**64)
        self._assigned = [(bits.random_raw(len(block.terms)) % topics).astype(np.uint16) for block in blocks]
        self.counts = _count_table(documents, topics)
        for block, assigned in zip(blocks, self._assigned, strict=True):
            _tally(self.counts, block.documents, assigned)

    def add_term_counts(self, term_shard: int, term_counts: Ints) -> None:
        _tally(term_counts, self._blocks[term_shard].terms, self._assigned[term_shard])

    def sample(self, term_shard: int, term_counts: Ints, totals: Floats, key: int) -> None:
        """Sweep one block. Updates `term_counts` and `totals` in place."""
        block = self._blocks[term_shard]
        tokens = block.terms, block.documents, self._assigned[term_shard]
        counts = term_counts, self.counts, totals
        sweep_tokens(*tokens, *counts, *self._priors, block.batch_size, key, self._scratch)


class Chain:
    """Starts from random topics. In each round of a sweep, every document shard meets another term shard."""

    def __init__(self, corpus: Corpus, shards: int, topics: int, priors: Priors, seed: int) -> None:
        self._corpus, self._topics, self._priors, self._seed = corpus, topics, priors, seed
        self._rounds_done = 0
        parts = split_documents(corpus, shards)
        uses = np.zeros(corpus.vocabulary_size, np.int64)
        for part in parts:
            uses += np.bincount(part.term_ids, minlength=len(uses))
        self._terms = split_terms(uses, shards)
        self._documents = [
            DocumentShard(blocks_of(part, self._terms), part.document_count, topics, priors, key_for(seed, i))
            for i, part in enumerate(parts)
        ]
        self._term_counts = [_count_table(len(ids), topics) for ids in self._terms.ids]
        # float64 counts exactly to 2^53, and unlike int64 it becomes float32 a vector at a time.
        self.totals = np.zeros(topics, np.float64)
        for term_shard, counts in enumerate(self._term_counts):
            for documents in self._documents:
                documents.add_term_counts(term_shard, counts)
            self.totals += counts[:, :topics].sum(axis=0)
        # Spaced out, so that no two threads write to one cache line.
        self._own_totals = aligned_zeros((shards, padded(topics) + LANES), np.float64)[:, :topics]

    def sweep(self, crew: Crew) -> None:
        shards = len(self._documents)
        for _ in range(shards):
            self._own_totals[:] = self.totals
            crew.run(partial(self._sample, self._rounds_done), shards)
            self.totals += (self._own_totals - self.totals).sum(axis=0)
            self._rounds_done += 1

    def into_model(self) -> TopicModel:
        """End the chain. Each shard is freed once it is copied, so no table is held twice."""
        by_term = np.zeros((self._corpus.vocabulary_size, self._topics), np.int32)
        for ids in self._terms.ids:
            by_term[ids] = self._term_counts.pop(0)[:, : self._topics]
        by_document = np.empty((self._corpus.document_count, self._topics), np.int32)
        first = 0
        while self._documents:
            counts = self._documents.pop(0).counts
            by_document[first : first + len(counts)] = counts[:, : self._topics]
            first += len(counts)
        return TopicModel(by_term, by_document, self._priors.alpha, self._priors.beta)

    def _sample(self, round_number: int, shard: int) -> None:
        term_shard = (shard + round_number) % len(self._documents)
        key = key_for(self._seed, round_number, shard)
        self._documents[shard].sample(term_shard, self._term_counts[term_shard], self._own_totals[shard], key)


def _count_table(rows: int, topics: int) -> Ints:
    table: Ints = aligned_zeros((rows, padded(topics)), np.int32)
    return table


@kernel
def _tally(table: Ints, rows: Ints, assigned: Ints) -> None:
    for token in range(len(rows)):
        table[rows[token], assigned[token]] += 1
