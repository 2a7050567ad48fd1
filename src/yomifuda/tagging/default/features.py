"""The numbers that the ranker sees for each shortlisted candidate."""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Floats, Ints, best_of_each_row, row_of_each
from yomifuda.tagging.default.evidence import Measure, Sign, all_signs, cohesion, extended, has_sign
from yomifuda.tagging.default.kernels import under_mix
from yomifuda.tagging.default.profile import SHORTLIST, TermProfile, salience
from yomifuda.text.mentions import Mentions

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
    entries, offsets = best_of_each_row(
        mentions.offsets, saliences + np.float32(10) * is_listed, max(SHORTLIST, least)
    )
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
