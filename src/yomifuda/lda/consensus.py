"""Topics that last: several short chains, and the groups of documents that they agree on.

One chain ends in one of many equally good states, so another seed gives other topics. Documents that keep
landing together, chain after chain, stay together under any seed.
"""

from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from yomifuda.core.arrays import Floats, Ints, offsets_of, ranges, row_of_each
from yomifuda.core.executor import Progress
from yomifuda.core.jit import kernel
from yomifuda.core.sharded import Sharded
from yomifuda.core.totals import Totals, add_rows, compacted
from yomifuda.lda.chain import fit_corpus
from yomifuda.lda.corpus import Corpus, check_counts
from yomifuda.lda.folding import FixedTopics
from yomifuda.lda.model import ShardedModel, key_for
from yomifuda.messages import Message

MOST_TOPICS = 200  # past this, a topic has too few of the clustered documents
_CHAINS = 8
_SAMPLE_TOKENS, _SAMPLE_DOCUMENTS, _CLUSTERED_DOCUMENTS = 400_000, 20_000, 2000
_DRAWS, _LEAST_SWEEPS, _MOST_SWEEPS = 9.6e6, 24, 300  # of one chain
_LEAST_ALPHA, _LEAST_BETA = 0.2, 0.1  # under smaller priors, a short chain stays near its random start
_REGROUPINGS = 3
_MAIN_TOPIC_SWEEPS, _MIX_SWEEPS = 6, 20  # of a fold-in; the main topic alone settles sooner


class Pool(NamedTuple):
    """Enough random documents for the chains to draw on, and how much the whole collection holds."""

    corpus: Corpus
    documents: int  # with any token
    tokens: int

    @classmethod
    def of(cls, shards: Sharded[Corpus], seed: int) -> Self:
        documents, tokens = shards.map(_sizes).total()
        chosen = shards.sample(_SAMPLE_DOCUMENTS / max(documents, 1), seed)
        return cls(Corpus.joined(shards.map(_pooled, chosen).total()), documents, tokens)


def _sizes(shard: Corpus) -> tuple[int, int]:
    return int(np.count_nonzero(shard.lengths)), len(shard.term_ids)


def _pooled(shard: Corpus, chosen: Ints) -> list[Corpus]:
    return [shard.of_documents(chosen[shard.lengths[chosen] > 0])]


def fit_consensus(
    shards: Sharded[Corpus],
    pool: Pool,
    *,
    topics: int,
    alpha: float,
    beta: float,
    seed: int,
    iterations: int | None = None,
    progress: Progress,
) -> ShardedModel:
    """A topic's terms are those of one group's documents. Each document's mix is then folded in."""
    documents, sample = thinned(pool.corpus, _SAMPLE_TOKENS, seed)
    sweeps = iterations or int(np.clip(_DRAWS / max(len(sample.term_ids), 1), _LEAST_SWEEPS, _MOST_SWEEPS))
    priors = {"alpha": max(alpha, _LEAST_ALPHA), "beta": max(beta, _LEAST_BETA)}
    options = {"topics": topics, "iterations": sweeps, **priors}
    seeds, chains = [key_for(seed, chain) for chain in range(_CHAINS)], []
    progress(Message("lda.finding_topics"), 0, _CHAINS)
    for mixes in shards.executor.map(_run_chain, (sample, options), seeds):
        chains.append(mixes)
        progress(Message("lda.finding_topics"), len(chains), _CHAINS)
    stage, size = Message("lda.assigning_topics"), pool.corpus.vocabulary_size
    progress(stage, 0, shards.document_count)

    def mixes_under(counts: Ints, sweeps: int) -> Sharded[Floats]:
        fixed = FixedTopics(counts, alpha=alpha, beta=beta)
        return shards.map(partial(fixed.fold_in, iterations=sweeps, seed=seed, workers=1))

    groups = _groups(np.hstack(chains), topics)
    counts = _term_counts(topics, pool.corpus.of_documents(documents), groups).table(size)
    if len(documents) < pool.documents:  # the others bring terms that the sample lacks
        regrouped = mixes_under(counts, _MAIN_TOPIC_SWEEPS).map(partial(np.argmax, axis=1))
        counts = shards.map(partial(_term_counts, topics), regrouped).total().table(size)
        if counts.sum(dtype=np.int64) != pool.tokens:  # a count has wrapped round
            check_counts(pool.tokens)
    folded = mixes_under(counts, _MIX_SWEEPS).kept(lambda done: progress(stage, done, shards.document_count))
    return ShardedModel(counts, folded, alpha, beta)


def thinned(corpus: Corpus, most_tokens: int, seed: int) -> tuple[Ints, Corpus]:
    """Random documents, with evenly spaced tokens of each: many in part say more than a few whole."""
    documents = np.random.default_rng(seed % 2**64).permutation(np.flatnonzero(corpus.lengths))
    whole, longest = corpus.lengths[documents[:_SAMPLE_DOCUMENTS]], 60
    while longest < whole.max(initial=0) and np.minimum(whole, longest * 5 // 4).sum() <= most_tokens:
        longest = longest * 5 // 4
    lengths = np.minimum(whole, longest)
    lengths = lengths[np.cumsum(lengths) <= most_tokens]
    documents, owners = documents[: len(lengths)], row_of_each(offsets_of(lengths))
    steps = ranges(np.zeros_like(lengths), lengths) * whole[owners].astype(np.int64) // lengths[owners]
    used, terms = compacted(corpus.term_ids[corpus.offsets[documents][owners] + steps])
    return documents, Corpus(terms, offsets_of(lengths), len(used))


def _run_chain(shared: tuple[Corpus, dict[str, Any]], seed: int) -> Floats:
    counts = fit_corpus(shared[0], **shared[1], seed=seed, workers=1).document_topic_counts
    return _scaled(np.sqrt(counts, dtype=np.float64))


def _term_counts(topics: int, shard: Corpus, groups: Ints) -> Totals:
    return Totals.by_group(shard.term_ids, np.repeat(groups, shard.lengths), topics)


def _scaled(rows: Floats) -> Floats:
    """Rows of length 1,000, in whole numbers. Their products are exact, and so alike on any machine."""
    lengths = np.sqrt((rows * rows).sum(axis=1, keepdims=True))
    scaled: Floats = np.rint(1000 * rows / np.maximum(lengths, 1e-9)).astype(np.float32)
    return scaled


def _groups(points: Floats, count: int) -> Ints:
    """Ward's method on the first points, which keeps groups of a like size; then k-means on them all."""
    first = points[:_CLUSTERED_DOCUMENTS]
    products, groups = first @ first.T, np.arange(len(first))
    _ward((products.diagonal() - products) + (products.diagonal()[:, None] - products), count, groups)
    groups = np.unique(groups, return_inverse=True)[1]
    for _ in range(_REGROUPINGS if len(points) else 0):
        sums = np.zeros((groups.max() + 1, points.shape[1]))
        add_rows(sums, groups.astype(np.int32), points)
        groups = (points @ _scaled(sums).T).argmax(axis=1)
    return np.unique(groups, return_inverse=True)[1]


@kernel
def _ward(costs: Floats, count: int, groups: Ints) -> None:
    """Joins the cheapest pair of groups until `count` are left. `costs` starts as squared distances."""
    size = len(groups)
    sizes, nearest, least = np.ones(size), np.full(size, -1), np.zeros(size)
    left = np.arange(size)  # the groups that are not yet joined to another
    while len(left) > count:
        kept = left[0]
        for group in left:
            if nearest[group] < 0:
                row, best, lowest = costs[group], np.int64(-1), np.inf
                for other in left:
                    if row[other] < lowest and other != group:
                        best, lowest = np.int64(other), row[other]
                nearest[group], least[group] = best, lowest
            if least[group] < least[kept]:
                kept = group
        joined = nearest[kept]
        left = left[left != joined]
        for other in left:
            cost = (sizes[kept] + sizes[other]) * costs[kept, other] - sizes[other] * least[kept]
            cost += (sizes[joined] + sizes[other]) * costs[joined, other]
            costs[kept, other] = costs[other, kept] = cost / (sizes[kept] + sizes[joined] + sizes[other])
            # A join brings no group nearer than its nearest was, so only these must look again.
            if nearest[other] == kept or nearest[other] == joined:
                nearest[other] = -1
        groups[groups == joined] = kept
        sizes[kept] += sizes[joined]
