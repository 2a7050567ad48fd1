"""All that is learned from a collection, and how it then ranks the candidates of any document."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from yomifuda import lda
from yomifuda.core.arrays import Bools, Floats, Ints
from yomifuda.core.executor import Executor, Progress, Threads, worker_count
from yomifuda.core.settings import Settings
from yomifuda.lda.model import term_probabilities
from yomifuda.tagging import published
from yomifuda.tagging.features import shortlist
from yomifuda.tagging.forest import Forest, shipped_forest
from yomifuda.tagging.own_tags import OwnTags, learn_own_tags
from yomifuda.tagging.profile import Profile, mixes_of, profile_terms
from yomifuda.tagging.ranked import SPARE, Ranked, joined
from yomifuda.tagging.ranker import floor_for, rank, sharing_bonus
from yomifuda.tagging.reading import Reading
from yomifuda.tagging.selection import Selector
from yomifuda.tagging.topics import corpus_of, sampling_for, topical_terms
from yomifuda.text.listed import term_keys
from yomifuda.text.mentions import Mentions, Shard
from yomifuda.text.vocabulary import Vocabulary

_FOLD_IN_SWEEPS = 50
_RULE_WEIGHT = 12.0  # outweighs any other evidence, under every method


@dataclass(frozen=True)
class Tagger:
    """Arrays are by term. The last four fields belong to the default method."""

    settings: Settings
    vocabulary: Vocabulary
    document_count: int
    spread: Ints  # documents that have the term
    topical: Bools  # whether the topic model has it
    term_topic_counts: Ints
    alpha: float
    beta: float
    profile: Profile | None = None
    own_tags: OwnTags | None = None
    sharing: Floats | None = None
    floor: float = -1e9  # of the scores of tags

    @cached_property
    def phi(self) -> Floats:
        """Topics x terms."""
        return term_probabilities(self.term_topic_counts, self.beta).T

    @cached_property
    def term_scores(self) -> Floats:
        return published.term_scores(self.phi)

    @cached_property
    def _preference(self) -> Floats:
        """By term: wanted tags go first, and banned ones last, so that they use up no place."""
        targets = self.selector.targets
        is_wanted = np.isin(self.selector.keys, term_keys(self.settings.want))[targets]
        return (_RULE_WEIGHT * np.where(targets < 0, -1, is_wanted)).astype(np.float32)

    @cached_property
    def selector(self) -> Selector:
        return Selector(self.vocabulary, self.settings, self.own_tags)

    @cached_property
    def _fixed_topics(self) -> lda.FixedTopics:
        return lda.FixedTopics(self.term_topic_counts, alpha=self.alpha, beta=self.beta)

    def mentions_in(self, shard: Shard) -> Mentions:
        """A new shard's mentions of the terms that were learned."""
        return shard.mentions.renumbered(self.vocabulary.find(shard.keys))

    def fold_in(self, mentions: Mentions) -> Floats:
        """The documents x topics counts of new documents. Each row depends on that document alone."""
        corpus = corpus_of([mentions], self.topical, self.settings.method)
        return self._fixed_topics.fold_in(
            corpus, iterations=_FOLD_IN_SWEEPS, seed=self.settings.seed, workers=1
        )

    def rank(self, mentions: Mentions, topic_counts: Floats) -> Ranked:
        return self._with_sharing(self._with_own_tags(mentions, self._rank_alone(mentions, topic_counts)))

    def _rank_alone(self, mentions: Mentions, topic_counts: Floats, forest: Forest | None = None) -> Ranked:
        most = self.settings.n + SPARE
        if self.profile is not None:
            listed = shortlist(mentions, mixes_of(topic_counts), self.profile, most)
            ranked = rank(mentions, listed, forest or shipped_forest(), self.floor)
        else:
            scores = self._published_scores(mentions, topic_counts)
            ranked = Ranked(mentions.offsets, mentions.terms, scores, np.arange(len(scores)))
        return ranked.best(most, self._preference[ranked.terms])

    def _published_scores(self, mentions: Mentions, topic_counts: Floats) -> Floats:
        if self.settings.method == "tf-idf":
            return published.tf_idf(mentions, self.spread, self.document_count)
        weights = self.phi if self.settings.method == "probability" else self.term_scores
        return published.by_main_topic(mentions, weights, topic_counts)

    def _with_own_tags(self, mentions: Mentions, ranked: Ranked) -> Ranked:
        if self.own_tags is None:
            return ranked
        ranked = self.own_tags.rerank(mentions, ranked)
        return ranked.best(self.settings.n + SPARE, self._preference[ranked.terms] * (ranked.entries >= 0))

    def _with_sharing(self, ranked: Ranked) -> Ranked:
        if self.sharing is None:
            return ranked
        return ranked.best(self.settings.n + SPARE, self.sharing[ranked.terms])


def learn_topics(
    reading: Reading, settings: Settings, progress: Progress, executor: Executor
) -> tuple[Tagger, list[Floats]]:
    """Also returns the documents x topics counts of each shard."""
    topical = topical_terms(reading, settings.method)
    corpus = corpus_of(reading.shards, topical, settings.method)
    model = lda.fit_corpus(corpus, **sampling_for(corpus, settings), progress=progress, executor=executor)
    del corpus
    topic_counts: list[Floats] = np.split(model.document_topic_counts, reading.shard_offsets[1:-1])
    tagger = Tagger(
        replace(settings, cluster=None),
        reading.vocabulary,
        reading.document_count,
        reading.spread,
        topical,
        model.term_topic_counts,
        model.alpha,
        model.beta,
        profile_terms(reading, topic_counts, worker_count(settings.workers))
        if settings.method == "default"
        else None,
    )
    return tagger, topic_counts


def learn_tags(
    tagger: Tagger,
    reading: Reading,
    topic_counts: Sequence[Floats],
    progress: Progress,
    executor: Executor,
    forest: Forest | None = None,
) -> tuple[Tagger, list[Ranked]]:
    """Rank the collection's own documents, and learn from that which tags are shared or the user's."""
    shards, rankings = list(zip(reading.shards, topic_counts, strict=True)), []
    if tagger.profile is not None:
        sample = [
            tagger._rank_alone(*shard, forest) for shard in shards[len(shards) // 4 :: len(shards) // 2 + 1]
        ]
        tagger = replace(tagger, floor=floor_for(joined(sample)))
    for ranked in executor.map(_rank_shard, (tagger, forest), shards):
        rankings.append(ranked)
        progress("Choosing tags", int(reading.shard_offsets[len(rankings)]), reading.document_count)
    if tagger.profile is None:
        return tagger, rankings
    if own_tags := learn_own_tags(reading, rankings):
        tagger = replace(tagger, own_tags=own_tags)
        rankings = list(executor.map(_rerank_shard, tagger, zip(reading.shards, rankings, strict=True)))
    here = Threads(tagger.settings.workers)  # what is left takes less time than sending the rankings would
    selector = tagger.selector
    tagger = replace(tagger, sharing=sharing_bonus(rankings, selector, len(tagger.vocabulary), here))
    vars(tagger)["selector"] = selector  # as it is still right, and slow to prepare
    return tagger, list(here.map(Tagger._with_sharing, tagger, rankings))


def _rank_shard(shared: tuple[Tagger, Forest | None], shard: tuple[Mentions, Floats]) -> Ranked:
    return shared[0]._rank_alone(*shard, shared[1])


def _rerank_shard(tagger: Tagger, shard: tuple[Mentions, Ranked]) -> Ranked:
    return tagger._with_own_tags(*shard)
