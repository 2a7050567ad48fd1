"""What a tagging method must provide. The published three and the default are all reached through this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from yomifuda import lda
from yomifuda.core.arrays import Bools, Floats, Ints, offsets_of
from yomifuda.core.executor import Progress
from yomifuda.core.keys import Keys
from yomifuda.core.sharded import Sharded
from yomifuda.lda.model import ShardedModel
from yomifuda.messages import Message
from yomifuda.tagging.ranked import Ranked
from yomifuda.tagging.selection import Selector
from yomifuda.text.listed import ListedTerms
from yomifuda.text.mentions import Mentions, Shard
from yomifuda.text.tokens import Tokens
from yomifuda.text.vocabulary import Vocabulary


class OwnTerms(NamedTuple):
    """The distinct tags that the user gave to each document of a shard, as terms."""

    offsets: Ints
    terms: Ints


@dataclass(frozen=True)
class CorpusTerms:
    vocabulary: Vocabulary
    document_frequency: Ints
    shards: Sharded[Mentions]
    own_tags: Sharded[OwnTerms] | None  # None if no document has any

    @property
    def document_count(self) -> int:
        return self.shards.document_count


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

    def phi(self, topics: Ints, terms: Ints) -> Floats:
        """The probability of each term in its topic."""
        phi: Floats = (self.topic_counts[terms, topics] + self.beta) / self._topic_sizes[topics]
        return phi

    def term_scores(self, topics: Ints, terms: Ints) -> Floats:
        """How far each topic's use of its term stands out, after Kato et al.: phi (log phi - its mean)."""
        of_sizes = np.log(self._topic_sizes)
        logs = np.log1p(self.topic_counts[terms, topics] / self.beta) - self._mean_logs[terms]
        scores: Floats = self.phi(topics, terms) * (logs - (of_sizes - of_sizes.mean())[topics])
        return scores

    @cached_property
    def _topic_sizes(self) -> Floats:
        sizes: Floats = self.topic_counts.sum(axis=0) + max(len(self.topic_counts), 1) * self.beta
        return sizes

    @cached_property
    def _mean_logs(self) -> Floats:
        """By term, over the topics, of its smoothed count in units of beta. Most counts are 0, and add 0."""
        size, count = self.topic_counts.shape
        cells = np.flatnonzero(self.topic_counts > 0)
        logs = np.log1p(self.topic_counts.take(cells) / self.beta)
        means: Floats = np.bincount(cells // count, logs, size) / count
        return means

    @cached_property
    def fixed_topics(self) -> lda.FixedTopics:
        return lda.FixedTopics(self.topic_counts, alpha=self.alpha, beta=self.beta)


class Training(NamedTuple):
    """All that a ranker learns from."""

    corpus: CorpusTerms
    model: TermModel
    topic_counts: Sharded[Floats]  # documents x topics
    selector: Selector
    progress: Progress

    def rank_all(self, ranker: "Ranker") -> Sharded[Ranked]:
        stage, count = Message("tagging.choosing_tags"), self.corpus.document_count
        rankings = self.corpus.shards.map(partial(ranker.rank, selector=self.selector), self.topic_counts)
        return rankings.kept(lambda done: self.progress(stage, done, count))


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

    def term_signs(self, mentions: Mentions) -> Sequence[Bools]:
        """By entry: what `worth_keeping` wants counted."""

    def worth_keeping(self, keys: Keys, counts: Ints, documents: int) -> Bools:
        """Of all the terms found. `counts` has each one's documents, and then those with each sign."""

    def worth_showing(self, spellings: Sequence[str]) -> Bools:
        """Of the terms worth keeping. The user's own terms need pass neither test."""

    @property
    def keeps_own_tags(self) -> bool:
        """Whether the user's tags and listed terms are terms, even where no text has them."""

    def topical_terms(self, corpus: CorpusTerms) -> Bools: ...

    def token_counts(self, mentions: Mentions) -> Ints:
        """How many tokens each entry is to the topic model."""

    def fit_topics(self, tokens: Sharded[lda.Corpus], given: Sampling, progress: Progress) -> ShardedModel:
        """With the user's settings, completed by the method's own."""

    def learn(self, training: Training) -> tuple[Ranker, Sharded[Ranked]]:
        """Also returns its ranking of each shard."""

    def restore(self, model: TermModel, parts: Mapping[str, Any]) -> Ranker: ...


def topic_tokens(method: Method, is_topical: Bools, mentions: Mentions) -> lda.Corpus:
    counts = method.token_counts(mentions) * is_topical[mentions.terms]
    return lda.Corpus(
        np.repeat(mentions.terms, counts), offsets_of(counts)[mentions.offsets], len(is_topical)
    )
