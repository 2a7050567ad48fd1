"""Pages as one reader meets them: their order in a search, the terms they assume, and what to read first."""

import math
from collections import defaultdict

import numpy as np

from yomifuda.collection.definitions import Term, told_of
from yomifuda.collection.readers import technical_terms
from yomifuda.core.arrays import Floats, Ints, offsets_of, ranges, row_of_each
from yomifuda.core.documents import Document
from yomifuda.core.results import ReadingStep
from yomifuda.readers.definition_index import Form
from yomifuda.readers.page_fit import RERANKED, basics_first, covering_pages, fit_factors
from yomifuda.search.bm25 import best_matches
from yomifuda.store.snapshot import Snapshot
from yomifuda.text.compounds import find_compounds
from yomifuda.text.tokens import analyse

_MOST_UNKNOWN_TERMS = 20
_MOST_ASSUMED, _MOST_TEACHERS = 60, 20  # terms of a page, and pages for each, that a reading order weighs
_BY_TITLE, _BY_DEFINITION = 0.7, 0.3  # how well a page teaches a term; one with both does it fully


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


def _teachers(snapshot: Snapshot, term: Term) -> dict[int, float]:
    """By slot: how well each page that tells of the term teaches it."""
    found = told_of(snapshot, term)
    teaching = dict.fromkeys(found.slots[found.forms == Form.TITLE].tolist(), _BY_TITLE)
    for slot in dict.fromkeys(found.slots[found.forms > Form.EXPANSION].tolist()):
        teaching[slot] = teaching.get(slot, 0) + _BY_DEFINITION
    return teaching


def _subject_of(snapshot: Snapshot, query: str) -> Term | None:
    """All of a query from its first noun to its last, so that "what is X" and Xとは ask about X."""
    tokens = analyse([Document(query)])
    found = find_compounds(tokens, snapshot.listed_terms)
    if not len(found.keys):
        return None
    firsts, ends = found.firsts[:1], found.ends[-1:]
    (start,), (end,) = tokens.original_offsets(firsts, ends)
    keys = found.keys if len(found.keys) == 1 else tokens.chain.between(firsts, ends)
    return Term(query[start:end], int(keys[0]))


def fitted_scores(snapshot: Snapshot, query: str, scores: Floats, chances: Floats, limit: int) -> Floats:
    """Relevance, moved towards the pages that explain the subject, and those at this reader's level.

    The order is the same for any `limit`.
    """
    slots, terms = best_matches(scores, RERANKED), technical_terms(snapshot)
    teaching = np.zeros(len(slots))
    if subject := _subject_of(snapshot, query):
        (place,) = terms.places([subject.name])
        teachers = _teachers(snapshot, subject if place < 0 else subject._replace(name=terms.names[place]))
        # Among many thousands of matches, the subject's own page need not be one of the best.
        own = [slot for slot, well in teachers.items() if well >= _BY_TITLE and scores[slot] > 0]
        slots = np.append(slots, np.setdiff1d(np.array(own[:_MOST_TEACHERS], slots.dtype), slots))
        known = chances[place] if place >= 0 else chances.mean() if len(chances) else 0.5
        # Who knows a term may still be looking for its page, but has no use for a passing definition.
        wells = np.array([teachers.get(slot, 0) for slot in slots.tolist()])
        teaching = wells * np.where(wells >= _BY_TITLE, 1 - known / 2, max(1 - 2 * known, 0))
    pages, places = _technical_mentions(snapshot, slots)
    factors = fit_factors(pages, chances[places], snapshot.array("mentions/lengths")[slots], teaching)
    fitted: Floats = np.zeros_like(scores)
    fitted[slots] = scores[slots] * factors
    if limit > RERANKED and len(slots):
        # The rest follow by relevance alone, so that paging neither repeats a document nor skips one.
        rest = np.where(fitted > 0, 0, scores)
        fitted += rest * (0.999 * min(fitted[slots].min() / max(rest.max(), 1e-9), 1))
    return fitted


def _unknown_uses(snapshot: Snapshot, slot: int, chances: Floats) -> dict[int, int]:
    """By place: how often a page uses each technical term that the reader probably lacks. Most first."""
    numbers, places = technical_terms(snapshot).numbers, _technical_mentions(snapshot, np.array([slot]))[1]
    mentions = (snapshot.lists("mentions", name).at(slot).tolist() for name in ("terms", "counts"))
    counts = dict(zip(*mentions, strict=True))
    uses = {place: counts[numbers[place]] for place in places[chances[places] < 0.5].tolist()}
    return {
        place: uses[place] for place in sorted(uses, key=lambda at: (-uses[at], chances[at])) if uses[place]
    }


def unknown_terms(snapshot: Snapshot, slot: int, chances: Floats) -> list[str]:
    """Those that the document leans on most come first."""
    names = technical_terms(snapshot).names
    return [names[place] for place in _unknown_uses(snapshot, slot, chances)][:_MOST_UNKNOWN_TERMS]


def reading_order(snapshot: Snapshot, slot: int, chances: Floats, limit: int) -> list[ReadingStep]:
    """The few pages that teach what this one assumes and the reader lacks."""
    terms = technical_terms(snapshot)

    def needs_of(page: int) -> dict[Term, float]:
        uses = list(_unknown_uses(snapshot, page, chances).items())[:_MOST_ASSUMED]
        return {
            Term(terms.names[at], int(terms.keys[at])): (1 - chances[at]) * math.log1p(count)
            for at, count in uses
        }

    def by_name(needs: dict[Term, float]) -> dict[str, float]:
        return {term.name: need for term, need in needs.items()}

    needs, taught = needs_of(slot), defaultdict[int, dict[str, float]](dict)
    for term in needs:
        teachers = _teachers(snapshot, term)
        if teachers.get(slot, 0) < _BY_TITLE:  # a page does not assume its own subject
            for page in sorted(teachers.keys() - {slot}, key=lambda page: (-teachers[page], page))[
                :_MOST_TEACHERS
            ]:
                taught[page][term.name] = teachers[page]
    chosen = covering_pages(by_name(needs), taught, limit)
    pages = {
        page: snapshot.document(page)
        for page in basics_first(chosen, {page: by_name(needs_of(page)) for page in chosen})
    }
    return [ReadingStep(stored.id, stored.document.title, chosen[page]) for page, stored in pages.items()]
