"""Topics of new documents, with the topics themselves held fixed."""

from typing import Any

import numpy as np

from yomifuda.core.arrays import Floats, Ints, offsets_of
from yomifuda.core.errors import InputError
from yomifuda.core.executor import Progress, silent, thread_map, worker_count
from yomifuda.lda.corpus import Corpus
from yomifuda.lda.kernels import fold_documents, scratch_for
from yomifuda.lda.model import check_options, key_for, term_probabilities
from yomifuda.lda.vectors import LANES, aligned_zeros, padded
from yomifuda.messages import Message

_DRAWS_PER_TASK = 2_000_000


class FixedTopics:
    """phi, prepared once for any number of fold-ins. Threads may share it."""

    def __init__(self, term_topic_counts: Ints, *, alpha: float, beta: float) -> None:
        counts = np.asarray(term_topic_counts)
        if counts.ndim != 2 or counts.dtype.kind not in "iu" or counts.min(initial=0) < 0:
            raise InputError("lda.bad_counts")
        terms, self._topics = counts.shape
        check_options(topics=self._topics, alpha=alpha, beta=beta)
        self._alpha = float(alpha)
        self._phi = aligned_zeros((terms, padded(self._topics)), np.float32)
        self._phi[:, : self._topics] = term_probabilities(counts, float(beta))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Unpickling does not keep an array's alignment."""
        self.__dict__ = state | {"_phi": aligned_zeros(state["_phi"].shape, np.float32)}
        self._phi[:] = state["_phi"]

    def fold_in(
        self,
        corpus: Corpus,
        *,
        iterations: int = 100,
        seed: int = 1,
        workers: int | None = None,
        progress: Progress = silent,
    ) -> Floats:
        """Documents x topics counts, averaged over the later half of the sweeps.

        A document's row depends only on its own terms and the seed.
        """
        check_options(iterations=iterations, seed=seed)
        workers = worker_count(workers)
        if corpus.vocabulary_size > len(self._phi):
            raise InputError("lda.other_vocabulary", corpus=corpus.vocabulary_size, model=len(self._phi))
        averages = np.zeros((corpus.document_count, self._topics), np.float32)
        settings = self._phi, self._alpha, int(iterations), key_for(seed)

        def fold(documents: Ints) -> int:
            scratch = scratch_for(self._topics)
            fold_documents(corpus.term_ids, corpus.offsets, documents, *settings, scratch, averages)
            return len(documents)

        tasks = _tasks(corpus.lengths, int(iterations))
        done = 0
        for folded in thread_map(fold, tasks, min(workers, len(tasks))):
            done += folded
            progress(Message("lda.assigning_topics"), done, corpus.document_count)
        return averages


def fold_in(
    term_topic_counts: Ints,
    corpus: Corpus,
    *,
    alpha: float,
    beta: float,
    iterations: int = 100,
    seed: int = 1,
    workers: int | None = None,
    progress: Progress = silent,
) -> Floats:
    """Prepare `FixedTopics` and fold in once."""
    topics = FixedTopics(term_topic_counts, alpha=alpha, beta=beta)
    return topics.fold_in(corpus, iterations=iterations, seed=seed, workers=workers, progress=progress)


def _tasks(lengths: Ints, iterations: int) -> list[Ints]:
    """The documents, longest first, in runs of whole vectors that are short enough to interrupt."""
    order = np.argsort(-lengths, kind="stable")
    tokens_before = offsets_of(lengths[order])[:-1:LANES]
    task_of_vector = tokens_before // max(1, _DRAWS_PER_TASK // iterations)
    return np.split(order, (np.flatnonzero(np.diff(task_of_vector)) + 1) * LANES)
