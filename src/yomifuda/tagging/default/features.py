"""The numbers that the ranker sees: what the collection says of each term, and a document of each use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints, best_of_each_row, offsets_of, row_of_each
from yomifuda.core.jit import kernel
from yomifuda.core.sharded import Sharded
from yomifuda.core.totals import Totals, add_rows, compacted, summable
from yomifuda.tagging.default.boilerplate import in_boilerplate, repeated_phrases, repeated_shares
from yomifuda.tagging.default.evidence import Measure, Sign, all_signs, cohesion, extended, has_sign
from yomifuda.tagging.method import CorpusTerms
from yomifuda.text.characters import encode
from yomifuda.text.commonness import commonness
from yomifuda.text.mentions import Mentions
from yomifuda.text.words import Kind

SHORTLIST = 50
_LEAD_WEIGHTS = np.array([1, 0.5, 0.25], np.float32)
_KINDS = (Kind.SUFFIX, Kind.VERBAL, Kind.QUALITY, Kind.TIME, Kind.COUNTER, Kind.LOWER_CASE)
_HABITS = (
    *(f"often {sign.name.lower()}" for sign in Sign if sign != Sign.LISTED),
    *(f"ends in {kind.name.lower()}" for kind in _KINDS),
    "usually extended",
    "usual cohesion",
    "usual uses",
    "usual place",
    "often leads",
)
TERM_FEATURES = (
    *_HABITS,
    "has hiragana",
    "one character",
    "ascii",
    "commonness",
    "title lift",
    "keyness",
    "spread",
    "share",
    "leads",
    "topic focus",
    "titles",
    "burstiness",
    "syllables",
    "routine",
)


@dataclass(frozen=True)
class TermProfile:
    """But for the first, by term. The last three tables are terms x topics."""

    boilerplate: Ints  # phrases
    appeal: Floats  # its part of `salience`
    feature_names: Sequence[str]  # TERM_FEATURES, as they were when it was made
    features: Floats  # features x terms
    lifts: Floats  # how much likelier the term is in a topic's documents than in any
    term_scores: Floats
    leads: Floats  # the share of a topic's documents in which the term leads


def mixes_of(topic_counts: Floats) -> Floats:
    """Each document's share of each topic; all zero for a document with no terms."""
    counts = topic_counts.astype(np.float32)
    mixes: Floats = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-6)
    return mixes


def salience(mentions: Mentions, appeal: Floats) -> Floats:
    """A rough score that needs no fitting. It makes the shortlist, and says which term leads a document."""
    evidence = mentions.evidence.astype(np.float32)
    scores: Floats = np.log(evidence[:, Measure.USES]) + appeal[mentions.terms]
    scores -= np.minimum(evidence[:, Measure.FIRST_WORD], 160) * np.float32(0.006)
    scores += has_sign(mentions.evidence, Sign.TITLE) * np.float32(1.5)
    scores += has_sign(mentions.evidence, Sign.WHOLE) * np.float32(0.3)
    scores += has_sign(mentions.evidence, Sign.DESCRIBED) * np.float32(0.3)
    scores -= has_sign(mentions.evidence, Sign.AS_VERB) * np.float32(0.5)
    scores -= extended(mentions.evidence)
    scores += (evidence[:, Measure.WORDS] > 1) * cohesion(mentions.evidence) * np.float32(0.7)
    return scores


def profile_terms(corpus: CorpusTerms, topic_counts: Sharded[Floats]) -> TermProfile:
    spellings, size = corpus.vocabulary.spellings, len(corpus.vocabulary)
    documents = max(corpus.shards.map(_with_terms).total(), 1)
    stock, boilerplate = repeated_phrases(corpus.shards, documents)
    own_words = corpus.shards.map(partial(_own_words, boilerplate))
    frequency, titles, described, uses, in_stock = own_words.map(partial(_uses, stock)).total().table(size).T
    share = (frequency + 0.5) / (documents + 1)
    routine = _routine(in_stock / (frequency + 2), share, titles, frequency.sum() / documents)
    common = np.fromiter(map(commonness, spellings), np.float32) / 10
    # Titles are labels for free: a term that authors often put there is a subject elsewhere too.
    usual_titles = (titles.sum() + 1) / (frequency.sum() + 1)
    title_lift = np.log((titles + 2) / (frequency * usual_titles + 2))
    appeal = 0.25 * np.log(np.clip(frequency, 1, 20)) + 0.5 * title_lift - 0.5 * np.maximum(common - 3.5, 0)
    appeal += 3 * described / (frequency + 5)  # what reviewers keep passing judgement on
    appeal -= 4 * np.maximum(frequency / (documents + 10) - 0.5, 0)
    appeal = (appeal - routine / 2).astype(np.float32)

    *totals, topic_sizes = own_words.map(partial(_habits_and_topics, appeal), topic_counts).total()
    habits, presence, leads = (totals.pop(0).table(size).astype(np.float32) for _ in range(3))
    topic_sizes = (topic_sizes + 1).astype(np.float32)

    # A term of few documents is taken to be like the average term.
    usual = habits.sum(axis=0) / max(frequency.sum(), 1)
    lengths, has_hiragana, is_ascii = _shapes(spellings)
    columns = [
        *((habits + usual) / (frequency + 1)[:, None]).T,
        has_hiragana,
        lengths == 1,
        is_ascii,
        common,
        title_lift,
        np.log10(frequency / max(frequency.sum(), 1) + 1e-9) + 9 - common,
        np.log(np.clip(frequency, 1, 50)),
        np.log(np.maximum(share, 1e-3)),
        np.log(habits[:, -1] / documents + 1e-3),
        _focus(presence, topic_sizes),
        np.log1p(titles),
        # How many more documents would have it if its uses fell at random: Church and Gale's residual IDF.
        np.log(np.maximum(documents * -np.expm1(-uses / documents), 0.5) / np.maximum(frequency, 1)),
        np.minimum(lengths / np.where(is_ascii, 2.5, 1), 10),
        routine,
    ]
    lifts = (presence / topic_sizes + 1e-4) / (share[:, None] + 1e-4).astype(np.float32)
    presence += np.float32(0.01)
    presence /= presence.sum(axis=0)
    scores = np.log(presence)  # the term-score, by documents and not by uses
    scores -= scores.mean(axis=1, keepdims=True)
    scores *= presence
    scores /= np.maximum(scores.max(axis=0, initial=0), 1e-12)
    features = np.array(columns, np.float32).reshape(len(TERM_FEATURES), size)
    return TermProfile(boilerplate, appeal, TERM_FEATURES, features, lifts, scores, leads / topic_sizes)


def _shapes(spellings: Sequence[str]) -> tuple[Ints, Bools, Bools]:
    """Each one's length, whether it has hiragana, and whether it is all ASCII."""
    lengths, codes = np.fromiter(map(len, spellings), np.int64), encode("".join(spellings))
    offsets = offsets_of(lengths)
    hiragana, not_ascii = (
        np.diff(offsets_of(marks)[offsets])
        for marks in ((codes >= ord("ぁ")) & (codes <= ord("ゖ")), codes > 127)
    )
    return lengths, hiragana > 0, not_ascii == 0


def _with_terms(shard: Mentions) -> int:
    return int(np.count_nonzero(np.diff(shard.offsets)))


def _own_words(boilerplate: Ints, shard: Mentions) -> Mentions:
    left_out = in_boilerplate(shard, boilerplate)
    return shard.select(~left_out) if left_out.any() else shard


def _uses(stock: Ints, shard: Mentions) -> Totals:
    signs = (has_sign(shard.evidence, sign) for sign in (Sign.TITLE, Sign.DESCRIBED))
    return Totals.of(
        shard.terms, *signs, shard.evidence[:, Measure.USES], summable(repeated_shares(shard, stock))
    )


def _habits_and_topics(
    appeal: Floats, shard: Mentions, topic_counts: Floats
) -> tuple[Totals, Totals, Totals, Floats]:
    """By term: its habits, and its documents by topic, all and those it leads. Last, the topics' sizes."""
    leading, mixes = _leading(shard, appeal), summable(mixes_of(topic_counts))

    def by_topic(weights: Floats) -> Totals:
        counted = weights > 0
        terms, places = compacted(shard.terms[counted])
        sums = np.zeros((len(terms), mixes.shape[1]))
        add_by_topic(sums, offsets_of(counted)[shard.offsets], places, weights[counted], mixes)
        return Totals(terms, sums)

    terms, places = compacted(shard.terms)
    habits = np.zeros((len(terms), len(_HABITS)))
    add_rows(habits, places, _habits(shard.evidence, leading))
    sizes = mixes.sum(axis=0, dtype=np.float64)
    return Totals(terms, habits), by_topic(np.ones_like(leading)), by_topic(leading), sizes


def _routine(in_stock: Floats, share: Floats, titles: Floats, terms_per_document: float) -> Floats:
    """How far a term belongs to the form of the documents, and not to what any is about; in log-odds.

    Such a term stands among stock phrases, or is in many long documents, and yet in few titles.
    """
    formulaic = 20 * np.minimum(in_stock, 0.2) * np.sqrt(np.minimum(10 * share, 1) / (1 + titles))
    passing = 7 * np.minimum(share, 0.5) * min(terms_per_document / 100, 1) ** 2 / (1 + titles)
    routine: Floats = formulaic + passing
    return routine


def _leading(shard: Mentions, appeal: Floats) -> Floats:
    best, offsets = best_of_each_row(shard.offsets, salience(shard, appeal), len(_LEAD_WEIGHTS))
    weights = np.zeros(len(shard.terms), np.float32)
    weights[best] = _LEAD_WEIGHTS[np.arange(len(best)) - np.repeat(offsets[:-1], np.diff(offsets))]
    return weights


def _habits(evidence: Ints, leading: Floats) -> Floats:
    rows = np.empty((len(evidence), len(_HABITS)), np.float32)
    rows[:, : Sign.LISTED] = all_signs(evidence)[:, : Sign.LISTED]
    rows[:, Sign.LISTED : -5] = evidence[:, Measure.LAST_KIND, None] == np.array(_KINDS, np.uint8)
    rows[:, -5], rows[:, -4] = extended(evidence), cohesion(evidence)
    rows[:, -3] = np.log(evidence[:, Measure.USES], dtype=np.float32)
    rows[:, -2] = evidence[:, Measure.FIRST_PLACE] / np.float32(255)
    rows[:, -5:-1] = summable(rows[:, -5:-1])
    rows[:, -1] = leading
    return rows


def _focus(presence: Floats, topic_sizes: Floats) -> Floats:
    """How far a term's topics are from the collection's: their divergence, shrunk for rare terms."""
    overall = topic_sizes / topic_sizes.sum()
    shares = presence + 3 * overall
    shares /= shares.sum(axis=1, keepdims=True)
    focus: Floats = (shares * np.log(shares / overall)).sum(axis=1)
    return focus


_SIGNS = tuple(sign.name.lower() for sign in Sign if sign != Sign.LISTED)
_IN_DOCUMENT = (
    "uses",
    "uses against the most",
    "whole uses",
    "extended",
    "cohesion",
    "first word",
    "first place",
    "reach",
    "title word",
    "words",
    "salience rank",
    "salience gap",
    "head commonness",
)
_FROM_TOPICS = ("topic lift", "term-score", "leads its topics")
# Saved collections hold trees that test these by name. A feature whose meaning changes needs a new name.
ENTRY_FEATURES = (*_SIGNS, *_IN_DOCUMENT, *_FROM_TOPICS)


class Shortlist(NamedTuple):
    offsets: Ints
    entries: Ints  # in the shard's mentions
    features: Floats  # `ENTRY_FEATURES`, then the profile's own, x entries


def shortlist(mentions: Mentions, mixes: Floats, profile: TermProfile, least: int) -> Shortlist:
    saliences = salience(mentions, profile.appeal)
    is_listed = has_sign(mentions.evidence, Sign.LISTED)
    is_own = ~in_boilerplate(mentions, profile.boilerplate)
    best, offsets = best_of_each_row(
        offsets_of(is_own)[mentions.offsets],
        (saliences + np.float32(10) * is_listed)[is_own],
        max(SHORTLIST, least),
    )
    entries = np.flatnonzero(is_own)[best]
    documents, terms, evidence = row_of_each(offsets), mentions.terms[entries], mentions.evidence[entries]
    column, saliences = evidence.T.astype(np.float32), saliences[entries]

    def most_in_document(values: Floats) -> Floats:
        most = np.full(mentions.document_count, -np.inf, np.float32)
        np.maximum.at(most, documents, values)
        return most[documents]

    def by_topics(table: Floats) -> Floats:
        means = np.zeros(len(terms), np.float32)
        under_mix(table, offsets, terms, mixes, means)
        return means

    uses = np.log(column[Measure.USES])
    rows = {
        "uses": uses,
        "uses against the most": uses - most_in_document(uses),
        "whole uses": np.minimum(mentions.counts[entries], 255) / column[Measure.USES],
        "extended": extended(evidence),
        "cohesion": cohesion(evidence),
        "first word": np.minimum(column[Measure.FIRST_WORD], 180),
        "first place": column[Measure.FIRST_PLACE],
        "reach": np.maximum(column[Measure.LAST_PLACE] - column[Measure.FIRST_PLACE], 0),
        "title word": 1 / (1 + column[Measure.TITLE_WORD]),
        "words": np.minimum(column[Measure.WORDS], 4),
        "salience rank": np.log1p(np.minimum(np.arange(len(terms)) - offsets[documents], SHORTLIST)),
        "salience gap": saliences - most_in_document(saliences),
        "head commonness": column[Measure.HEAD_COMMONNESS],
        "topic lift": np.log(by_topics(profile.lifts) + 0.1),
        "term-score": np.log(np.maximum(by_topics(profile.term_scores), 0) + 0.003),
        "leads its topics": np.log(by_topics(profile.leads) + 0.002),
    }
    features = np.empty((len(ENTRY_FEATURES) + len(profile.features), len(terms)), np.float32)
    features[: len(_SIGNS)] = all_signs(evidence).T[: len(_SIGNS)]
    for name, values in rows.items():
        features[ENTRY_FEATURES.index(name)] = values
    profile.features.take(terms, axis=1, out=features[len(ENTRY_FEATURES) :], mode="clip")
    return Shortlist(offsets, entries, features)


@kernel
def add_by_topic(table: Floats, offsets: Ints, terms: Ints, weights: Floats, mixes: Floats) -> None:
    """Spread each entry's weight over its term's row, by its document's topic mix."""
    for document in range(len(offsets) - 1):
        for entry in range(offsets[document], offsets[document + 1]):
            term, weight = terms[entry], weights[entry]
            for topic in range(mixes.shape[1]):
                table[term, topic] += weight * mixes[document, topic]


@kernel
def under_mix(table: Floats, offsets: Ints, terms: Ints, mixes: Floats, out: Floats) -> None:
    """The mean of each entry's row of the table, under its document's topic mix."""
    for document in range(len(offsets) - 1):
        for topic in range(mixes.shape[1]):
            share = mixes[document, topic]
            if share > 0:
                for entry in range(offsets[document], offsets[document + 1]):
                    out[entry] += share * table[terms[entry], topic]
