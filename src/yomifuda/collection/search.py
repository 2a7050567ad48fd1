"""Search one state of a store: what a query matches, in what order, and the hits to show."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, get_args

import numpy as np

from yomifuda.collection.query import counted_clauses, matching, require_limit
from yomifuda.core.arrays import Bools, Floats, Ints
from yomifuda.core.documents import Document
from yomifuda.core.errors import OptionError
from yomifuda.core.lazy import lazily
from yomifuda.core.memo import Memo
from yomifuda.core.results import Filter, Hit, Match
from yomifuda.core.settings import require_choice
from yomifuda.search.bm25 import Bm25, best_matches
from yomifuda.search.query import (
    QueryWord,
    Syntax,
    have_phrase,
    have_word,
    parse,
    phrase_keys,
    phrase_pattern,
    wording_of,
)
from yomifuda.search.snippets import Marks, Snippets
from yomifuda.search.words import STEM_WEIGHT, TITLE_WEIGHT, search_words, units_of
from yomifuda.store.documents import StoredDocument, positions_containing, texts_at
from yomifuda.store.snapshot import Snapshot
from yomifuda.text.tokens import analyse

if TYPE_CHECKING:
    from yomifuda.collection import page_fit, readers
else:
    page_fit, readers = lazily(__package__, "page_fit readers")

LONGEST_QUERY = 10_000
_MATCHES = get_args(Match)
_LEAST_SCORE = 1e-4
_FEWEST_SCANNED, _TEXTS_AT_ONCE = 50, 1000
_MOST_CONFIRMED, _READ_FOR_A_MATCH = 128, 100
_LIKENESS_KEYS, _TRIED_KEYS = 30, 300


class Found(NamedTuple):
    scores: Floats  # by slot; 0 where it does not match
    marks: Marks
    query: str = ""  # less what it rules out


def run_query(snapshot: Snapshot, text: str, match: Match = "any", most: int | None = None) -> Found:
    """An empty query matches every document. With `most`, matches beyond the best so many may be left out."""
    if not isinstance(text, str):
        raise OptionError("collection.query_not_text", kind=type(text).__name__)
    if len(text) > LONGEST_QUERY:
        raise OptionError("collection.long_query", most=LONGEST_QUERY, length=len(text))
    require_choice("match", match, _MATCHES)
    text, listed = text.strip(), snapshot.listed_terms
    if not text:
        return Found(snapshot.alive.astype(np.float32), Marks({}, {}, listed))

    syntax = parse(text)
    found = _matches(
        snapshot, syntax, match, None if syntax.unwanted_words or syntax.unwanted_phrases else most
    )
    for unwanted in syntax.unwanted_words:
        words, left = wording_of(unwanted, listed).words, found.scores > 0
        with_it = (
            _with_word(snapshot, words[0]) if len(words) == 1 else _with_phrase(snapshot, unwanted, left)
        )
        found.scores[with_it] = 0
    for unwanted in syntax.unwanted_phrases:
        found.scores[_with_phrase(snapshot, unwanted, found.scores > 0)] = 0
    return found._replace(query=" ".join([syntax.text, *syntax.phrases]))


def _matches(snapshot: Snapshot, syntax: Syntax, match: Match, most: int | None) -> Found:
    """Phrases must be there. Beside them, other words only rank, unless all are asked for."""
    bm25, listed, phrases = snapshot.bm25, snapshot.listed_terms, syntax.phrases
    wording = wording_of(syntax.text, listed)
    weights, written = wording.weights, {word.keys[0]: word.text for word in wording.words}
    kept = np.zeros_like(snapshot.alive)
    if match == "all":
        kept = _with_all(snapshot, wording.words)
        phrases = phrases + wording.others
    elif phrases:
        kept = snapshot.alive
    elif wording.is_keywords:
        for word in wording.words:
            kept |= _with_word(snapshot, word)

    if match == "any" and not phrases and not kept.any():
        if not wording.is_keywords or wording.is_sentence:
            scores = _by_any_word(bm25, weights)
            if scores.any():
                return Found(scores, Marks(weights, written, listed))
        # Symbols, function words and fragments of unknown words are not indexed.
        if not (wording.is_one_known_word or bm25.having(weights).any()):
            kept = _scanned(snapshot, syntax.text, snapshot.alive, most)
        return Found(kept.astype(np.float32), Marks({}, {0: syntax.text}, listed))

    marked = {key: 1.0 for word in wording.words for key in (*word.keys, *word.pairs)}
    for number, phrase in enumerate(phrases):
        written[number], weights = phrase, wording_of(phrase, listed).weights | weights
    scores = np.maximum(bm25.scores(weights), np.float32(_LEAST_SCORE if weights else 1)) * kept
    if phrases:
        scores *= _with_phrases(snapshot, phrases, scores, most)
    return Found(scores, Marks(marked, written, listed))


def _with_phrases(snapshot: Snapshot, phrases: Sequence[str], scores: Floats, most: int | None) -> Bools:
    """Of the documents with a score. With `most`, the best are read first, in case they have enough."""
    kept: Bools = scores > 0
    if most and most > 0 and all(map(phrase_keys, phrases)):
        best = np.zeros_like(kept)
        best[best_matches(scores, most * _READ_FOR_A_MATCH)] = True
        if np.count_nonzero(best := _with_phrases(snapshot, phrases, scores * best, None)) >= most:
            return best
    for phrase in phrases:
        kept = _with_phrase(snapshot, phrase, kept)
    return kept


def _by_any_word(bm25: Bm25, weights: Mapping[int, float]) -> Floats:
    """For plain language. A document that has only parts of the words is no match."""
    scores = bm25.scores({key: weight for key, weight in weights.items() if weight >= STEM_WEIGHT})
    kept = scores > 0
    bm25.scores({key: weight for key, weight in weights.items() if weight < STEM_WEIGHT}, start=scores)
    scores *= kept
    return scores


def _with_all(snapshot: Snapshot, words: Iterable[QueryWord]) -> Bools:
    kept = snapshot.alive.copy()
    for word in words:
        kept &= _with_word(snapshot, word)
    return kept


def _with_word(snapshot: Snapshot, word: QueryWord) -> Bools:
    """The index holds words and pairs, so anything longer is confirmed in the texts."""
    kept = snapshot.bm25.having(word.keys)
    if word.pairs:
        doubtful = ~kept
        for pair in word.pairs:
            doubtful &= snapshot.bm25.having([pair])
        kept |= _once(
            snapshot, word, doubtful, lambda: _read(snapshot, doubtful, partial(have_word, word=word))
        )
    return kept


def _with_phrase(snapshot: Snapshot, phrase: str, among: Bools) -> Bools:
    keys = phrase_keys(phrase)
    if not keys:
        return _scanned(snapshot, phrase, among)
    for key in keys:
        among = among & snapshot.bm25.having([key])
    test = partial(have_phrase, pattern=phrase_pattern(phrase))
    return _once(snapshot, phrase, among, lambda: _read(snapshot, among, test))


def _once(snapshot: Snapshot, question: Hashable, among: Bools, read: Callable[[], Bools]) -> Bools:
    """Reading texts is slow, and each page, count and filter of one search would ask it again."""
    answers = snapshot.remember_latest("confirmed", None, lambda: Memo(_MOST_CONFIRMED))
    found = answers.get((question, np.packbits(among).tobytes()), lambda: np.packbits(read()))
    return np.unpackbits(found, count=len(among)).view(np.bool_)


def _scanned(snapshot: Snapshot, phrase: str, among: Bools, most: int | None = None) -> Bools:
    """Those with a phrase that the index knows nothing of; with `most`, at least the first so many."""
    return _once(snapshot, (phrase, most), among, lambda: _scan(snapshot, phrase, among, most))


def _scan(snapshot: Snapshot, phrase: str, among: Bools, most: int | None) -> Bools:
    kept, test, start = np.zeros_like(among), partial(have_phrase, pattern=phrase_pattern(phrase)), 0
    step = min(max(most or _TEXTS_AT_ONCE, _FEWEST_SCANNED), _TEXTS_AT_ONCE)
    while positions := positions_containing(snapshot.connection, phrase, start, step):
        likely = np.zeros_like(among)
        likely[snapshot.slots[positions]] = True
        kept |= _read(snapshot, likely & among, test)
        if len(positions) < step or (most and np.count_nonzero(kept) >= most):
            break
        start = positions[-1] + 1
    return kept


def _read(snapshot: Snapshot, among: Bools, test: Callable[[list[Document]], Bools]) -> Bools:
    """Those whose texts pass the test."""
    kept, positions = np.zeros_like(among), np.sort(snapshot.positions[among])
    for first in range(0, len(positions), _TEXTS_AT_ONCE):
        some = positions[first : first + _TEXTS_AT_ONCE]
        kept[snapshot.slots[some]] = test(texts_at(snapshot.connection, some.tolist()))
    return kept


def selected(snapshot: Snapshot, text: str, match: Match, only: Filter) -> Bools:
    """By slot. Counts and downloads all come from this, so they agree with the hits."""
    kept: Bools = matching(snapshot, only) & (run_query(snapshot, text, match).scores > 0)
    return kept


def ranked(snapshot: Snapshot, text: str, match: Match, reader: str | None, only: Filter) -> Ints:
    """Every matching slot, in the order of the hits."""
    found, most = run_query(snapshot, text, match), len(snapshot.alive)
    scores = found.scores * matching(snapshot, only)
    if reader is not None:
        scores = page_fit.fitted_scores(
            snapshot, found.query, scores, readers.knowledge_of(snapshot, reader).chances, most
        )
    return best_matches(scores, most)


def likeness_query(snapshot: Snapshot, stored: StoredDocument) -> Found:
    """The words that most set this document apart, of those that another document has."""
    tokens, bm25, worth = analyse([stored.document]), snapshot.bm25, {}
    words = search_words(tokens, units_of(tokens))
    uses = np.repeat(words.keys, np.where(tokens.fields[words.tokens], 1, TITLE_WEIGHT))
    for key, count in Counter(uses.tolist()).most_common(_TRIED_KEYS):
        if (frequency := len(bm25.key_scores(key)[0])) > 1:
            worth[key] = 1 + np.log(count), bm25.rarity(frequency)
    best = sorted(worth, key=lambda key: -worth[key][0] * worth[key][1])[:_LIKENESS_KEYS]
    weights = {key: float(worth[key][0]) for key in best}
    scores = bm25.scores(weights)
    scores[snapshot.slots[stored.position]] = 0
    return Found(scores, Marks(weights, {}, snapshot.listed_terms))


def hits(
    snapshot: Snapshot, found: Found, limit: int, reader: str | None, only: Filter, skip: int = 0
) -> list[Hit]:
    require_limit(limit)
    scores = found.scores * matching(snapshot, only) if only else found.scores
    chances = None if reader is None else readers.knowledge_of(snapshot, reader).chances
    if chances is not None:
        scores = page_fit.fitted_scores(snapshot, found.query, scores, chances, skip + limit)

    slots = best_matches(scores, skip + limit)[skip:].tolist()
    found_documents = [snapshot.document(slot) for slot in slots]
    snippets = Snippets([stored.document.text for stored in found_documents], found.marks)

    def hit(place: int) -> Hit:
        slot, (_, id_, (_, title, _), _) = slots[place], found_documents[place]
        score, topic = round(float(scores[slot]), 4), snapshot.topic_labels[snapshot.topics[slot]]
        unknown = [] if chances is None else page_fit.unknown_terms(snapshot, slot, chances)
        make_snippet = partial(snippets.at, place, counted_clauses(snapshot, slot, only).in_text)
        return Hit(id_, title, score, snapshot.tags_at(slot), topic, make_snippet, unknown)

    return [hit(place) for place in range(len(slots))]
