"""The terms in any text that a reader may lack, each with what the glossary or the collection says of it."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from yomifuda.collection.definitions import NO_DEFINITION, Definition, Term, definitions_of, glossary_of
from yomifuda.collection.readers import Knowledge, technical_terms
from yomifuda.core.arrays import Floats, offsets_of
from yomifuda.core.documents import Document
from yomifuda.core.errors import InputError, OptionError
from yomifuda.core.results import Gloss
from yomifuda.readers.model import keys_of
from yomifuda.store.snapshot import Snapshot
from yomifuda.text.commonness import RAREST, commonness
from yomifuda.text.compounds import find_compounds, uses_in
from yomifuda.text.listed import ListedTerms
from yomifuda.text.tokens import Tokens, analyse
from yomifuda.text.words import Kind, kind_table

LONGEST_TEXT = 1_000_000
_NO_ESTIMATE = 0.5  # the chance given for a term that the model lacks
_MAY_BE_JARGON = kind_table(Kind.NOUN, Kind.VERBAL, Kind.NAME, Kind.LOWER_CASE, Kind.CAPITALISED)


class _Use(NamedTuple):
    term: Term
    start: int
    end: int
    chance: float
    documents: int  # that use the term


def glosses(snapshot: Snapshot, text: str, knowledge: Knowledge, slot: int = -1) -> list[Gloss]:
    """For every use of a term that may be unknown. Nothing is quoted from `text`, or the page in `slot`."""
    if not isinstance(text, str):
        raise OptionError("collection.explain_not_text", kind=type(text).__name__)
    if len(text) > LONGEST_TEXT:
        raise InputError("collection.long_explain", most=LONGEST_TEXT, length=len(text))
    uses, unspaced = _unknown_uses(snapshot, text, knowledge), "".join(text.split())

    def define(term: Term) -> Definition:
        for found in definitions_of(snapshot, term, slot):
            if found.kind == "glossary" or "".join(found.definition.split()) not in unspaced:
                return found
        return NO_DEFINITION

    counts = Counter(use.term for use in uses)
    needs = {
        term: (1 - chance) * math.log1p(counts[term]) * math.log(2 + documents)
        for term, _, _, chance, documents in uses
    }
    defined = {term: define(term) for term in counts}
    ordered = sorted(counts, key=lambda term: (defined[term].kind == "none", -needs[term]))
    ranks = {term: rank for rank, term in enumerate(ordered, 1)}
    return [
        Gloss(
            term.name,
            start,
            end,
            *defined[term][:3],
            round(chance, 4),
            defined[term].source_title,
            ranks[term],
        )
        for term, start, end, chance, _ in uses
    ]


def _unknown_uses(snapshot: Snapshot, text: str, knowledge: Knowledge) -> list[_Use]:
    """In order. Of two that overlap, the one that the collection has stays, and then the longer."""
    names, chances, tokens = list(knowledge.answers), knowledge.chances, analyse([Document(text)])
    keys = keys_of(technical_terms(snapshot), names).tolist()
    answered = {Term(name, key): knowledge.answers[name] for name, key in zip(names, keys, strict=True)}
    known = {term.key for term, is_known in answered.items() if is_known}
    technical = list(_technical_uses(snapshot, tokens, chances))
    own = [use for use in technical if use.chance < 0.5]
    own += [use for use in _named_uses(snapshot, tokens, answered, chances) if use.chance <= _NO_ESTIMATE]
    taken, kept = bytearray(len(text)), []
    for uses in (own, _foreign_uses(snapshot, text, tokens, technical)):
        for use in sorted(uses, key=lambda use: use.start - use.end):
            if not any(taken[use.start : use.end]):
                taken[use.start : use.end] = b"\1" * (use.end - use.start)
                kept.append(use)
    return sorted((use for use in kept if use.term.key not in known), key=lambda use: use.start)


def _technical_uses(snapshot: Snapshot, tokens: Tokens, chances: Floats) -> Iterator[_Use]:
    terms = technical_terms(snapshot)
    keys, places = snapshot.remember(
        "sorted technical terms", lambda: np.unique(terms.keys, return_index=True)
    )
    for found, start, end in uses_in(tokens, keys, terms.listed):
        place = places[found]
        term = Term(terms.names[place], int(keys[found]))
        yield _Use(term, start, end, float(chances[place]), int(terms.document_frequency[place]))


def _named_uses(
    snapshot: Snapshot, tokens: Tokens, answered: Mapping[Term, bool], chances: Floats
) -> Iterator[_Use]:
    """Of terms that are not technical, but that the glossary has or the reader said they lack."""
    terms = technical_terms(snapshot)

    def glossary_terms() -> dict[Term, int]:
        """Each with the place of its entry among the technical terms, or -1."""
        glossary = glossary_of(snapshot)
        names = list(glossary.keys)
        names = [name for name, place in zip(names, terms.places(names), strict=True) if place < 0]
        places = terms.places([glossary.entry_of[name] for name in names]).tolist()
        return {Term(name, glossary.keys[name]): place for name, place in zip(names, places, strict=True)}

    places = snapshot.remember("glossary's other terms", glossary_terms)
    named = {term.key: (term, _NO_ESTIMATE if at < 0 else float(chances[at])) for term, at in places.items()}
    lacked = [term for term, is_known in answered.items() if not is_known]
    is_technical = np.isin(np.array([term.key for term in lacked], np.uint64), terms.keys)
    named |= {term.key: (term, 0.0) for term, skip in zip(lacked, is_technical, strict=True) if not skip}
    if named:
        listed = _kept_whole(tuple(term.name for term, _ in named.values()))
        keys = np.array(sorted(named), np.uint64)
        for found, start, end in uses_in(tokens, keys, listed):
            term, chance = named[int(keys[found])]
            yield _Use(term, start, end, chance, 0)


@lru_cache(16)
def _kept_whole(names: tuple[str, ...]) -> ListedTerms:
    """Only a listed term may have a particle or a sign inside."""
    return ListedTerms(dict.fromkeys(names, ()))


def _foreign_uses(snapshot: Snapshot, text: str, tokens: Tokens, technical: list[_Use]) -> Iterator[_Use]:
    """Of terms with a word that is rare in the language, and that the model has never seen."""
    is_new = _MAY_BE_JARGON[tokens.kinds] & (tokens.ends - tokens.starts > 1) & ~tokens.is_markup
    is_new &= snapshot.vocabulary.find(tokens.keys) < 0
    new, is_technical = np.flatnonzero(is_new), bytearray(len(text))
    for use in technical:
        is_technical[use.start : use.end] = b"\1" * (use.end - use.start)
    for token, start, end in zip(new.tolist(), *tokens.original_offsets(new, new + 1), strict=True):
        word = unicodedata.normalize("NFKC", text[start:end])
        is_new[token] = not all(is_technical[start:end]) and _is_rare(word)
    found, counts = find_compounds(tokens, snapshot.listed_terms), offsets_of(is_new)
    kept = (counts[found.ends] > counts[found.firsts]) & (snapshot.vocabulary.find(found.keys) < 0)
    # The word alone is for when the rest of its compound is a term of the collection.
    words = np.flatnonzero(is_new)
    keys = np.append(found.keys[kept], tokens.keys[words])
    starts, ends = tokens.original_offsets(
        np.append(found.firsts[kept], words), np.append(found.ends[kept], words + 1)
    )
    terms: dict[int, Term] = {}
    for key, start, end in zip(keys.tolist(), starts.tolist(), ends.tolist(), strict=True):
        yield _Use(terms.setdefault(key, Term(text[start:end], key)), start, end, _NO_ESTIMATE, 0)


def _is_rare(word: str) -> bool:
    return any(commonness(part) == RAREST for part in re.findall(r"[^\W\d_]{2,}", word))
