"""What is known of each term before anyone answers. Units are probits, with noise of 1 on each answer.

People know the words that they meet. Everyone meets everyday words, so those are easy for all, and a yes to
one says little. The rarer a word is at large, the more it depends on the reader's field: on whether they work
in this collection's, and on which of its topics and neighbouring subjects they know.
"""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Floats
from yomifuda.readers.model import TechnicalTerms

EVEN_ODDS = 3.2  # the familiarity of a term that half of a collection's readers know
EASE_SD = 0.7  # of a term, around what its features predict
# How much readers differ: in all terms, in the collection's jargon, by topic and by meaning.
ABILITY_SD, INSIDER_SD, TOPIC_SD, MEANING_SD = 0.7, 0.5, 2.5, 2.0
FIELD_TOPIC_SD = 0.55  # people within one field differ less
_MOST_TRAITS = 20


class Prior(NamedTuple):
    """Rows are by term, followed by those of terms that the collection lacks."""

    features: Floats
    weights: Floats  # by feature: the expected effect on ease
    weight_sds: Floats
    loadings: Floats  # rows x a reader's traits: general ability, then the others from the largest down


def corpus_prior(terms: TechnicalTerms, lacking: int) -> Prior:
    def padded(values: Floats) -> Floats:
        return np.concatenate([values, np.zeros((lacking, *values.shape[1:]))])

    def centred(values: Floats) -> Floats:
        """Within the field's list and the other terms, so that neither set moves the other's prior."""
        result = values.astype(np.float64)
        for group in (terms.is_of_field, ~terms.is_of_field):
            if group.any():
                result[group] -= result[group].mean()
        return result

    of_field, others = terms.is_of_field, ~terms.is_of_field
    frequency = centred(np.log1p(terms.document_frequency))
    repeats = centred(np.log((terms.uses + 1) / (terms.document_frequency + 1)))
    length = centred(np.log([len(name) for name in terms.names]))
    effects = [  # each with its expected weight, and the doubt about that
        (others * (terms.familiarity - EVEN_ODDS), 1.4, 0.15),
        (others * length, -1.0, 0.3),
        (others * repeats, -0.7, 0.2),  # writers dwell on what they have to explain
        (others * frequency, 0, 0.3),  # it makes a term easy only for those who have read these pages
        # A field's list of terms is put to people in that field. They met its terms in texts like these, and
        # what the same spellings mean elsewhere says nothing.
        (of_field, 0.85, 0.5),
        (of_field * frequency, 0.4, 0.12),
        (of_field * length, 0, 0.15),
        (of_field * repeats, 0, 0.15),
        (centred(np.array([max(name) < "一" for name in terms.names])), 0, 0.3),  # loanwords, and not kanji
    ]
    columns, weights, sds = zip(*effects, strict=True)
    features = np.column_stack([np.ones(len(terms) + lacking), padded(np.column_stack(columns))])

    rarity = np.clip((3.8 - terms.familiarity) / 2, 0, 1) * others
    depends = (0.4 + 0.6 * rarity) * others
    by_topic = _topic_shares(terms) * (TOPIC_SD * depends + FIELD_TOPIC_SD * of_field)[:, None]
    traits = padded(
        np.column_stack([INSIDER_SD * rarity, by_topic, terms.meanings * MEANING_SD * depends[:, None]])
    )
    axes = np.linalg.eigh(traits.T @ traits)[1][:, ::-1][:, :_MOST_TRAITS]
    ability = np.full(len(features), ABILITY_SD)
    return Prior(
        features, np.array([0, *weights]), np.array([0.35, *sds]), np.column_stack([ability, traits @ axes])
    )


def _topic_shares(terms: TechnicalTerms) -> Floats:
    """How far each term leans to each topic, beyond the usual. One that few documents have leans less."""
    documents = terms.topic_documents.astype(np.float64)
    usual = documents.sum(axis=0) / max(documents.sum(), 1)
    shares: Floats = documents / (documents.sum(axis=1, keepdims=True) + 1) - usual
    return shares
