"""The stretch of a text that best shows why it matched."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from yomifuda.core.documents import Document
from yomifuda.core.results import Snippet
from yomifuda.search.query import phrase_pattern, phrase_spans
from yomifuda.search.words import search_words, units_of
from yomifuda.text.listed import ListedTerms
from yomifuda.text.sentences import SENTENCE_END
from yomifuda.text.tokens import analyse

WIDTH, _LEAD = 120, 24
_MOST_MATCHES, _AT_ONCE = 300, 20
_BREAK = re.compile(rf"(?:{SENTENCE_END.pattern}|\n)\s*")  # a snippet may also start with a wrapped line
_SPACE = re.compile(r"\s")

Span = tuple[int, int]
_Match = tuple[int, int, int]  # a span, and its key


class Marks(NamedTuple):
    """What to highlight."""

    weights: Mapping[int, float]  # how much each key matters
    written: Mapping[int, str]  # by key: what to look for in a text that lacks the key
    listed: ListedTerms


class Snippets:
    """Of some hits' texts. A page of them is analysed at once, which takes little longer than one."""

    def __init__(self, texts: Sequence[str], marks: Marks) -> None:
        self._texts, self._marks = texts, marks
        self._pages: dict[int, list[list[_Match]]] = {}

    def at(self, place: int, passages: Sequence[Span] = ()) -> Snippet:
        """`passages` are highlighted too."""
        page, within = divmod(place, _AT_ONCE)
        if page not in self._pages:
            self._pages[page] = _matches(self._texts[page * _AT_ONCE : (page + 1) * _AT_ONCE], self._marks)
        matches = self._pages[page][within] + [(start, end, -1) for start, end in passages]
        return _snippet(self._texts[place], matches, self._marks.weights)


def _snippet(text: str, matches: list[_Match], weights: Mapping[int, float]) -> Snippet:
    def worth(first: int) -> float:
        shown = {key for start, end, key in matches if first <= start and end <= first + WIDTH - _LEAD}
        return sum(weights.get(key, 1) for key in shown)

    first = max((start for start, _, _ in matches), key=worth, default=0)
    breaks = [match.end() for match in _BREAK.finditer(text, max(first - 2 * _LEAD, 0), first)]
    start = breaks[-1] if breaks else 0 if first <= 2 * _LEAD else first - _LEAD
    end, opening = start + WIDTH, "…" if start and not breaks else ""
    shift = len(opening) - start
    spans = _merged([(low + shift, min(high, end) + shift) for low, high, _ in matches if start <= low < end])
    return Snippet(opening + _SPACE.sub(" ", text[start:end]) + ("…" if end < len(text) else ""), spans)


def _matches(texts: Sequence[str], marks: Marks) -> list[list[_Match]]:
    if not (marks.weights or marks.written):
        return [[] for _ in texts]
    tokens = analyse([Document(text) for text in texts])
    found, characters = search_words(tokens, units_of(tokens)), tokens.characters
    firsts, stops, listed_keys = marks.listed.find(tokens)
    groups = [
        (found.keys, found.starts, found.ends),
        (listed_keys, tokens.starts[firsts], tokens.ends[stops - 1]),
    ]
    firsts_of_texts = characters.offsets[::2]
    for key, phrase in marks.written.items():
        spans = phrase_spans(characters, phrase_pattern(phrase))
        owners = np.searchsorted(firsts_of_texts, spans[:, 0], "right") - 1
        spans = spans[~np.isin(owners, tokens.documents[found.tokens[found.keys == np.uint64(key)]])]
        groups.append((np.full(len(spans), key, np.uint64), spans[:, 0], spans[:, 1]))
    keys, starts, ends = map(np.concatenate, zip(*groups, strict=True))
    places = np.flatnonzero(np.isin(keys, np.array([*marks.weights, *marks.written], np.uint64)))
    places = places[np.argsort(starts[places], kind="stable")]
    by_text, matches = np.split(places, np.searchsorted(starts[places], firsts_of_texts[1:-1])), []
    for own, origin in zip(by_text, characters.original_offsets[1::2], strict=True):
        kept = own[:_MOST_MATCHES]
        lows, highs = (
            characters.origins[starts[kept]] - origin,
            characters.origin_ends[ends[kept] - 1] - origin,
        )
        matches.append(list(zip(lows.tolist(), highs.tolist(), keys[kept].tolist(), strict=True)))
    return matches


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
