"""The steps from documents to tags: analyse, then fit a model or apply one.

`tag`, `build` and `refit` analyse and fit. `add` and `tag --collection` analyse and apply.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np

from yomifuda import lda
from yomifuda.core.arrays import Floats, offsets_of
from yomifuda.core.documents import Document, DocumentTags, Topic
from yomifuda.core.errors import ClusterError, InputError
from yomifuda.core.executor import Executor, Progress, Threads, silent, worker_count
from yomifuda.core.jit import load_kernels
from yomifuda.core.settings import Settings
from yomifuda.core.spool import Spool
from yomifuda.messages import Message
from yomifuda.readers.definition_index import Definitions
from yomifuda.readers.definitions import find_definitions
from yomifuda.search.words import Postings, postings_of
from yomifuda.tagging.method import (
    CorpusTerms,
    GivenTerms,
    Method,
    Ranker,
    Sampling,
    TermModel,
    Training,
    keyed_own_tags,
    topic_tokens,
)
from yomifuda.tagging.ranked import Ranked, joined
from yomifuda.tagging.selection import Selector
from yomifuda.tagging.tagger import METHODS, TaggedShard, Tagger
from yomifuda.tagging.topics import describe_topics
from yomifuda.text import tokens
from yomifuda.text.listed import ListedTerms, term_keys
from yomifuda.text.mentions import Mentions, Shard, in_batches
from yomifuda.text.vocabulary import VocabularyBuilder
from yomifuda.themes.clauses import find_clauses
from yomifuda.themes.index import ClauseBatch, clause_batch
from yomifuda.themes.phrases import subject_terms
from yomifuda.themes.words import find_words


class Batch(NamedTuple):
    """All that one analysis of some documents gives. From `postings` on, it is made only for a collection."""

    terms: Shard
    own_tags: list[tuple[str, ...]]  # by document
    postings: Postings | None = None
    clauses: ClauseBatch | None = None
    phrases: dict[int, str] | None = None  # the texts of the clauses' phrases
    definitions: Definitions | None = None


class Analyser:
    def __init__(self, settings: Settings, is_indexed: bool = False) -> None:
        self.listed = ListedTerms(settings.whole_terms)
        self._method, self._is_indexed = METHODS[settings.method], is_indexed

    def analyse(self, documents: list[Document]) -> Batch:
        words, listed = tokens.analyse(documents), self.listed
        terms, own_tags = self._method.find_terms(words, listed), [document.tags for document in documents]
        if not self._is_indexed:
            return Batch(terms, own_tags)
        clauses = find_clauses(words)
        subjects = subject_terms(words, clauses.subjects, listed)
        index = clause_batch(find_words(words, listed), clauses, subjects)
        return Batch(
            terms, own_tags, postings_of(words, listed), index, clauses.texts, find_definitions(words)
        )

    def batches(self, documents: Iterable[Document], executor: Executor) -> Iterator[Batch]:
        return executor.map(Analyser.analyse, self, in_batches(documents))


@dataclass(frozen=True)
class Tagging:
    """A model with the documents that it was fitted on. It yields each document's result, in order."""

    tagger: Tagger
    corpus: CorpusTerms
    shards: list[TaggedShard]
    all_topics: list[Topic]  # in order

    @property
    def topics(self) -> list[Topic]:
        """Those that are some document's main topic, largest first."""
        return sorted((topic for topic in self.all_topics if topic.size), key=lambda topic: -topic.size)

    def __len__(self) -> int:
        return self.corpus.document_count

    def __iter__(self) -> Iterator[DocumentTags]:
        labels = [topic.label for topic in self.all_topics]
        for shard in self.shards:
            yield from self.tagger.results(shard, labels, self.tagger.settings.why)


def tag_documents(documents: Iterable[Document], settings: Settings, progress: Progress = silent) -> Tagging:
    with executor_for(settings) as executor:
        analyser = Analyser(settings)
        return fit(analyser.batches(documents, executor), analyser.listed, settings, progress, executor)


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


def fit(
    batches: Iterable[Batch], listed: ListedTerms, settings: Settings, progress: Progress, executor: Executor
) -> Tagging:
    method = METHODS[settings.method]
    with ThreadPoolExecutor(1) as aside:  # loading takes one core, so it overlaps the analysis
        aside.submit(load_kernels)  # a fault here recurs, and is raised, where they are needed
        aside.submit(method.load)
        corpus = gather(batches, method, listed, settings, progress)
    training = fit_topics(corpus, method, settings, progress, executor)
    return tag_corpus(training, *method.learn(training), settings)


def gather(
    batches: Iterable[Batch], method: Method, listed: ListedTerms, settings: Settings, progress: Progress
) -> CorpusTerms:
    builder, spool, stage = VocabularyBuilder(), Spool(), Message("tagging.reading")
    shards: list[Mentions] = []
    own_tags: list[tuple[str, ...]] = []
    for batch in batches:
        shards.append(builder.add(batch.terms).kept_in(spool))
        own_tags.extend(batch.own_tags)
        progress(stage, len(own_tags), None)
    if not shards:
        raise InputError("tagging.no_documents")
    own_spellings, tag_offsets, tag_keys = keyed_own_tags(own_tags)
    given = GivenTerms(listed.spellings(), own_spellings, term_keys(settings.stopwords))
    vocabulary = method.vocabulary(builder, shards, given)
    numbers, spool = vocabulary.find(builder.keys), Spool()
    for place, provisional in enumerate(shards):  # in place, so that two copies are never held
        shards[place] = provisional.renumbered(numbers).kept_in(spool)
    tag_terms = vocabulary.find(tag_keys)
    return CorpusTerms(vocabulary, shards, offsets_of(tag_terms >= 0)[tag_offsets], tag_terms[tag_terms >= 0])


def fit_topics(
    corpus: CorpusTerms, method: Method, settings: Settings, progress: Progress, executor: Executor
) -> Training:
    is_topical, workers = method.topical_terms(corpus), worker_count(settings.workers)
    term_ids = topic_tokens(method, corpus.shards, is_topical)
    fitted = method.fit_topics(term_ids, _given_sampling(settings), executor, progress)
    model = TermModel(
        corpus.vocabulary,
        corpus.document_count,
        corpus.document_frequency,
        is_topical,
        fitted.term_topic_counts,
        fitted.alpha,
        fitted.beta,
    )
    by_shard: list[Floats] = np.split(fitted.document_topic_counts, corpus.shard_offsets[1:-1])
    return Training(
        corpus, model, by_shard, Selector(corpus.vocabulary, settings), workers, executor, progress
    )


def tag_corpus(training: Training, ranker: Ranker, rankings: list[Ranked], settings: Settings) -> Tagging:
    corpus = training.corpus
    tagger = Tagger(replace(settings, cluster=None), training.model, ranker, training.selector)
    shards = list(map(tagger.tagged, corpus.shards, training.topic_counts, rankings))
    topics = describe_topics(
        tagger,
        joined([shard.chosen for shard in shards]),
        [(mentions.offsets, mentions.terms) for mentions in corpus.shards],
        np.concatenate([shard.topics for shard in shards]),
        np.concatenate([shard.typicality for shard in shards]),
        np.ones(len(corpus.vocabulary), np.bool_),
    )
    return Tagging(tagger, corpus, shards, topics)


def apply(
    tagger: Tagger, labels: list[str], documents: Iterable[Document], why: bool, workers: int | None
) -> Iterator[DocumentTags]:
    for batch in Analyser(tagger.settings).batches(documents, Threads(workers)):
        yield from tagger.results(tagger.tag(batch.terms), labels, why)


def _given_sampling(settings: Settings) -> Sampling:
    given = {name: getattr(settings, name) for name in ("topics", "alpha", "beta", "iterations", "seed")}
    return {name: value for name, value in given.items() if value is not None}
