"""Cut a corpus into a square grid of blocks, by document shard and term shard.

Blocks that share no shard share no count, apart from the topic totals, so they can be sampled at once.
The cut depends on the corpus alone.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from yomifuda.core.arrays import Ints, offsets_of
from yomifuda.core.jit import kernel
from yomifuda.lda.corpus import Corpus, check_counts

MAX_SHARDS = 64
_MIN_BLOCK_TOKENS = 32_768  # less work than this is not worth waking a thread for
_MIN_BATCHES = 256  # keeps a batch a tiny part of its block, and makes draws exact in a tiny corpus


@dataclass(frozen=True, eq=False)
class Block:
    """Tokens in sampling order. `terms` and `documents` are rows of their shards' count tables."""

    terms: Ints
    documents: Ints
    batch_size: int


@dataclass(frozen=True, eq=False)
class TermShards:
    """`ids[s]` has the term of each row of shard s. Unused terms are in no shard."""

    ids: list[Ints]
    shard_of_term: Ints
    row_of_term: Ints
    uses: Ints  # by term


def shard_count(tokens: int) -> int:
    """A power of two, which common worker counts divide."""
    shards = 1
    while shards < MAX_SHARDS and tokens >= (2 * shards) ** 2 * _MIN_BLOCK_TOKENS:
        shards *= 2
    return shards


def split_terms(uses: Ints, shards: int) -> TermShards:
    """Shards with about equally many tokens, from how often each term is used."""
    check_counts(uses)
    by_frequency = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    # Dealt out like cards, every shard gets both common and rare terms, and the common ones lie together.
    dealt = np.concatenate([by_frequency[shard::shards] for shard in range(shards)])
    ids = np.split(dealt, _even_starts(offsets_of(uses[dealt]), shards)[1:])
    shard_of_term, row_of_term = np.zeros(len(uses), np.uint8), np.zeros(len(uses), np.uint32)
    for shard, members in enumerate(ids):
        shard_of_term[members] = shard
        row_of_term[members] = np.arange(len(members))
    return TermShards(ids, shard_of_term, row_of_term, uses)


def blocks_of(documents: Corpus, terms: TermShards, largest_batch: int) -> list[Block]:
    """One shard of documents, as a block for each shard of terms."""
    shard_of_token = terms.shard_of_term[documents.term_ids]
    sizes = np.bincount(shard_of_token, minlength=len(terms.ids))
    batch_sizes = np.clip(sizes // _MIN_BATCHES, 1, largest_batch)
    bounds = offsets_of(sizes)
    term_rows, document_rows = np.empty((2, bounds[-1]), np.uint32)
    row_of_token = terms.row_of_term[documents.term_ids]
    _interleave(
        documents.offsets, shard_of_token, row_of_token, bounds, batch_sizes, term_rows, document_rows
    )
    return [
        Block(term_rows[start:end], document_rows[start:end], int(batch_size))
        for (start, end), batch_size in zip(pairwise(bounds), batch_sizes, strict=True)
    ]


def _even_starts(offsets: Ints, shards: int) -> Ints:
    starts: Ints = np.searchsorted(offsets, offsets[-1] * np.arange(shards) // shards)
    return starts


@kernel
def _interleave(
    offsets: Ints,
    shard_of_token: Ints,
    row_of_token: Ints,
    bounds: Ints,
    batch_sizes: Ints,
    term_rows: Ints,
    document_rows: Ints,
) -> None:
    """Fill the first place of all a block's batches, then the second, and so on.

    A batch then holds tokens from far apart in the corpus, which seldom share a document.
    """
    places = np.zeros(len(batch_sizes), np.int64)
    cursors = np.zeros(len(batch_sizes), np.int64)
    for document in range(len(offsets) - 1):
        for token in range(offsets[document], offsets[document + 1]):
            block = shard_of_token[token]
            if bounds[block] + cursors[block] >= bounds[block + 1]:
                places[block] += 1
                cursors[block] = places[block]
            term_rows[bounds[block] + cursors[block]] = row_of_token[token]
            document_rows[bounds[block] + cursors[block]] = document
            cursors[block] += batch_sizes[block]
