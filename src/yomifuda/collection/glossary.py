"""What a team needs explained: the terms that its readers lack, and the definitions that people write."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice

import numpy as np

from yomifuda.collection.definitions import Term, definitions_of
from yomifuda.collection.readers import model_for, technical_terms
from yomifuda.core.arrays import Floats, Ints
from yomifuda.core.errors import InputError, OptionError
from yomifuda.core.memo import Memo
from yomifuda.core.names import UNSTORABLE, checked_name
from yomifuda.core.results import Gap, SourcedSentence, UndefinedTerm
from yomifuda.messages import Message
from yomifuda.search.bm25 import best_matches
from yomifuda.store import answers as stored
from yomifuda.store.snapshot import Snapshot
from yomifuda.store.values import set_fact
from yomifuda.text.compounds import term_uses

LONGEST_DEFINITION = 10_000
_MOST_SAMPLED_READERS = 50
_MOST_KEPT = 1000  # terms whose sentences are kept
_SENTENCES, _PAGES_READ, _CHARACTERS_READ = 2, 4, 20_000  # for each term of a draft


def _gaps(snapshot: Snapshot) -> tuple[list[tuple[Term, Gap]], Iterator[tuple[Term, Gap]]]:
    """The terms that most readers said they lack; and the rest, by how many lack them and pages use them.

    With no readers yet, the estimate is that for a reader of whom nothing is known.
    """
    everyone = [each for each in stored.all_answers(snapshot.connection).values() if each]
    terms, model = technical_terms(snapshot), model_for(snapshot, "")
    sampled = everyone[:: (len(everyone) - 1) // _MOST_SAMPLED_READERS + 1] if everyone else [{}]
    lacking: Floats = 1 - np.mean([model.chances(answers) for answers in sampled], axis=0)

    names = list(dict.fromkeys(term for answers in everyone for term, known in answers.items() if not known))
    key_of = dict(zip(names, terms.listed.keys_of(names).tolist(), strict=True))
    place_of = dict(zip(key_of.values(), terms.places(names).tolist(), strict=True))
    name_of = {key: name for name, key in reversed(key_of.items())}
    said = Counter(
        key for answers in everyone for key in {key_of[term] for term, known in answers.items() if not known}
    )

    def gap(key: int, place: int) -> tuple[Term, Gap]:
        if place < 0:  # the model has no estimate of it, so only the answers count
            name, share, pages = name_of[key], 0.0, len(_pages_with(snapshot, key))
        else:
            name, share, pages = (
                terms.names[place],
                float(lacking[place]),
                int(terms.document_frequency[place]),
            )
        share = max(share, said[key] / max(len(everyone), 1))
        return Term(name, key), Gap(name, round(share, 3), said[key], pages)

    def rest() -> Iterator[tuple[Term, Gap]]:
        is_lacked = np.isin(terms.keys, np.array(list(said), np.uint64))
        worth = lacking**2 * np.log1p(terms.document_frequency) * (terms.is_askable | is_lacked)
        for place in best_matches(worth, len(worth) + 1).tolist():
            if (key := int(terms.keys[place])) not in seen:
                seen.add(key)
                yield gap(key, place)

    seen = {key for key, count in said.items() if 2 * count > len(everyone)}
    agreed = [gap(key, place_of[key]) for key in seen]
    return sorted(agreed, key=lambda each: (-each[1].said_unknown, -each[1].documents, each[1].term)), rest()


def team_gaps(snapshot: Snapshot, limit: int) -> list[Gap]:
    if not stored.answer_marks(snapshot.connection, "")[0]:
        return []
    agreed, rest = _gaps(snapshot)
    return [gap for _, gap in (*agreed, *islice(rest, max(limit - len(agreed), 0)))]


def undefined_terms(snapshot: Snapshot, limit: int) -> list[UndefinedTerm]:
    def is_undefined(each: tuple[Term, Gap]) -> bool:
        return all(found.kind == "example" for found in definitions_of(snapshot, each[0]))

    agreed, rest = (filter(is_undefined, gaps) for gaps in _gaps(snapshot))
    found = [*agreed, *islice(rest, limit)]
    found.sort(key=lambda each: -(each[1].share_lacking ** 2) * np.log1p(each[1].documents))
    kept = snapshot.remember_beyond_edits("draft sentences", None, lambda: Memo(_MOST_KEPT))
    return [
        UndefinedTerm(*gap, list(kept.get(term, partial(_best_sentences, snapshot, term))))
        for term, gap in found[:limit]
    ]


def _pages_with(snapshot: Snapshot, key: int) -> Ints:
    """Those that use the term most come first."""
    number = snapshot.vocabulary.find(np.array([key], np.uint64))[0]
    if number < 0:
        slots, scores = snapshot.bm25.key_scores(key)
    else:
        mentions = snapshot.lists("mentions", "terms")
        entries = np.flatnonzero(mentions.values == number)
        entries = entries[snapshot.alive[mentions.slots_at(entries)]]
        slots, scores = (
            mentions.slots_at(entries),
            snapshot.array("mentions/counts")[entries].astype(np.float32),
        )
    return slots[np.argsort(-scores, kind="stable")]


def _best_sentences(snapshot: Snapshot, term: Term) -> list[SourcedSentence]:
    """For a person to write a definition from, each of another page."""
    from yomifuda.readers.definitions import best_example  # its patterns are slow to compile

    found: dict[str, tuple[float, SourcedSentence]] = {}
    for slot in _pages_with(snapshot, term.key)[:_PAGES_READ].tolist():
        page = snapshot.document(slot)
        text = page.document.text[:_CHARACTERS_READ]
        uses = term_uses(text, np.array([term.key], np.uint64), snapshot.listed_terms)
        if uses:
            worth, sentence = best_example(text, [(start, end) for _, start, end in uses])
            found.setdefault(sentence, (worth, SourcedSentence(sentence, page.id, page.document.title)))
    return [quote for _, quote in sorted(found.values(), key=lambda each: -each[0])[:_SENTENCES]]


def define(snapshot: Snapshot, definitions: Mapping[str, str | None]) -> int:
    """A definition replaces any earlier one of another spelling of its term."""
    if not isinstance(definitions, Mapping):
        raise OptionError("glosses.bad_definitions")
    given: dict[str, str | None] = {}
    for term, text in definitions.items():
        name = checked_name(term, Message("collection.a_term"))
        if not isinstance(text, str | None) or len(text or "") > LONGEST_DEFINITION:
            raise InputError("glosses.bad_definition", term=name, most=LONGEST_DEFINITION)
        if text is None or text.strip():
            given[name] = text and UNSTORABLE.sub("\n", text.strip())
    earlier: dict[str, str] = snapshot.fact("definitions")
    earlier_keys, keys = (snapshot.listed_terms.keys_of(list(each)).tolist() for each in (earlier, given))
    for (name, text), key in zip(given.items(), keys, strict=True):
        if text is None and key not in earlier_keys:
            raise InputError("glosses.not_written", term=name)
    replaced = set(keys)
    kept = {
        term: earlier[term] for term, key in zip(earlier, earlier_keys, strict=True) if key not in replaced
    }
    set_fact(snapshot.connection, "definitions", kept | {term: text for term, text in given.items() if text})
    return len(given)
