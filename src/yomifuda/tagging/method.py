"""What a tagging method must provide. The published three and the default are all reached through this."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from yomifuda import lda
from yomifuda.core.arrays import Bools, Floats, Ints, offsets_of
from yomifuda.core.executor import Executor, Progress
from yomifuda.core.keys import Keys
from yomifuda.lda.model import term_probabilities
from yomifuda.messages import Message
from yomifuda.tagging.ranked import Ranked
from yomifuda.tagging.selection import Selector
from yomifuda.text.listed import ListedTerms, term_keys
from yomifuda.text.mentions import Mentions, Shard
from yomifuda.text.tokens import Tokens
from yomifuda.text.vocabulary import Vocabulary, VocabularyBuilder


@dataclass(frozen=True)
class CorpusTerms:
    vocabulary: Vocabulary
    shards: list[Mentions]
    own_tag_offsets: Ints  # by document
    own_tags: Ints  # as terms

    @cached_property
    def document_frequency(self) -> Ints:
        return document_frequency(self.shards, len(self.vocabulary))

    @cached_property
    def shard_offsets(self) -> Ints:
        return offsets_of([shard.document_count for shard in self.shards])

    @property
    def document_count(self) -> int:
        return int(self.shard_offsets[-1])


def document_frequency(shards: Sequence[Mentions], size: int) -> Ints:
    frequency = np.zeros(size, np.int64)
    for shard in shards:
        np.add.at(frequency, shard.terms, 1)
    return frequency


def keyed_own_tags(own_tags: Sequence[tuple[str, ...]]) -> tuple[dict[int, str], Ints, Keys]:
    """The user's commonest spelling of each tag, and the distinct tags of each document."""
    names = [name for name, _ in Counter(tag for tags in own_tags for tag in tags).most_common()]
    keys = dict(zip(names, term_keys(names).tolist(), strict=True))
    rows = [sorted({keys[tag] for tag in tags} - {0}) if tags else () for tags in own_tags]
    spellings = {keys[name]: name.strip() for name in reversed(names) if keys[name]}
    flat = np.array([key for row in rows for key in row], np.uint64)
    return spellings, offsets_of([len(row) for row in rows]), flat


Sampling = dict[str, Any]  # keyword arguments of `lda.fit_corpus`


@dataclass(frozen=True)
class TermModel:
    """What every method learns: the terms, and their topics. Arrays are by term."""

    vocabulary: Vocabulary
    document_count: int
    document_frequency: Ints
    is_topical: Bools  # whether the topic model has it
    topic_counts: Ints  # terms x topics
    alpha: float
    beta: float

    @cached_property
    def phi(self) -> Floats:
        """Topics x terms."""
        return term_probabilities(self.topic_counts, self.beta).T

    @cached_property
    def term_scores(self) -> Floats:
        return term_scores(self.phi)

    @cached_property
    def fixed_topics(self) -> lda.FixedTopics:
        return lda.FixedTopics(self.topic_counts, alpha=self.alpha, beta=self.beta)


def term_scores(phi: Floats) -> Floats:
    """How far each topic's use of a term stands out, after Kato et al. Both tables are topics x terms."""
    logs = np.log(phi)
    scores: Floats = phi * (logs - logs.mean(axis=0))
    return scores


class GivenTerms(NamedTuple):
    """From the user. Spellings are by key."""

    listed: dict[int, str]
    own_tags: dict[int, str]
    stopwords: Keys


class Training(NamedTuple):
    """All that a ranker learns from, and where it does so."""

    corpus: CorpusTerms
    model: TermModel
    topic_counts: Sequence[Floats]  # for each shard, documents x topics
    selector: Selector
    workers: int
    executor: Executor
    progress: Progress

    def rank_all(self, ranker: "Ranker") -> list[Ranked]:
        corpus, rankings, stage = self.corpus, [], Message("tagging.choosing_tags")
        shards = zip(corpus.shards, self.topic_counts, strict=True)
        for ranked in self.executor.map(_rank_shard, (ranker, self.selector), shards):
            rankings.append(ranked)
            self.progress(stage, int(corpus.shard_offsets[len(rankings)]), corpus.document_count)
        return rankings


class Grounds(NamedTuple):
    """What speaks for a term in one document."""

    uses: int
    is_typical: bool  # of the document's topic
    signs: Sequence[Message] = ()
    is_own_tag: bool = False


class Ranker(Protocol):
    """A method, fitted to one collection."""

    @property
    def may_overlap(self) -> Bools:
        """By term. Two of these may both be tags of a document, though one holds the other."""

    def rank(self, mentions: Mentions, topic_counts: Floats, selector: Selector) -> Ranked:
        """A document's ranking depends on that document alone."""

    def shown_score(self, score: float) -> float: ...

    def grounds(self, mentions: Mentions, entry: int, topic: int) -> Grounds: ...

    def parts(self) -> dict[str, Any]:
        """What `Method.restore` needs, by its name in the store's schema."""


class Method(Protocol):
    def load(self) -> None:
        """Load the data that `learn` needs. It is called while the text is still being analysed."""

    def find_terms(self, tokens: Tokens, listed: ListedTerms) -> Shard: ...

    def vocabulary(
        self, builder: VocabularyBuilder, shards: Sequence[Mentions], given: GivenTerms
    ) -> Vocabulary:
        """The terms to keep, of all that were found."""

    def topical_terms(self, corpus: CorpusTerms) -> Bools: ...

    def token_counts(self, mentions: Mentions) -> Ints:
        """How many tokens each entry is to the topic model."""

    def fit_topics(
        self, tokens: lda.Corpus, given: Sampling, executor: Executor, progress: Progress
    ) -> lda.TopicModel:
        """With the user's settings, completed by the method's own."""

    def learn(self, training: Training) -> tuple[Ranker, list[Ranked]]:
        """Also returns its ranking of each shard."""

    def restore(self, model: TermModel, parts: Mapping[str, Any]) -> Ranker: ...


def topic_tokens(method: Method, shards: Sequence[Mentions], is_topical: Bools) -> lda.Corpus:
    term_ids, lengths = [], []
    for shard in shards:
        counts = method.token_counts(shard) * is_topical[shard.terms]
        term_ids.append(np.repeat(shard.terms, counts))
        lengths.append(np.diff(offsets_of(counts)[shard.offsets]))
    return lda.Corpus(np.concatenate(term_ids), offsets_of(np.concatenate(lengths)), len(is_topical))


def _rank_shard(shared: tuple[Ranker, Selector], shard: tuple[Mentions, Floats]) -> Ranked:
    return shared[0].rank(*shard, shared[1])
