"""Pages as one reader meets them: their order in a search, and the terms that they assume."""

import numpy as np

from yomifuda.collection.readers import technical_terms
from yomifuda.core.arrays import Floats, Ints, offsets_of, ranges, row_of_each
from yomifuda.readers.page_fit import RERANKED, fit_factors
from yomifuda.search.bm25 import best_matches
from yomifuda.store.snapshot import Snapshot

_MOST_UNKNOWN_TERMS = 20


def _technical_mentions(snapshot: Snapshot, slots: Ints) -> tuple[Ints, Ints]:
    """Each technical term of each of these documents: the place of the document, and that of the term."""

    def places_by_term() -> Ints:
        numbers = technical_terms(snapshot).numbers
        places = np.full(len(snapshot.array("model/keys")) + 1, -1, np.int32)
        places[numbers] = np.arange(len(numbers))
        return places

    mentions, lengths = snapshot.lists("mentions", "terms"), snapshot.array("mentions/lengths")[slots]
    places = snapshot.remember("technical places", places_by_term)[
        mentions.values[ranges(mentions.offsets[slots], lengths)]
    ]
    return row_of_each(offsets_of(lengths))[places >= 0], places[places >= 0]


def fitted_scores(snapshot: Snapshot, scores: Floats, chances: Floats, limit: int) -> Floats:
    """Relevance, moved towards the pages at this reader's level. The order is the same for any `limit`."""
    slots = best_matches(scores, RERANKED)
    pages, places = _technical_mentions(snapshot, slots)
    factors = fit_factors(pages, chances[places], snapshot.array("mentions/lengths")[slots])
    # The rest follow by relevance alone, so that paging neither repeats a document nor skips one.
    fitted: Floats = scores * float(0.999 * factors.min(initial=1) if limit > RERANKED else 0)
    fitted[slots] = scores[slots] * factors
    return fitted


def unknown_terms(snapshot: Snapshot, slot: int, chances: Floats) -> list[str]:
    """Those that the document leans on most come first."""
    terms, places = technical_terms(snapshot), _technical_mentions(snapshot, np.array([slot]))[1]
    uses = dict(
        zip(
            *(snapshot.lists("mentions", name).at(slot).tolist() for name in ("terms", "counts")), strict=True
        )
    )
    unknown = [place for place in places[chances[places] < 0.5].tolist() if uses[terms.numbers[place]]]
    unknown.sort(key=lambda place: (-uses[terms.numbers[place]], chances[place]))
    return [terms.names[place] for place in unknown[:_MOST_UNKNOWN_TERMS]]
