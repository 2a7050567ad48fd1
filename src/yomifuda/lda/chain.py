"""One Gibbs chain, spread over a group of machines, which may be just this one."""

from collections.abc import Callable
from itertools import chain, pairwise
from typing import Self, TypeVar

import numpy as np

from yomifuda.core.arrays import Floats, Ints
from yomifuda.core.executor import Executor, WorkerGroup, WorkerLost
from yomifuda.lda.blocks import split_documents, split_terms
from yomifuda.lda.corpus import Corpus
from yomifuda.lda.model import TopicModel
from yomifuda.lda.segment import Assigned, Plan, Priors, Segment

Result = TypeVar("Result")
_SWEEPS_BETWEEN_SAVES = 20


class _Member(Segment):
    def sample_rounds(self, rounds: range, totals: Floats, table: Ints) -> tuple[Floats, Ints]:
        """More than one only if it is the whole ring, so that the term shard that leaves enters again."""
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
        self._plan = Plan(split_terms(uses, shards), topics, priors, seed)
        self._group: WorkerGroup | None = None
        self._saved: list[Assigned | None] = [None] * shards
        self._saved_round = self._round = self._wanted_round = 0
        # float64 counts exactly to 2^53, and unlike int64 it becomes float32 a vector at a time.
        self.totals = np.zeros(topics, np.float64)
        self._entering: list[Ints] = []  # the term shard that each segment takes next

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._disband()

    def sweep(self) -> None:
        self._wanted_round += len(self._parts)
        # A sweep of one shard takes less time than a message to another machine, so those go in batches.
        is_brief = len(self._parts) == 1 and self._group is not None and self._group.can_be_lost
        if not is_brief or self._wanted_round % _SWEEPS_BETWEEN_SAVES == 0:
            self._when_caught_up(self._save)

    def into_model(self) -> TopicModel:
        """End the chain. Each shard is freed once it is copied, so no table is held twice."""
        held = self._when_caught_up(lambda group: group.call("finish", [()] * group.size))
        documents = [counts for by_document, _ in held for counts in by_document]
        terms = [
            counts
            for (_, by_term), last in zip(held, self._entering, strict=True)
            for counts in (*by_term, last)
        ]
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
                group = self._group or self._muster()
                while self._round < self._wanted_round:
                    self._sample(group)
                return action(group)
            except WorkerLost:
                self._disband()

    def _muster(self) -> WorkerGroup:
        """Deal out the shards as last saved. That was between sweeps, when shard d meets shard d."""
        group = self._group = self._executor.group(len(self._parts))
        spans = [
            slice(*span)
            for span in pairwise(len(self._parts) * i // group.size for i in range(group.size + 1))
        ]
        group.start(
            _Member, [(self._plan, span.start, self._parts[span], self._saved[span]) for span in spans]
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
            self._saved = list(chain.from_iterable(group.call("assigned", [()] * group.size)))
            self._saved_round = self._round

    def _disband(self) -> None:
        if self._group is not None:
            self._group.close()
        self._group = None
