"""The order of the steps from documents to tags."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np

from yomifuda import lda
from yomifuda.core.arrays import Floats
from yomifuda.core.documents import Document, DocumentTags, Topic
from yomifuda.core.errors import ClusterError, InputError
from yomifuda.core.executor import Executor, Progress, Threads, silent, worker_count
from yomifuda.core.jit import load_kernels
from yomifuda.core.settings import Settings
from yomifuda.tagging.labels import describe_topics
from yomifuda.tagging.membership import main_topics, typicality
from yomifuda.tagging.ranked import Ranked, joined
from yomifuda.tagging.reading import Reading, TermFinder, gather
from yomifuda.tagging.results import results_of
from yomifuda.tagging.tagger import Tagger, learn_tags, learn_topics
from yomifuda.tagging.topics import given_sampling
from yomifuda.text.commonness import commonness
from yomifuda.text.mentions import Mentions


@dataclass(frozen=True)
class Tagging:
    """A tagged collection. It yields each document's result, in order. The last four fields are by shard."""

    tagger: Tagger
    all_topics: list[Topic]  # in order
    mentions: list[Mentions]
    topic_counts: list[Floats]
    rankings: list[Ranked]
    chosen: list[Ranked]

    @property
    def topics(self) -> list[Topic]:
        """Those that are some document's main topic, largest first."""
        return sorted((topic for topic in self.all_topics if topic.size), key=lambda topic: -topic.size)

    def __len__(self) -> int:
        return self.tagger.document_count

    def __iter__(self) -> Iterator[DocumentTags]:
        labels = [topic.label for topic in self.all_topics]
        for shard in zip(self.mentions, self.topic_counts, self.chosen, strict=True):
            yield from results_of(self.tagger, labels, *shard, self.tagger.settings.why)


def check(settings: Settings) -> None:
    """Refuse unusable settings before any work is done."""
    lda.check_options(**given_sampling(settings))
    worker_count(settings.workers)


def executor_for(settings: Settings) -> AbstractContextManager[Executor]:
    if settings.cluster is None:
        return nullcontext(Threads(settings.workers))
    if find_spec("distributed") is None:
        raise ClusterError("running on a cluster needs Dask: install yomifuda with its `cluster` extra")
    from yomifuda.cluster.executor import connected

    return connected(settings.cluster)


def read(
    documents: Iterable[Document], settings: Settings, progress: Progress, executor: Executor
) -> Reading:
    finder = TermFinder(settings)
    with ThreadPoolExecutor(1) as aside:
        aside.submit(_load_ahead, settings)
        return gather(finder.find_all(documents, executor), finder.listed, settings, progress)


def _load_ahead(settings: Settings) -> None:
    """What the later steps would load while the other cores stood idle. Any fault will recur there."""
    load_kernels()
    if settings.method == "default":
        commonness("")


def tag_reading(reading: Reading, settings: Settings, progress: Progress, executor: Executor) -> Tagging:
    if not reading.shards:
        raise InputError("there are no documents to tag")
    tagger, topic_counts = learn_topics(reading, settings, progress, executor)
    tagger, rankings = learn_tags(tagger, reading, topic_counts, progress, executor)
    chosen = [tagger.selector.choose(ranked) for ranked in rankings]
    main = np.concatenate([main_topics(counts) for counts in topic_counts])
    purity = np.concatenate([typicality(counts) for counts in topic_counts])
    topics = describe_topics(tagger, joined(chosen), main, purity)
    return Tagging(tagger, topics, reading.shards, topic_counts, rankings, chosen)


def tag_documents(documents: Iterable[Document], settings: Settings, progress: Progress = silent) -> Tagging:
    with executor_for(settings) as executor:
        return tag_reading(read(documents, settings, progress, executor), settings, progress, executor)
