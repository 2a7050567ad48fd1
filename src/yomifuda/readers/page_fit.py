"""How well a page suits a reader, and which pages prepare them for a hard one."""

from collections.abc import Mapping, Sequence

import numpy as np

from yomifuda.core.arrays import Floats, Ints

RERANKED = 300  # the most relevant pages; no other could rise far enough to be seen
_MOST_SHIFT = 0.3  # a page's level moves its score by a factor of at most 1.35, so relevance still leads
_STEEPNESS, _SHORT_PAGE = 4, 10
_INTRODUCTION = 0.7  # the subject's own page doubles its score, for a reader who lacks the subject
_LEAST_GAIN = 0.15  # of the first page's, for another to be worth reading


def fit_factors(pages: Ints, chances: Floats, term_counts: Ints, teaching: Floats) -> Floats:
    """What to multiply each page's relevance by.

    `pages` and `chances` describe each technical term of each page; `term_counts` counts all of a page's
    terms. One that the reader probably knows counts for the page, and one that they probably lack against it.
    `teaching`, from 0 to 1, is how much each page explains the subject to this reader.
    """
    totals = np.bincount(pages, 2 * chances - 1, len(term_counts))
    # Against the other hits. Few terms say little, so a short page counts as usual, and not as easy.
    usual = totals.sum() / max(term_counts.sum(), 1)
    balance = (totals - usual * term_counts) / (term_counts + _SHORT_PAGE)
    factors: Floats = np.exp(_MOST_SHIFT * np.tanh(_STEEPNESS * balance) + _INTRODUCTION * teaching)
    return factors


def covering_pages(
    needs: Mapping[str, float], taught: Mapping[int, Mapping[str, float]], limit: int
) -> dict[int, list[str]]:
    """The few pages that meet most of the need, each with the terms that it was chosen for.

    `taught` says how well each page teaches each term, from 0 to 1.
    """
    chosen: dict[int, list[str]] = {}
    left, least = dict(needs), 0.0
    while len(chosen) < limit and taught:
        gains = {
            page: sum(left.get(term, 0) * well for term, well in terms.items())
            for page, terms in taught.items()
        }
        best = max(gains, key=gains.__getitem__)
        if gains[best] <= least:
            break
        least = least or _LEAST_GAIN * gains[best]
        chosen[best] = sorted(
            taught[best].keys() & left.keys(), key=lambda term: (-left[term] * taught[best][term], term)
        )
        left = {term: need for term, need in left.items() if term not in taught[best]}
    return chosen


def basics_first(
    chosen: Mapping[int, Sequence[str]], assumed: Mapping[int, Mapping[str, float]]
) -> list[int]:
    """A page comes early if the others lean on what it teaches, and late if it leans on theirs."""

    def leaning(page: int, on: int) -> float:
        return sum(assumed[page].get(term, 0) for term in chosen[on]) / max(sum(assumed[page].values()), 1)

    return sorted(
        chosen, key=lambda page: sum(leaning(page, other) - leaning(other, page) for other in chosen)
    )
