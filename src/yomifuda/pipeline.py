"""The order of the steps from documents to tags."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from yomifuda import lda
from yomifuda.core.arrays import Ints, best_of_each_row, offsets_of
from yomifuda.core.documents import Document, DocumentTags, Topic
from yomifuda.core.progress import Progress, silent
from yomifuda.core.settings import Settings
from yomifuda.core.threads import thread_map, worker_count
from yomifuda.tagging import published
from yomifuda.text.listed import ListedTerms, term_keys
from yomifuda.text.mentions import Mentions, count_compounds, in_batches
from yomifuda.text.tokens import analyse
from yomifuda.text.vocabulary import Vocabulary, VocabularyBuilder


@dataclass(frozen=True)
class Tagging:
    results: list[DocumentTags]
    topics: list[Topic]

    def __len__(self) -> int:
        return len(self.results)

    def __iter__(self) -> Iterator[DocumentTags]:
        return iter(self.results)


def _sampling_options(settings: Settings) -> dict[str, Any]:
    given = {name: getattr(settings, name) for name in ("topics", "alpha", "beta", "iterations", "seed")}
    return {name: value for name, value in given.items() if value is not None}


def check(settings: Settings) -> None:
    """Refuse unusable settings before any work is done."""
    lda.check_options(**_sampling_options(settings))
    worker_count(settings.workers)


def tag_documents(documents: Iterable[Document], settings: Settings, progress: Progress = silent) -> Tagging:
    workers = worker_count(settings.workers)
    vocabulary, shards = _read(documents, settings, workers, progress)
    term_ids = np.concatenate([np.repeat(shard.terms, shard.counts) for shard in shards])
    lengths = np.concatenate([np.diff(offsets_of(shard.counts)[shard.offsets]) for shard in shards])
    corpus = lda.Corpus(term_ids, offsets_of(lengths), len(vocabulary))
    model = lda.fit_corpus(corpus, **_sampling_options(settings), workers=workers, progress=progress)
    phi = model.topic_term_probabilities()
    scores = published.term_scores(phi)
    spread = np.bincount(np.concatenate([shard.terms for shard in shards]))
    main_topics = model.document_topic_counts.argmax(axis=1)
    topics = []
    for number, row in enumerate(scores):
        members = np.flatnonzero((main_topics == number) & (lengths > 0))
        terms = [vocabulary.spellings[term] for term in np.argsort(-row)[:10]]
        topics.append(Topic(number, " / ".join(terms[:3]), len(members), terms, members[:3].tolist()))

    results: list[DocumentTags] = []
    for shard in shards:
        own_topics: Ints = main_topics[len(results) : len(results) + shard.document_count]
        if settings.method == "tf-idf":
            ranking = published.tf_idf(shard, spread, len(lengths))
        else:
            ranking = published.by_main_topic(shard, phi if settings.method == "probability" else scores, own_topics)
        best, offsets = best_of_each_row(shard.offsets, ranking, settings.n)
        tags = [vocabulary.spellings[term] for term in shard.terms[best].tolist()]
        for (start, end), topic, blank in zip(pairwise(offsets), own_topics, shard.is_blank, strict=True):
            why_untagged = "" if end > start else "no text" if blank else "no usable terms"
            results.append(DocumentTags(tags[start:end], "" if why_untagged else topics[topic].label, why_untagged))
    return Tagging(results, sorted((topic for topic in topics if topic.size), key=lambda topic: -topic.size))


def _read(
    documents: Iterable[Document], settings: Settings, workers: int, progress: Progress
) -> tuple[Vocabulary, list[Mentions]]:
    listed, builder = ListedTerms(settings.terms), VocabularyBuilder()
    shards, done = [], 0
    for shard in thread_map(lambda batch: count_compounds(analyse(batch), listed), in_batches(documents), workers):
        shards.append(builder.add(shard))
        done += shard.mentions.document_count
        progress("Reading text", done, None)
    kept = ~np.isin(builder.keys, term_keys(settings.stopwords))
    vocabulary, numbers = builder.finish(kept, listed.spellings())
    return vocabulary, [shard.renumbered(numbers) for shard in shards]
