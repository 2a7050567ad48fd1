"""Fit a topic model: one Gibbs chain, run by a group of workers on a cluster or on this machine alone."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Any, Self, TypeVar

import numpy as np

from yomifuda.core.arrays import Floats, Ints
from yomifuda.core.executor import Executor, Progress, Threads, WorkerGroup, WorkerLost, silent
from yomifuda.core.sharded import Sharded
from yomifuda.lda.blocks import shard_count, split_documents, split_terms
from yomifuda.lda.corpus import Corpus, encode
from yomifuda.lda.kernels import Priors
from yomifuda.lda.model import ShardedModel, TopicModel, check_options
from yomifuda.lda.segment import Assigned, ChainPlan, Segment
from yomifuda.messages import Message

Result = TypeVar("Result")
_SWEEPS_BETWEEN_SAVES = 20
_STAGE = Message("lda.finding_topics")


class _RingSegment(Segment):
    def sample_rounds(self, rounds: range, totals: Floats, table: Ints) -> tuple[Floats, Ints]:
        """Several rounds at once need a segment that holds every shard: it feeds its own output back in."""
        now = totals.copy()
        for number in rounds:
            change, table = self.sample(number, now, table)
            now += change
        return now - totals, table


class Chain:
    """Starts from random topics. In each round of a sweep, every document shard meets another term shard.

    Every draw follows from the seed and its place, so work that is lost with a machine can be done again.
    """

    def __init__(
        self, corpus: Corpus, shards: int, topics: int, priors: Priors, seed: int, executor: Executor
    ) -> None:
        self._corpus, self._executor, self._parts = corpus, executor, split_documents(corpus, shards)
        uses = np.zeros(corpus.vocabulary_size, np.int64)
        for part in self._parts:
            uses += np.bincount(part.term_ids, minlength=len(uses))
        self._plan = ChainPlan(split_terms(uses, shards), topics, priors, seed)
        self._group: WorkerGroup | None = None
        self._saved: list[Assigned | None] = [None] * shards
        self._saved_round = self._round = self._wanted_round = 0
        # float64 counts exactly to 2^53, and unlike int64 it becomes float32 a vector at a time.
        self.totals = np.zeros(topics, np.float64)
        self._entering: list[Ints] = []  # the term shard that each segment takes next

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._close_group()

    def sweep(self) -> None:
        self._wanted_round += len(self._parts)
        # A sweep of one shard takes less time than a message to another machine, so those go in batches.
        is_brief = len(self._parts) == 1 and self._group is not None and self._group.can_be_lost
        if not is_brief or self._wanted_round % _SWEEPS_BETWEEN_SAVES == 0:
            self._when_caught_up(self._save)

    def into_model(self) -> TopicModel:
        """End the chain. Each shard is freed once it is copied, so no table is held twice."""
        held = self._when_caught_up(lambda group: group.call("finish", list(zip(self._entering))))
        documents = [counts for by_document, _ in held for counts in by_document]
        terms = [counts for _, by_term in held for counts in by_term]
        del held
        topics, first = self._plan.topics, 0
        by_term = np.zeros((self._corpus.vocabulary_size, topics), np.int32)
        for ids in self._plan.terms.ids:
            by_term[ids] = terms.pop(0)[:, :topics]
        by_document = np.empty((self._corpus.document_count, topics), np.int32)
        while documents:
            counts = documents.pop(0)
            by_document[first : first + len(counts)] = counts[:, :topics]
            first += len(counts)
        return TopicModel(by_term, by_document, self._plan.priors.alpha, self._plan.priors.beta)

    def _when_caught_up(self, action: Callable[[WorkerGroup], Result]) -> Result:
        while True:
            try:
                group = self._group or self._start_group()
                while self._round < self._wanted_round:
                    self._sample(group)
                return action(group)
            except WorkerLost:
                self._close_group()

    def _start_group(self) -> WorkerGroup:
        """Give each worker its shards as last saved. Saves fall between sweeps, so the ring starts afresh."""
        group = self._group = self._executor.group(len(self._parts))
        spans = [
            slice(*span)
            for span in pairwise(len(self._parts) * i // group.size for i in range(group.size + 1))
        ]
        group.start(
            _RingSegment, [(self._plan, span.start, self._parts[span], self._saved[span]) for span in spans]
        )
        tables, *others = group.call("count_terms", [()] * group.size)
        for more in others:
            for table, addition in zip(tables, more, strict=True):
                table += addition
        self.totals[:] = sum(table[:, : self._plan.topics].sum(axis=0) for table in tables)
        group.call("hold", [(tables[span][:-1],) for span in spans])
        self._entering, self._round = [tables[span][-1] for span in spans], self._saved_round
        return group

    def _sample(self, group: WorkerGroup) -> None:
        rounds = range(self._round, self._wanted_round if group.size == 1 else self._round + 1)
        arguments = [(rounds, self.totals, table) for table in self._entering]
        changes, leaving = zip(*group.call("sample_rounds", arguments), strict=True)
        self.totals += sum(changes)
        self._entering = [*leaving[1:], leaving[0]]
        self._round = rounds.stop

    def _save(self, group: WorkerGroup) -> None:
        if group.can_be_lost and self._round - self._saved_round >= _SWEEPS_BETWEEN_SAVES * len(self._parts):
            self._saved = [shard for shards in group.call("assigned", [()] * group.size) for shard in shards]
            self._saved_round = self._round

    def _close_group(self) -> None:
        if self._group is not None:
            self._group.close()
        self._group = None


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


def fit_shards(tokens: Sharded[Corpus], **options: Any) -> ShardedModel:
    """One chain over all the shards, with the options of `fit_corpus`."""
    model = fit_corpus(Corpus.joined(list(tokens)), **options, executor=tokens.executor)
    ends = np.cumsum([size for sizes in tokens.sizes for size in sizes])
    counts = tokens.beside(np.split(model.document_topic_counts, ends[:-1]))
    return ShardedModel(model.term_topic_counts, counts, model.alpha, model.beta)
