"""Fit a topic model: one Gibbs chain, run by a team of workers on a cluster or on this machine alone.

It starts from random topics. Every draw follows from the seed and its place, so a chain that is lost with a
machine can be run again.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from yomifuda.core.arrays import Floats, Ints, offsets_of
from yomifuda.core.executor import Executor, Members, Progress, Team, Threads, silent
from yomifuda.core.sharded import Sharded
from yomifuda.core.totals import Totals
from yomifuda.lda.blocks import TermShards, shard_count, split_terms
from yomifuda.lda.corpus import Corpus, encode
from yomifuda.lda.kernels import Priors
from yomifuda.lda.model import ShardedModel, TopicModel, check_options
from yomifuda.lda.segment import ChainPlan, Segment, WorkerPool, segment_of
from yomifuda.messages import Message

_STAGE = Message("lda.finding_topics")
_ITERATIONS = 300
# A worker joins in only if its part of a round, in tokens times topics, takes longer than its messages do.
_LEAST_WORK, _LEAST_TOPICS = 2**24, 30


def fit(
    term_lists: Iterable[Iterable[str]],
    *,
    topics: int = 30,
    alpha: float = 0.01,
    beta: float = 0.01,
    iterations: int = _ITERATIONS,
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
    iterations: int = _ITERATIONS,
    seed: int = 1,
    workers: int | None = None,
    progress: Progress = silent,
) -> TopicModel:
    """Fit LDA to term ids. The result depends on the seed, but not on `workers` or the CPU."""
    tokens = Sharded.whole(corpus, corpus.document_count)
    uses = np.bincount(corpus.term_ids, minlength=corpus.vocabulary_size)
    options = topics, alpha, beta, seed, iterations, progress
    with _chain(Threads(workers), tokens, uses, [len(corpus.term_ids)], *options) as model:
        (by_document,) = model.document_topic_counts
    return TopicModel(model.term_topic_counts, by_document, model.alpha, model.beta)


def fit_shards(tokens: Sharded[Corpus], **options: Any) -> ShardedModel:
    """Like `fit_corpus` on the shards joined. On a cluster, no token or document's count comes here."""
    totals, lengths, sizes = tokens.map(_uses).total()
    uses = totals.table(sizes[0])[:, 0].astype(np.int64)
    with _chain(tokens.executor, tokens, uses, lengths, **options) as model:
        return model._replace(document_topic_counts=model.document_topic_counts.kept())


def _uses(shard: Corpus) -> tuple[Totals, list[int], list[int]]:
    return Totals.of(shard.term_ids), [len(shard.term_ids)], [shard.vocabulary_size]


def _chain(
    executor: Executor,
    tokens: Sharded[Corpus],
    uses: Ints,
    lengths: Sequence[int],
    topics: int,
    alpha: float,
    beta: float,
    seed: int,
    iterations: int = _ITERATIONS,
    progress: Progress = silent,
) -> AbstractContextManager[ShardedModel]:
    """From the tokens of each term and of each shard. The documents' counts can be read once, inside."""
    check_options(topics=topics, alpha=alpha, beta=beta, iterations=iterations, seed=seed)
    *starts, total = offsets_of(lengths)
    shards, priors = shard_count(total), Priors(float(alpha), float(beta), float(beta) * len(uses))
    plan = ChainPlan(split_terms(uses, shards), int(topics), priors, seed)
    # The chain's own document shards have about equally many tokens, however the collection was cut.
    goals = total * np.arange(shards) // shards
    places = tokens.spans, tokens.beside(starts).map(partial(np.subtract, goals))

    def run(team: Team) -> ShardedModel:
        progress(_STAGE, 0, iterations)
        tokens.map(partial(_hand_in, team.members), *places).total()
        # float64 counts exactly to 2^53, and unlike int64 it becomes float32 a vector at a time.
        totals: Floats = np.zeros(plan.topics, np.float64)
        done = -1
        while done < iterations:
            done, totals = team.run(_sweep, shards, range(done, iterations), totals, team.turn_seconds)
            if done:
                progress(_STAGE, done, iterations)
        by_term = team.run(_finish, plan.terms, plan.topics)
        by_document = tokens.map(partial(_document_counts, team.members, plan.topics), *places)
        return ShardedModel(by_term, by_document, priors.alpha, priors.beta)

    workers = int(total) // shards * max(plan.topics, _LEAST_TOPICS) // _LEAST_WORK
    return executor.teamwork(run, partial(Segment, plan), min(max(workers, 1), shards))


def _pieces(members: Members, tokens: Corpus, goals: Ints) -> Iterator[tuple[Segment, int, int, int]]:
    """Each document shard that has some of these documents: its segment, its number, and their span.

    It starts with the first document that starts at its goal, which is a token, or later.
    """
    segments, bounds = members(), np.searchsorted(tokens.offsets[:-1], goals).tolist()
    for shard, (first, end) in enumerate(pairwise([*bounds, tokens.document_count])):
        if first < end:
            yield segments[segment_of(shard, len(goals), len(segments))], shard, first, end


def _hand_in(members: Members, tokens: Corpus, span: range, goals: Ints) -> None:
    for segment, shard, first, end in _pieces(members, tokens, goals):
        offsets = tokens.offsets[first : end + 1]
        ids = tokens.term_ids[offsets[0] : offsets[-1]]
        segment.take_documents(shard, span[first], Corpus(ids, offsets - offsets[0], tokens.vocabulary_size))


def _sweep(
    segments: Sequence[Segment], shards: int, sweeps: range, totals: Floats, seconds: float
) -> tuple[int, Floats]:
    """As many sweeps as fit in the time, or one. Sweep -1 only counts. Returns the next, and the totals."""
    deadline, changes = time.monotonic() + seconds, [totals] * len(segments)

    def sample(round_number: int, place: int) -> None:
        changes[place] = segments[place].sample(round_number, totals)

    with WorkerPool(len(segments)) as pool:
        for sweep in sweeps:
            if sweep < 0:
                pool.run(lambda place: segments[place].start(), len(segments))
            for round_number in range(sweep * shards, (sweep + 1) * shards):
                pool.run(partial(sample, round_number), len(segments))
                totals = sum(changes, totals)
            if time.monotonic() >= deadline:
                break
    return sweep + 1, totals


def _finish(segments: Sequence[Segment], terms: TermShards, topics: int) -> Ints:
    """Terms x topics. Each shard is freed once it is copied, so no table is held twice."""
    for segment in segments:
        segment.finish()
    counts = np.zeros((len(terms.uses), topics), np.int32)
    for shard, ids in enumerate(terms.ids):
        counts[ids] = segments[segment_of(shard, len(terms.ids), len(segments))].give_terms(shard)
    return counts


def _document_counts(members: Members, topics: int, tokens: Corpus, span: range, goals: Ints) -> Ints:
    counts = np.empty((len(span), topics), np.int32)
    for segment, _, first, end in _pieces(members, tokens, goals):
        counts[first:end] = segment.give_documents(span[first])
    return counts
