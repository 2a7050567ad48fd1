"""What the corpus alone says about each term. Units are probits, with noise of 1 on each answer."""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Floats
from yomifuda.readers.model import TechnicalTerms

LISTED_EASE = 0.85  # people list the terms of a field that matter
FOUND_EASE = -0.3  # most found terms are the rare ones in the long tail
EASE_PER_LOG_FREQUENCY = 0.4
EASE_SD = 0.7  # of a term, around what its features predict
ABILITY_SD = 0.7
TOPIC_SD = 0.55  # of a reader's ability in one topic, around their general ability
RARITY_SD = 0.08  # of how much a term's frequency matters to a reader
_MOST_TOPIC_TRAITS = 40


class Prior(NamedTuple):
    """Rows are by term, followed by those of terms that the collection lacks."""

    features: Floats
    weights: Floats  # by feature: the expected effect on ease
    weight_sds: Floats
    loadings: Floats  # rows x a reader's traits: general ability, then the others from the largest down


def corpus_prior(terms: TechnicalTerms, lacking: int) -> Prior:
    def padded(values: Floats) -> Floats:
        return np.concatenate([values, np.zeros((lacking, *values.shape[1:]))])

    is_listed = np.arange(len(terms)) < len(terms.listed.names)

    def centred(values: Floats) -> Floats:
        """Within the listed and the found terms, so that neither set moves the other's prior."""
        result = values.astype(np.float64)
        for group in (is_listed, ~is_listed):
            if group.any():
                result[group] -= result[group].mean()
        return padded(result)

    shares = _topic_shares(terms)
    frequency = centred(np.log1p(terms.document_frequency))
    listed = padded(is_listed.astype(np.float64))
    lengths = np.array([len(name.encode(errors="replace")) for name in terms.names])
    effects = [
        (np.ones(len(listed)), FOUND_EASE, 0.35),
        (listed, LISTED_EASE - FOUND_EASE, 0.5),
        (frequency, EASE_PER_LOG_FREQUENCY, 0.12),
        # These could count either way, so only answers give them weight.
        (centred(np.log((terms.uses + 1) / (terms.document_frequency + 1))), 0, 0.15),
        (centred(np.log1p(lengths)), 0, 0.15),
        (centred(np.array([name.isascii() for name in terms.names], np.float64)), 0, 0.2),
    ]
    features, weights, sds = zip(*effects, strict=True)
    traits = np.column_stack([RARITY_SD * frequency, TOPIC_SD * padded(shares)])
    axes = np.linalg.eigh(traits.T @ traits)[1][:, ::-1][:, :_MOST_TOPIC_TRAITS]
    loadings = np.column_stack([np.full(len(listed), ABILITY_SD), traits @ axes])
    return Prior(np.column_stack(features), np.array(weights), np.array(sds), loadings)


def _topic_shares(terms: TechnicalTerms) -> Floats:
    """How far each term belongs to each topic. One that few documents have is held less firmly."""
    documents = terms.topic_documents.astype(np.float64)
    shares: Floats = documents / (documents.sum(axis=1, keepdims=True) + 1)
    return shares
