"""Cut a corpus into a square grid of blocks, by document shard and term shard.

Blocks that share no shard share no count, apart from the topic totals, so they can be sampled at once.
The cut depends on the corpus alone.
"""

from dataclasses import dataclass

import numpy as np

from yomifuda.core.arrays import Ints, offsets_of, row_of_each
from yomifuda.core.jit import kernel
from yomifuda.lda.corpus import Corpus
from yomifuda.lda.kernels import MAX_BATCH

MAX_SHARDS = 64
_MIN_BLOCK_TOKENS = 32_768  # less work than this is not worth waking a thread for
_MIN_BATCHES = 256  # a batch hides at most this fraction of a block's changes from a draw
_STREAMS_PER_SLOT = 1


@dataclass(frozen=True, eq=False)
class Block:
    """Tokens in sampling order. `terms` and `documents` are rows of their shards' tables."""

    terms: Ints
    documents: Ints
    batch_size: int


@dataclass(frozen=True, eq=False)
class Grid:
    """`blocks[d][t]` has the tokens of document shard d and term shard t. A shard lists its rows' ids."""

    document_shards: list[Ints]
    term_shards: list[Ints]
    blocks: list[list[Block]]
    by_term: bool


def shard_count(tokens: int) -> int:
    """A power of two, which common worker counts divide."""
    shards = 1
    while shards < MAX_SHARDS and tokens >= (2 * shards) ** 2 * _MIN_BLOCK_TOKENS:
        shards *= 2
    return shards


def cut(corpus: Corpus, shards: int) -> Grid:
    uses = np.bincount(corpus.term_ids, minlength=corpus.vocabulary_size)
    by_frequency = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    # Dealt out like cards, every shard gets both common and rare terms.
    dealt = np.concatenate([by_frequency[shard::shards] for shard in range(shards)])
    lengths = corpus.lengths
    terms = _Axis.of(corpus.term_ids, dealt, uses, shards)
    documents = _Axis.of(row_of_each(corpus.offsets), np.flatnonzero(lengths), lengths, shards)

    # Walk the longer table in order, and jump about only in the shorter one, which fits a cache better.
    by_term = len(terms.ids) > len(documents.ids)
    walked, other = (terms, documents) if by_term else (documents, terms)
    partners, sizes = _group(
        walked.row_of_token,
        other.row_of_token,
        walked.offsets,
        walked.shard_of_row,
        other.shard_of_row,
        np.zeros((shards, shards), np.int64),
    )
    batch_sizes = np.clip(sizes // _MIN_BATCHES, 1, MAX_BATCH)
    bounds = offsets_of(sizes.ravel())
    walked_rows, other_rows = np.empty((2, len(partners)), np.uint32)
    _interleave(
        partners,
        walked.offsets,
        walked.shard_of_row,
        other.shard_of_row,
        walked.bounds,
        other.bounds,
        bounds,
        batch_sizes.ravel() * _STREAMS_PER_SLOT,
        walked_rows,
        other_rows,
    )
    term_rows, document_rows = (walked_rows, other_rows) if by_term else (other_rows, walked_rows)

    def block(document_shard: int, term_shard: int) -> Block:
        cell = term_shard * shards + document_shard if by_term else document_shard * shards + term_shard
        span = slice(bounds[cell], bounds[cell + 1])
        return Block(term_rows[span], document_rows[span], int(batch_sizes.flat[cell]))

    blocks = [[block(row, column) for column in range(shards)] for row in range(shards)]
    return Grid(documents.shards(), terms.shards(), blocks, by_term)


@dataclass(frozen=True, eq=False)
class _Axis:
    """The documents or the terms in use, as rows cut into runs of about equally many tokens."""

    ids: Ints
    row_of_token: Ints
    offsets: Ints
    bounds: Ints
    shard_of_row: Ints

    @classmethod
    def of(cls, id_of_token: Ints, ids: Ints, sizes: Ints, shards: int) -> "_Axis":
        row_of_id = np.zeros(len(sizes), np.int32)
        row_of_id[ids] = np.arange(len(ids))
        offsets = offsets_of(sizes[ids])
        bounds = np.searchsorted(offsets, offsets[-1] * np.arange(shards + 1) // shards)
        return cls(ids, row_of_id[id_of_token], offsets, bounds, row_of_each(bounds))

    def shards(self) -> list[Ints]:
        return np.split(self.ids, self.bounds[1:-1])


@kernel
def _group(
    rows: Ints, other_rows: Ints, offsets: Ints, shard_of_row: Ints, shard_of_other: Ints, sizes: Ints
) -> tuple[Ints, Ints]:
    partners = np.empty(len(rows), np.int32)
    cursors = offsets.copy()
    for token in range(len(rows)):
        row, other = rows[token], other_rows[token]
        partners[cursors[row]] = other
        cursors[row] += 1
        sizes[shard_of_row[row], shard_of_other[other]] += 1
    return partners, sizes


@kernel
def _interleave(
    partners: Ints,
    offsets: Ints,
    shard_of_row: Ints,
    shard_of_other: Ints,
    first_rows: Ints,
    first_others: Ints,
    bounds: Ints,
    streams: Ints,
    rows: Ints,
    other_rows: Ints,
) -> None:
    shards = len(first_rows) - 1
    stream_starts, cursors = bounds.copy(), bounds.copy()
    for row in range(len(shard_of_row)):
        shard = shard_of_row[row]
        for token in range(offsets[row], offsets[row + 1]):
            other_shard = shard_of_other[partners[token]]
            cell = shard * shards + other_shard
            rows[cursors[cell]] = row - first_rows[shard]
            other_rows[cursors[cell]] = partners[token] - first_others[other_shard]
            cursors[cell] += streams[cell]
            if cursors[cell] >= bounds[cell + 1]:
                stream_starts[cell] += 1
                cursors[cell] = stream_starts[cell]
