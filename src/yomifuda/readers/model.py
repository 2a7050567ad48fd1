"""A collection's technical terms, and what every knowledge model does alike with answers about them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints
from yomifuda.core.errors import OptionError
from yomifuda.core.keys import Keys
from yomifuda.text.listed import ListedTerms
from yomifuda.text.vectors import unit, word_vectors


@dataclass(frozen=True)
class TechnicalTerms:
    """Arrays are by term. Listed terms come first, as the user spelled them, even if no document has them."""

    names: list[str]
    keys: Keys
    numbers: Ints  # in the collection's vocabulary, or -1
    document_frequency: Ints  # documents that mention it
    uses: Ints
    topic_documents: Floats  # terms x topics: documents that mention it, by their main topic
    familiarity: Floats  # in language at large, in Zipf units
    is_of_field: Bools  # on the user's list of the field's terms, which a glossary is not
    is_askable: Bools
    topic_labels: list[str]
    document_count: int
    listed: ListedTerms

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def meanings(self) -> Floats:
        """Word vectors, less what all these terms have in common. Zero for a term that has none."""
        vectors, found = word_vectors(self.names)
        vectors[found] = unit(vectors[found] - vectors[found].sum(axis=0) / (found.sum() + 1))
        return vectors

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    @cached_property
    def _by_key(self) -> dict[int, int]:
        return dict(zip(self.keys[::-1].tolist(), range(len(self) - 1, -1, -1), strict=True))

    def places(self, names: Sequence[str]) -> Ints:
        """Where each term is, under any of its spellings, or -1."""
        others = [name for name in dict.fromkeys(names) if name not in self._by_name]
        keys = self.listed.keys_of(others).tolist() if others else []
        found = {name: self._by_key.get(key, -1) for name, key in zip(others, keys, strict=True)}
        return np.array([found[name] if name in found else self._by_name[name] for name in names], np.int64)


KNOWLEDGE_METHODS = ("default", "topic-adaptation", "frequency")


Answers = Mapping[str, bool]
KeyedAnswers = dict[int, bool]  # by the term's key, in the keys' order


class TopicKnowledge(NamedTuple):
    """The share of a topic's terms that a reader knows, with its 90% interval."""

    topic: str
    known: float
    low: float
    high: float
    terms: int


def keys_of(terms: TechnicalTerms, names: Sequence[str]) -> Keys:
    """One key for all spellings of a term, whether or not the collection has it."""
    places = terms.places(names)
    keys = np.append(terms.keys, np.uint64(0))[places]
    lacking = np.flatnonzero(places < 0)
    if len(lacking):
        keys[lacking] = terms.listed.keys_of([names[place] for place in lacking.tolist()])
    return keys


def answered_keys(answers: KeyedAnswers) -> Keys:
    return np.array(list(answers), np.uint64)


class KnowledgeModel(ABC):
    """Each result follows from the answers that it is given alone, so readers and threads may share it."""

    def __init__(self, terms: TechnicalTerms) -> None:
        self.terms = terms

    def next_question(self, answers: Answers, among: Sequence[str] | None = None) -> str | None:
        """The term to ask about, out of `among` or else the askable terms. None when all are answered."""
        if among is None:
            names, keys, is_open = self.terms.names, self.terms.keys, self.terms.is_askable
        else:
            names = sorted(among)
            keys, is_open = keys_of(self.terms, names), np.ones(len(names), np.bool_)
        keyed = self._keyed(answers)
        places = np.flatnonzero(is_open & ~np.isin(keys, answered_keys(keyed)))
        return names[places[self._choose(keyed, keys[places])]] if len(places) else None

    def chances(self, answers: Answers) -> Floats:
        """That each of `terms` is known. An answer makes it 1 or 0."""
        keyed = self._keyed(answers)
        return self._overridden(self._predict(keyed), keyed)

    def estimate(self, answers: Answers) -> dict[str, float]:
        """The chances by name, with every answered term as it was spelled."""
        estimate = dict(zip(self.terms.names, self.chances(answers).tolist(), strict=True))
        return estimate | {name: float(known) for name, known in answers.items()}

    def to_learn(self, answers: Answers, limit: int = 10) -> list[str]:
        """Askable terms that are probably unknown, by how many documents each is expected to hinder."""
        chances = self.chances(answers)
        places = np.flatnonzero(self.terms.is_askable & (chances < 0.5))
        places = places[np.sort(np.unique(self.terms.keys[places], return_index=True)[1])]
        gains = (1 - chances[places]) * self.terms.document_frequency[places]
        best = places[np.argsort(-gains, kind="stable")][: max(limit, 0)]
        return [self.terms.names[place] for place in best.tolist()]

    def profile(self, answers: Answers) -> list[TopicKnowledge]:
        """The topics that have terms, best known first."""
        raise OptionError("lda.no_profile")

    def _keyed(self, answers: Answers) -> KeyedAnswers:
        keys = keys_of(self.terms, list(answers)).tolist()
        return dict(sorted(dict(zip(keys, map(bool, answers.values()), strict=True)).items()))

    def _overridden(self, values: Floats, answers: KeyedAnswers) -> Floats:
        """Put the reader's answers in place of the estimates, whose first axis is by term."""
        keys, known = answered_keys(answers), np.array(list(answers.values()), np.bool_)
        values[np.isin(self.terms.keys, keys[known])] = 1
        values[np.isin(self.terms.keys, keys[~known])] = 0
        return values

    @abstractmethod
    def _choose(self, answers: KeyedAnswers, candidates: Keys) -> int:
        """The place of the candidate to ask about."""

    @abstractmethod
    def _predict(self, answers: KeyedAnswers) -> Floats:
        """A new array of chances, by term."""
