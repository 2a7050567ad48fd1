"""Fit a topic model."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from yomifuda.core.arrays import Ints
from yomifuda.core.progress import Progress, silent
from yomifuda.core.threads import worker_count
from yomifuda.lda.blocks import cut, shard_count
from yomifuda.lda.chain import Chain
from yomifuda.lda.corpus import Corpus, encode
from yomifuda.lda.crew import Crew
from yomifuda.lda.model import TopicModel
from yomifuda.lda.options import check_options

_STAGE = "Finding topics"


def fit(
    term_lists: Iterable[Iterable[str]],
    *,
    topics: int = 30,
    alpha: float = 0.01,
    beta: float = 0.01,
    iterations: int = 300,
    seed: int = 1,
    workers: int | None = None,
    progress: Progress = silent,
) -> TopicModel:
    """Fit LDA to one list of terms for each document. The model's `terms` are in order of first use."""
    corpus, terms = encode(term_lists)
    model = fit_corpus(
        corpus,
        topics=topics,
        alpha=alpha,
        beta=beta,
        iterations=iterations,
        seed=seed,
        workers=workers,
        progress=progress,
    )
    return replace(model, terms=terms)


def fit_corpus(
    corpus: Corpus,
    *,
    topics: int = 30,
    alpha: float = 0.01,
    beta: float = 0.01,
    iterations: int = 300,
    seed: int = 1,
    workers: int | None = None,
    progress: Progress = silent,
) -> TopicModel:
    """Fit LDA to term ids. The result depends on the seed, but not on `workers` or the CPU."""
    check_options(topics=topics, alpha=alpha, beta=beta, iterations=iterations, seed=seed)
    topics, alpha, beta = int(topics), float(alpha), float(beta)
    shards = shard_count(len(corpus.term_ids))
    workers = min(worker_count(workers), shards)
    progress(_STAGE, 0, iterations)
    grid = cut(corpus, shards)
    chain = Chain(
        grid, topics=topics, alpha=alpha, beta=beta, beta_sum=beta * int(corpus.vocabulary_size), seed=seed
    )
    with Crew(workers) as crew:
        for done in range(1, iterations + 1):
            chain.sweep(crew)
            progress(_STAGE, done, iterations)
    by_term = _drain(chain.term_tables, grid.term_shards, corpus.vocabulary_size, topics)
    by_document = _drain(chain.document_tables, grid.document_shards, corpus.document_count, topics)
    return TopicModel(by_term, by_document, alpha, beta)


def _drain(tables: list[Ints], shards: list[Ints], rows: int, topics: int) -> Ints:
    """Join the shards' tables in the caller's ids. Each is freed once copied, to keep the peak low."""
    counts = np.zeros((rows, topics), np.int32)
    for ids in shards:
        counts[ids] = tables.pop(0)[:, :topics]
    return counts
