"""The steps from documents to tags: analyse, then fit a model or apply one.

`tag`, `build` and `refit` analyse and fit. `add` and `tag --collection` analyse and apply.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from itertools import chain
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from yomifuda import lda
from yomifuda.core.documents import Document, DocumentTags, Topic
from yomifuda.core.errors import ClusterError, InputError
from yomifuda.core.executor import Executor, Progress, Result, Shared, Threads, silent, worker_count
from yomifuda.core.jit import load_kernels
from yomifuda.core.settings import Settings
from yomifuda.core.sharded import Sharded
from yomifuda.lda.corpus import check_counts
from yomifuda.messages import Message
from yomifuda.readers.definition_index import Definitions
from yomifuda.search.words import Postings, postings_of
from yomifuda.tagging.corpus import Found, corpus_terms
from yomifuda.tagging.labels import Members, describe_topics
from yomifuda.tagging.method import CorpusTerms, Method, Sampling, TermModel, Training, topic_tokens
from yomifuda.tagging.selection import Selector
from yomifuda.tagging.tagger import METHODS, TaggedShard, Tagger, tagged
from yomifuda.text import tokens
from yomifuda.text.listed import ListedTerms
from yomifuda.text.mentions import Shard, in_batches
from yomifuda.text.sudachi.processes import Segmenter
from yomifuda.themes.clauses import find_clauses
from yomifuda.themes.index import ClauseBatch, clause_batch
from yomifuda.themes.phrases import subject_terms
from yomifuda.themes.words import find_words


class Section(Protocol):
    """Consecutive documents, which a worker can read for itself."""

    def documents(self) -> Iterable[Document]: ...


SomeSection = TypeVar("SomeSection", bound=Section)


class _Given(NamedTuple):
    batch: list[Document]

    def documents(self) -> Iterable[Document]:
        return self.batch


def sections_of(documents: Iterable[Document]) -> Iterator[Section]:
    return map(_Given, in_batches(documents))


class Index(NamedTuple):
    """What a collection keeps of a batch, besides its terms."""

    postings: Postings
    own_tags: list[tuple[str, ...]]  # by document
    clauses: ClauseBatch
    phrases: dict[int, str]  # the texts of the clauses' phrases
    definitions: Definitions
    whole_terms: int  # summed over the documents


class Batch(NamedTuple):
    """All that one analysis of some documents gives."""

    terms: Shard
    indexed: Index | None


class Analyser:
    def __init__(self, settings: Settings, workers: int | None = 1, is_indexed: bool = False) -> None:
        self._segmenter = Segmenter(worker_count(workers))
        self.listed = ListedTerms(settings.whole_terms)
        self._method, self._is_indexed = METHODS[settings.method], is_indexed

    def analyse(self, documents: list[Document]) -> Batch:
        words, listed = tokens.analyse(documents, self._segmenter), self.listed
        terms = self._method.find_terms(words, listed)
        if not self._is_indexed:
            return Batch(terms, None)
        from yomifuda.readers.definitions import find_definitions  # its patterns are slow to compile

        clauses = find_clauses(words)
        subjects = subject_terms(words, clauses.subjects, listed)
        index = Index(
            postings_of(words, listed),
            [document.tags for document in documents],
            clause_batch(find_words(words, listed), clauses, subjects),
            clauses.texts,
            find_definitions(words),
            int(np.count_nonzero(terms.mentions.counts)),
        )
        return Batch(terms, index)


@dataclass(frozen=True)
class Tagging:
    """A model with the documents that it was fitted on. It yields each document's result, in order."""

    tagger: Tagger
    shards: Sharded[TaggedShard]
    all_topics: list[Topic]  # in order

    @property
    def topics(self) -> list[Topic]:
        """Those that are some document's main topic, largest first."""
        return sorted((topic for topic in self.all_topics if topic.size), key=lambda topic: -topic.size)

    def __len__(self) -> int:
        return self.shards.document_count

    def __iter__(self) -> Iterator[DocumentTags]:
        return chain.from_iterable(map(self._results, self.shards))

    def map_sections(
        self,
        work: Callable[[Shared, SomeSection, Iterator[DocumentTags]], Result],
        shared: Shared,
        sections: Sequence[SomeSection],
    ) -> Iterator[Result]:
        """Gives each section that was read its documents' results, where those are kept."""
        return self.shards.map(self._results).by_partition(partial(_with_results, work, shared), sections)

    @property
    def _results(self) -> Callable[[TaggedShard], Iterator[DocumentTags]]:
        labels = [topic.label for topic in self.all_topics]
        return partial(self.tagger.results, labels=labels, why=self.tagger.settings.why)


def _with_results(
    work: Callable[..., Result], shared: object, section: Section, shards: Iterator[Iterator[DocumentTags]]
) -> Result:
    return work(shared, section, chain.from_iterable(shards))


def tag_documents(documents: Iterable[Document], settings: Settings, progress: Progress = silent) -> Tagging:
    with executor_for(settings) as executor:
        tagging = tag_sections(sections_of(documents), settings, progress, executor)
        if settings.cluster is None:
            return tagging
        return replace(tagging, shards=tagging.shards.moved_to(Threads(settings.workers)))


def tag_sections(
    sections: Iterable[Section], settings: Settings, progress: Progress, executor: Executor
) -> Tagging:
    """The result can be read while the executor is open."""
    return fit(
        gather(sections, Analyser(settings, settings.workers), settings, progress, executor),
        settings,
        progress,
    )


def executor_for(settings: Settings) -> AbstractContextManager[Executor]:
    """Unusable settings are refused here, before any work is done."""
    lda.check_options(**_given_sampling(settings))
    threads = Threads(settings.workers)
    if settings.cluster is None:
        return nullcontext(threads)
    if find_spec("distributed") is None:
        raise ClusterError("tagging.no_dask")
    from yomifuda.cluster.executor import connected

    return connected(settings.cluster)


def gather(
    sections: Iterable[Section],
    analyser: Analyser,
    settings: Settings,
    progress: Progress,
    executor: Executor,
    take: Callable[[Index], None] = lambda index: None,
) -> CorpusTerms:
    """The terms of each section stay where they were found. `take` gets each batch's index, in order."""
    method = METHODS[settings.method]
    with ThreadPoolExecutor(1) as aside:  # loading takes one core, so it overlaps the analysis
        aside.submit(load_kernels)  # a fault here recurs, and is raised, where they are needed
        aside.submit(method.load)
        found = _analysed(
            sections, analyser, _found, partial(progress, Message("tagging.reading")), executor, take
        )
        check_counts(found.document_count)
        if not found.document_count:
            raise InputError("tagging.no_documents")
        return corpus_terms(found, method, analyser.listed, settings.stopwords)


def _found(terms: Shard, documents: list[Document]) -> Found:
    return Found(terms, [document.tags for document in documents])


def _analysed(
    sections: Iterable[Section],
    analyser: Analyser,
    work: Callable[[Shard, list[Document]], Result],
    report: Callable[[int, None], None],
    executor: Executor,
    take: Callable[[Index], None] = lambda index: None,
) -> Sharded[Result]:
    """What `work` makes of each batch's terms, left where they were found."""
    partitions, sizes, done = [], [], 0
    for partition, batches in executor.keep(_read_section, (analyser, work), sections):
        partitions.append(partition)
        sizes.append([size for size, _ in batches])
        for index in filter(None, (index for _, index in batches)):
            take(index)
        report(done := done + sum(sizes[-1]), None)
    return Sharded.of(executor, sizes, partitions)


def _read_section(
    shared: tuple[Analyser, Callable[[Shard, list[Document]], Result]], section: Section
) -> tuple[list[Result], list[tuple[int, Index | None]]]:
    (analyser, work), values, batches = shared, [], []
    for documents in in_batches(section.documents()):
        terms, index = analyser.analyse(documents)
        values.append(work(terms, documents))
        batches.append((len(documents), index))
    return values, batches


def fit(corpus: CorpusTerms, settings: Settings, progress: Progress) -> Tagging:
    method = METHODS[settings.method]
    training = fit_topics(corpus, method, settings, progress)
    ranker, rankings = method.learn(training)
    tagger = Tagger(replace(settings, cluster=None), training.model, ranker, training.selector)
    choose = partial(
        training.selector.choose, may_overlap=ranker.may_overlap
    )  # far less to send than `tagger`
    shards = corpus.shards.map(partial(tagged, choose), training.topic_counts, rankings)
    is_shown = np.ones(len(corpus.vocabulary), np.bool_)
    return Tagging(tagger, shards, describe_topics(tagger, shards.map(_members), is_shown))


def fit_topics(corpus: CorpusTerms, method: Method, settings: Settings, progress: Progress) -> Training:
    is_topical = method.topical_terms(corpus)
    term_ids = corpus.shards.map(partial(topic_tokens, method, is_topical))
    fitted = method.fit_topics(term_ids, _given_sampling(settings), progress)
    model = TermModel(
        corpus.vocabulary,
        corpus.document_count,
        corpus.document_frequency,
        is_topical,
        fitted.term_topic_counts,
        fitted.alpha,
        fitted.beta,
    )
    selector = Selector(corpus.vocabulary, settings)
    return Training(corpus, model, fitted.document_topic_counts, selector, progress)


def _members(shard: TaggedShard) -> Members:
    return Members(shard.topics, shard.typicality, shard.chosen, shard.mentions.offsets, shard.mentions.terms)


def apply(
    tagger: Tagger, labels: list[str], documents: Iterable[Document], workers: int | None, progress: Progress
) -> Tagging:
    """New documents, under a model that stays as it is. Its topics have only their labels."""
    shards = _analysed(
        sections_of(documents),
        Analyser(tagger.settings, workers),
        lambda terms, _: tagger.tag(terms),
        partial(progress, Message("tagging.tagging")),
        Threads(workers),
    )
    return Tagging(
        tagger, shards, [Topic(number, label, 0, [], []) for number, label in enumerate(labels, 1)]
    )


def _given_sampling(settings: Settings) -> Sampling:
    given = {name: getattr(settings, name) for name in ("topics", "alpha", "beta", "iterations", "seed")}
    return {name: value for name, value in given.items() if value is not None}
