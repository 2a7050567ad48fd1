"""A collection's readers: their answers, and what follows from them."""

import threading
from collections.abc import Callable, Mapping
from sqlite3 import Connection
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from yomifuda.collection.terms import technical_terms
from yomifuda.collection.view import View
from yomifuda.core.arrays import Floats, Ints, offsets_of, ranges, row_of_each
from yomifuda.core.errors import InputError, OptionError
from yomifuda.core.names import folded
from yomifuda.core.results import Gap
from yomifuda.readers.page_fit import RERANKED, fit_factors
from yomifuda.search.bm25 import best_matches
from yomifuda.store import readers as stored
from yomifuda.store.documents import storable
from yomifuda.text.listed import ListedTerms

if TYPE_CHECKING:
    from yomifuda.readers.model import KnowledgeModel

LONGEST_NAME, MOST_ANSWERS = 200, 100_000
_MOST_UNKNOWN_TERMS = 20
# With this many answers, one reader's own weigh nothing, and one model serves all until they grow by a tenth.
_CROWD, _CROWD_GROWTH = 300, 1.1
_MOST_MODELS, _MOST_SAMPLED_READERS = 32, 50


def _checked(text: object, what: str) -> str:
    if not isinstance(text, str) or not text.strip() or len(text) > LONGEST_NAME or storable(text) != text:
        raise OptionError(f"{what} must be text of 1 to {LONGEST_NAME} characters, not {text!r:.40}")
    return text.strip()


def find_reader(connection: Connection, name: str) -> str | None:
    """The name as it is stored: Aki and aki are one reader."""
    name, names = _checked(name, "a reader's name"), stored.tokens(connection)
    return name if name in names else next((other for other in names if folded(other) == folded(name)), None)


def require_reader(connection: Connection, name: str) -> str:
    if (found := find_reader(connection, name)) is None:
        raise InputError(f'there is no reader "{name}"; `yomifuda quiz` adds one')
    return found


def record(
    connection: Connection, listed: ListedTerms, reader: str, answers: Mapping[str, bool | None]
) -> None:
    """An answer replaces any earlier ones about other spellings of the same term."""
    reader = find_reader(connection, reader) or reader.strip()
    if not isinstance(answers, Mapping):
        raise OptionError('answers map terms to True, False or None, as in {"DNS": True}')
    names = [_checked(term, "a term") for term in answers]
    for term, known in answers.items():
        if known is not None and known not in (True, False):
            raise InputError(f'the answer about "{term}" must be True, False or None, not {known!r}')
    earlier = list(stored.answers_of(connection, reader))
    if len({*names, *earlier}) > MOST_ANSWERS:
        raise InputError(f"a reader has at most {MOST_ANSWERS:,} answers")
    keys = listed.keys_of(earlier + names).tolist()
    spellings = dict(zip(keys[::-1], (earlier + names)[::-1], strict=True))
    given = dict(zip(keys[len(earlier) :], answers.values(), strict=True))
    stored.add_reader(connection, reader)
    # A refit with a list of terms can make one term of several that were answered apart.
    replaced = {term: None for term, key in zip(earlier, keys, strict=False) if key in given}
    stored.put_answers(connection, reader, replaced)
    latest = {spellings[key]: None if known is None else bool(known) for key, known in given.items()}
    stored.put_answers(connection, reader, latest)


class _Models:
    """Each reader's latest model, or under None the crowd's. They take one place in the view's cache."""

    def __init__(self) -> None:
        self._latest: dict[str | None, tuple[object, KnowledgeModel]] = {}
        self._fitting = threading.Lock()

    def get(self, reader: str | None, stage: object, fit: "Callable[[], KnowledgeModel]") -> "KnowledgeModel":
        found = self._latest.get(reader)
        # While one request refits the crowd's model, the rest go on with the last one.
        if found and (found[0] == stage or (reader is None and self._fitting.locked())):
            return found[1]
        with self._fitting:
            found = self._latest.get(reader)
            if not found or found[0] != stage:
                found = stage, fit()
                self._latest.pop(reader, None)
                self._latest[reader] = found
                if len(self._latest) > _MOST_MODELS:
                    del self._latest[next(iter(self._latest))]
            return found[1]


def model_for(view: View, reader: str) -> "KnowledgeModel":
    """The default model, sharpened by the other readers' answers."""
    from yomifuda.collection.knowledge import knowledge_model

    def fit(left_out: str | None) -> "KnowledgeModel":
        everyone = stored.all_answers(view.connection)
        return knowledge_model(view, "default", [each for name, each in everyone.items() if name != left_out])

    models, marks = view.remember("knowledge models", _Models), stored.answer_marks(view.connection, reader)
    if marks[0] < _CROWD:
        return models.get(reader, marks, lambda: fit(reader))
    stage = [int(np.log(mark) / np.log(_CROWD_GROWTH)) for mark in stored.answer_marks(view.connection, "")]
    return models.get(None, stage, lambda: fit(None))


class Knowledge(NamedTuple):
    """One reader, at one moment."""

    model: "KnowledgeModel"
    answers: dict[str, bool]

    @property
    def chances(self) -> Floats:
        return self.model.chances(self.answers)


def knowledge_of(view: View, name: str, may_be_new: bool = False) -> Knowledge:
    reader = (find_reader if may_be_new else require_reader)(view.connection, name) or name
    return Knowledge(model_for(view, reader), stored.answers_of(view.connection, reader))


def _technical_mentions(view: View, slots: Ints) -> tuple[Ints, Ints]:
    """Each technical term of each of these documents: the place of the document, and that of the term."""

    def places_by_term() -> Ints:
        numbers = technical_terms(view).numbers
        places = np.full(len(view.array("model/keys")) + 1, -1, np.int32)
        places[numbers] = np.arange(len(numbers))
        return places

    mentions, lengths = view.lists("mentions", "terms"), view.array("mentions/lengths")[slots]
    places = view.remember("technical places", places_by_term)[
        mentions.values[ranges(mentions.offsets[slots], lengths)]
    ]
    return row_of_each(offsets_of(lengths))[places >= 0], places[places >= 0]


def fitted_scores(view: View, scores: Floats, chances: Floats, limit: int) -> Floats:
    """Relevance, moved towards the pages at this reader's level. The order is the same for any `limit`."""
    slots = best_matches(scores, RERANKED)
    pages, places = _technical_mentions(view, slots)
    factors = fit_factors(pages, chances[places], view.array("mentions/lengths")[slots])
    # The rest follow by relevance alone, so that paging neither repeats a document nor skips one.
    fitted: Floats = scores * float(0.999 * factors.min(initial=1) if limit > RERANKED else 0)
    fitted[slots] = scores[slots] * factors
    return fitted


def unknown_terms(view: View, slot: int, chances: Floats) -> list[str]:
    """Those that the document leans on most come first."""
    terms, places = technical_terms(view), _technical_mentions(view, np.array([slot]))[1]
    uses = dict(
        zip(*(view.lists("mentions", name).at(slot).tolist() for name in ("terms", "counts")), strict=True)
    )
    unknown = [place for place in places[chances[places] < 0.5].tolist() if uses[terms.numbers[place]]]
    unknown.sort(key=lambda place: (-uses[terms.numbers[place]], chances[place]))
    return [terms.names[place] for place in unknown[:_MOST_UNKNOWN_TERMS]]


def team_gaps(view: View, limit: int) -> list[Gap]:
    """The terms that the most readers lack and the most documents use."""
    everyone, terms = (
        [each for each in stored.all_answers(view.connection).values() if each],
        technical_terms(view),
    )
    if not everyone:
        return []
    model = model_for(view, "")
    sampled = everyone[:: (len(everyone) - 1) // _MOST_SAMPLED_READERS + 1]
    lacking = 1 - np.mean([model.chances(answers) for answers in sampled], axis=0)
    places = terms.places([term for answers in everyone for term, known in answers.items() if not known])
    said_unknown = np.bincount(places[places >= 0], minlength=len(terms))
    worth = lacking**2 * np.log1p(terms.document_frequency) * (terms.is_askable | (said_unknown > 0))
    return [
        Gap(
            terms.names[place],
            round(float(lacking[place]), 3),
            int(said_unknown[place]),
            int(terms.document_frequency[place]),
        )
        for place in best_matches(worth, limit).tolist()
    ]
