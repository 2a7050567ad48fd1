"""How well a page suits a reader: plain ones suit a novice, and specialist ones an expert in the subject."""

import numpy as np

from yomifuda.core.arrays import Floats, Ints

RERANKED = 300  # the most relevant pages; no other could rise far enough to be seen
_MOST_SHIFT = 0.3  # a score moves by a factor of at most 1.35 either way, so relevance still leads
_STEEPNESS, _SHORT_PAGE = 4, 5


def fit_factors(pages: Ints, chances: Floats, term_counts: Ints) -> Floats:
    """What to multiply each page's relevance by.

    `pages` and `chances` describe each technical term of each page; `term_counts` counts all of a page's
    terms. One that the reader probably knows counts for the page, and one that they probably lack against it.
    """
    balance = np.bincount(pages, 2 * chances - 1, len(term_counts)) / (term_counts + _SHORT_PAGE)
    factors: Floats = np.exp(_MOST_SHIFT * np.tanh(_STEEPNESS * balance))
    return factors
