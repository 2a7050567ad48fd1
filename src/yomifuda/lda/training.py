"""Fit a topic model."""

from collections.abc import Iterable
from dataclasses import replace

from yomifuda.core.executor import Executor, Progress, Threads, silent
from yomifuda.lda.blocks import shard_count
from yomifuda.lda.chain import Chain
from yomifuda.lda.corpus import Corpus, encode
from yomifuda.lda.model import TopicModel, check_options
from yomifuda.lda.segment import Priors
from yomifuda.messages import Message

_STAGE = Message("lda.finding_topics")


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
    executor: Executor | None = None,
) -> TopicModel:
    """Fit LDA to term ids. The result depends on the seed, but not on `workers`, the executor or the CPU."""
    check_options(topics=topics, alpha=alpha, beta=beta, iterations=iterations, seed=seed)
    shards, executor = shard_count(len(corpus.term_ids)), executor or Threads(workers)
    progress(_STAGE, 0, iterations)
    priors = Priors(float(alpha), float(beta), float(beta) * int(corpus.vocabulary_size))
    with Chain(corpus, shards, int(topics), priors, seed, executor) as chain:
        for done in range(1, iterations + 1):
            chain.sweep()
            progress(_STAGE, done, iterations)
        return chain.into_model()
