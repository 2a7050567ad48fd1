"""Topics that last: several short chains, and the groups of documents that they agree on.

One chain ends in one of many equally good states, so another seed gives other topics. Documents that keep
landing together, chain after chain, stay together under any seed.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from yomifuda.core.arrays import Floats, Ints, offsets_of, ranges, row_of_each
from yomifuda.core.executor import Executor, Progress
from yomifuda.core.jit import kernel
from yomifuda.lda.chain import fit_corpus
from yomifuda.lda.corpus import Corpus
from yomifuda.lda.folding import FixedTopics
from yomifuda.lda.model import TopicModel, key_for
from yomifuda.messages import Message

MOST_TOPICS = 200  # past this, a topic has too few of the clustered documents
_CHAINS = 8
_SAMPLE_TOKENS, _SAMPLE_DOCUMENTS, _CLUSTERED_DOCUMENTS = 400_000, 20_000, 2000
_DRAWS, _LEAST_SWEEPS, _MOST_SWEEPS = 2.4e7, 60, 300  # of one chain
_REGROUPINGS, _FOLD_IN_SWEEPS, _FOLDED_AT_ONCE = 3, 20, 200_000


def fit_consensus(
    corpus: Corpus,
    *,
    topics: int,
    alpha: float,
    beta: float,
    seed: int,
    iterations: int | None = None,
    progress: Progress,
    executor: Executor,
) -> TopicModel:
    """A topic's terms are those of one group's documents. Each document's mix is then folded in."""
    documents, sample = thinned(corpus, _SAMPLE_TOKENS, seed)
    sweeps = iterations or int(np.clip(_DRAWS / max(len(sample.term_ids), 1), _LEAST_SWEEPS, _MOST_SWEEPS))
    options = {"topics": topics, "alpha": alpha, "beta": beta, "iterations": sweeps}
    seeds, chains = [key_for(seed, chain) for chain in range(_CHAINS)], []
    progress(Message("lda.finding_topics"), 0, _CHAINS)
    for counts in executor.map(_run_chain, (sample, options), seeds):
        chains.append(_scaled(np.sqrt(counts, dtype=np.float64)))
        progress(Message("lda.finding_topics"), len(chains), _CHAINS)
    groups = np.full(corpus.document_count, -1)
    groups[documents] = _groups(np.hstack(chains), topics)

    def model_of(groups: Ints) -> TopicModel:
        counts = np.zeros((corpus.vocabulary_size, topics), np.int32)
        _count_terms(corpus.term_ids, corpus.offsets, groups, counts)
        shared = FixedTopics(counts, alpha=alpha, beta=beta), seed
        mixes, done = np.empty((len(groups), topics), np.float32), 0
        for part in executor.map(_fold_in, shared, _parts(corpus)):
            mixes[done : done + len(part)] = part
            done += len(part)
            progress(Message("lda.assigning_topics"), done, len(mixes))
        return TopicModel(counts, mixes, alpha, beta)

    if len(documents) < np.count_nonzero(corpus.lengths):  # the others bring terms that the sample lacks
        groups = model_of(groups).document_topic_counts.argmax(axis=1)
    return model_of(groups)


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
    used, terms = np.unique(corpus.term_ids[corpus.offsets[documents][owners] + steps], return_inverse=True)
    return documents, Corpus(terms, offsets_of(lengths), len(used))


def _run_chain(shared: tuple[Corpus, dict[str, Any]], seed: int) -> Ints:
    return fit_corpus(shared[0], **shared[1], seed=seed, workers=1).document_topic_counts


def _parts(corpus: Corpus) -> Iterator[Corpus]:
    cuts = np.searchsorted(corpus.offsets, np.arange(0, len(corpus.term_ids), _FOLDED_AT_ONCE))
    for first, end in pairwise(np.unique([0, *cuts, corpus.document_count]).tolist()):
        offsets = corpus.offsets[first : end + 1]
        yield Corpus(corpus.term_ids[offsets[0] : offsets[-1]], offsets - offsets[0], corpus.vocabulary_size)


def _fold_in(shared: tuple[FixedTopics, int], part: Corpus) -> Floats:
    return shared[0].fold_in(part, iterations=_FOLD_IN_SWEEPS, seed=shared[1], workers=1)


def _scaled(rows: Floats) -> Floats:
    """Rows of length 1,000, in whole numbers. Their products are exact, and so alike on any machine."""
    lengths = np.sqrt((rows * rows).sum(axis=1, keepdims=True))
    scaled: Floats = np.rint(1000 * rows / np.maximum(lengths, 1e-9)).astype(np.float32)
    return scaled


def _groups(points: Floats, count: int) -> Ints:
    """Ward's method on the first points, which keeps groups of a like size; then k-means on them all."""
    first = points[:_CLUSTERED_DOCUMENTS]
    products = (first @ first.T).astype(np.float64)
    groups = np.arange(len(first))
    _ward(products.diagonal() + products.diagonal()[:, None] - 2 * products, count, groups)
    groups = np.unique(groups, return_inverse=True)[1]
    for _ in range(_REGROUPINGS if len(points) else 0):
        members = np.eye(groups.max() + 1)[:, groups]
        groups = (points @ _scaled(members @ points[: len(groups)]).T).argmax(axis=1)
    return np.unique(groups, return_inverse=True)[1]


@kernel
def _ward(costs: Floats, count: int, groups: Ints) -> None:
    """Joins the cheapest pair of groups until `count` are left. `costs` starts as squared distances."""
    size = len(groups)
    sizes, nearest = np.ones(size), np.full(size, -1)
    for point in range(size):
        costs[point, point] = np.inf
    for _ in range(size - count):
        kept = -1
        for group in range(size):
            if sizes[group]:
                if nearest[group] < 0:
                    nearest[group] = costs[group].argmin()
                if kept < 0 or costs[group, nearest[group]] < costs[kept, nearest[kept]]:
                    kept = group
        joined = nearest[kept]
        between = costs[kept, joined]
        for other in range(size):
            if sizes[other] and other != kept and other != joined:
                cost = (sizes[kept] + sizes[other]) * costs[kept, other] - sizes[other] * between
                cost += (sizes[joined] + sizes[other]) * costs[joined, other]
                costs[kept, other] = costs[other, kept] = cost / (sizes[kept] + sizes[joined] + sizes[other])
                costs[other, joined] = np.inf
            # A join brings no group nearer than its nearest was, so only these must look again.
            if nearest[other] == kept or nearest[other] == joined:
                nearest[other] = -1
            if groups[other] == joined:
                groups[other] = kept
        costs[kept, joined] = np.inf
        sizes[kept], sizes[joined] = sizes[kept] + sizes[joined], 0


@kernel
def _count_terms(term_ids: Ints, offsets: Ints, groups: Ints, counts: Ints) -> None:
    for document in range(len(groups)):
        if groups[document] >= 0:
            for token in range(offsets[document], offsets[document + 1]):
                counts[term_ids[token], groups[document]] += 1
