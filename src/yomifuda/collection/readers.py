"""A collection's technical terms and its readers: their answers, and what follows from them."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Floats, Ints, locate
from yomifuda.core.errors import InputError, OptionError
from yomifuda.core.names import checked_name, find_name
from yomifuda.core.settings import require_choice
from yomifuda.messages import Message
from yomifuda.readers.bayesian import BayesianModel
from yomifuda.readers.familiarity import UNSEEN
from yomifuda.readers.model import KNOWLEDGE_METHODS, Answers, KnowledgeModel, TechnicalTerms
from yomifuda.store import answers as stored
from yomifuda.store.documents import all_documents
from yomifuda.store.snapshot import Snapshot
from yomifuda.text.listed import ListedTerms
from yomifuda.text.mentions import count_compounds, in_batches
from yomifuda.text.tokens import analyse

MOST_ANSWERS = 100_000
# With this many answers, one reader's own weigh nothing, and one model serves all until they grow by a tenth.
_CROWD, _CROWD_GROWTH = 300, 1.1
_MOST_MODELS = 32


def technical_terms(snapshot: Snapshot) -> TechnicalTerms:
    def labelled() -> TechnicalTerms:
        terms = snapshot.remember_beyond_edits("technical terms", None, lambda: _gather_terms(snapshot))
        return replace(terms, topic_labels=snapshot.topic_labels[:-1])

    return snapshot.remember_beyond_edits("labelled terms", tuple(snapshot.topic_labels), labelled)


def _gather_terms(snapshot: Snapshot) -> TechnicalTerms:
    listed, vocabulary, scores = snapshot.listed_terms, snapshot.vocabulary, snapshot.array("model/technical")
    listed_numbers = vocabulary.find(listed.keys)
    found = np.setdiff1d(np.flatnonzero((scores > 0) & snapshot.mentioned_terms), listed_numbers)
    found = found[np.argsort(-scores[found], kind="stable")]
    numbers = np.concatenate([listed_numbers, found])

    # Counted by distinct term; the last row stays empty, for those that the vocabulary lacks.
    distinct = np.unique(numbers[numbers >= 0])
    row_of_term = np.full(len(vocabulary), -1, np.int32)
    row_of_term[distinct] = np.arange(len(distinct))
    documents, uses = _counted(snapshot, row_of_term, len(distinct) + 1)
    places = locate(distinct, numbers)

    keys = np.concatenate([listed.keys, vocabulary.keys[found]])
    is_listed = np.arange(len(numbers)) < len(listed.names)
    is_fit = np.append(np.zeros(len(listed.names), np.bool_), scores[found] >= 1)
    return TechnicalTerms(
        names=[*listed.names, *(vocabulary.spellings[term] for term in found.tolist())],
        keys=keys,
        numbers=numbers,
        document_frequency=documents.sum(axis=1)[places],
        uses=uses[places],
        topic_documents=documents[places, :-1].astype(np.float32),
        familiarity=np.nan_to_num(
            np.append(snapshot.array("model/familiarity"), np.nan)[numbers], nan=UNSEEN
        ),
        is_of_field=np.isin(keys, listed.keys_of(list(snapshot.settings.terms))),
        is_askable=is_listed if snapshot.settings.only_listed_terms else is_listed | is_fit,
        topic_labels=snapshot.topic_labels[:-1],
        document_count=int(snapshot.alive.sum()),
        listed=listed,
    )


def _counted(snapshot: Snapshot, row_of_term: Ints, rows: int) -> tuple[Ints, Ints]:
    """By row: the documents of each topic, with those of none last; and the uses."""
    mentions, counts = (snapshot.lists("mentions", name) for name in ("terms", "counts"))
    documents, uses = np.zeros((rows, len(snapshot.topic_labels)), np.int64), np.zeros(rows, np.int64)
    for block in mentions.blocks():
        part = mentions.part(block).renumbered(row_of_term)
        slots = part.slots() + block.start
        kept = np.flatnonzero((part.values >= 0) & snapshot.alive.take(slots))
        found, topics = part.values.take(kept).astype(np.intp), snapshot.topics.take(slots.take(kept))
        np.add.at(documents.ravel(), found * documents.shape[1] + topics % documents.shape[1], 1)
        np.add.at(uses, found, np.maximum(counts.part(block).values.take(kept), 1, dtype=np.int64))
    return documents, uses


def knowledge_model(
    snapshot: Snapshot, method: str, others: Sequence[Answers], seed: int = 1
) -> KnowledgeModel:
    """It outlives the snapshot. Only the default learns from `others`, and only the rest use the seed."""
    require_choice("method", method, KNOWLEDGE_METHODS)
    terms = technical_terms(snapshot)
    if method == "default":
        return BayesianModel(terms, others)
    from yomifuda.readers.published import (  # brings in Numba
        Frequency,
        Nouns,
        PublishedModel,
        TopicAdaptation,
    )

    def gather_nouns() -> Nouns:
        # Without a list from the user, the terms that were found stand in for the paper's.
        listed = terms.listed.keys if len(terms.listed.keys) >= 2 else terms.keys[terms.is_askable]
        batches = in_batches(each.document for each in all_documents(snapshot.connection))
        return Nouns.gather((count_compounds(analyse(batch), terms.listed) for batch in batches), listed)

    nouns = snapshot.remember("published nouns", gather_nouns)
    if not nouns.corpus.document_count:
        raise InputError("collection.too_few_terms", method=method)
    if method == "frequency":
        return PublishedModel(terms, Frequency(nouns), seed)
    ease = snapshot.remember(("topic adaptation", seed), lambda: TopicAdaptation.fit(nouns, seed))
    return PublishedModel(terms, ease, seed)


def find_reader(connection: Connection, name: str) -> str | None:
    """The name as it is stored: Aki and aki are one reader."""
    return find_name(checked_name(name, Message("collection.a_readers_name")), stored.tokens(connection))


def require_reader(connection: Connection, name: str) -> str:
    if (found := find_reader(connection, name)) is None:
        raise InputError("collection.no_reader", name=name)
    return found


def add_reader(connection: Connection, name: str) -> None:
    if (found := find_reader(connection, name)) is not None:
        raise InputError("collection.reader_exists", name=found)
    stored.add_reader(connection, name.strip())


def record_answers(
    connection: Connection, listed: ListedTerms, reader: str, answers: Mapping[str, bool | None]
) -> None:
    """An answer replaces any earlier ones about other spellings of the same term."""
    reader = find_reader(connection, reader) or reader.strip()
    if not isinstance(answers, Mapping):
        raise OptionError("collection.bad_answers")
    names = [checked_name(term, Message("collection.a_term")) for term in answers]
    for term, known in answers.items():
        if known is not None and known not in (True, False):
            raise InputError("collection.bad_answer", term=term, given=repr(known))
    earlier = list(stored.answers_of(connection, reader))
    if len({*names, *earlier}) > MOST_ANSWERS:
        raise InputError("collection.too_many_answers", most=MOST_ANSWERS)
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
    """Each reader's latest model, or under None the crowd's. They take one place in the snapshot's cache."""

    def __init__(self) -> None:
        self._latest: dict[str | None, tuple[object, KnowledgeModel]] = {}
        self._fitting = threading.Lock()

    def get(self, reader: str | None, stage: object, fit: Callable[[], KnowledgeModel]) -> KnowledgeModel:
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


def model_for(snapshot: Snapshot, reader: str) -> KnowledgeModel:
    """The default model, sharpened by the other readers' answers."""

    def fit(left_out: str | None) -> KnowledgeModel:
        everyone = stored.all_answers(snapshot.connection)
        return knowledge_model(
            snapshot, "default", [each for name, each in everyone.items() if name != left_out]
        )

    models, marks = (
        snapshot.remember_beyond_edits("knowledge models", tuple(snapshot.topic_labels), _Models),
        stored.answer_marks(snapshot.connection, reader),
    )
    if marks[0] < _CROWD:
        return models.get(reader, marks, lambda: fit(reader))
    stage = [
        int(np.log(mark) / np.log(_CROWD_GROWTH)) for mark in stored.answer_marks(snapshot.connection, "")
    ]
    return models.get(None, stage, lambda: fit(None))


class Knowledge(NamedTuple):
    """One reader, at one moment."""

    model: KnowledgeModel
    answers: dict[str, bool]

    @property
    def chances(self) -> Floats:
        return self.model.chances(self.answers)


def knowledge_of(snapshot: Snapshot, name: str, may_be_new: bool = False) -> Knowledge:
    reader = (find_reader if may_be_new else require_reader)(snapshot.connection, name) or name
    return Knowledge(model_for(snapshot, reader), stored.answers_of(snapshot.connection, reader))
