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
_MOST_MATCHES = 300
_BREAK = re.compile(rf"(?:{SENTENCE_END.pattern}|\n)\s*")  # a snippet may also start with a wrapped line
_SPACE = re.compile(r"\s")

Span = tuple[int, int]


class Marks(NamedTuple):
    """What to highlight."""

    weights: Mapping[int, float]  # how much each key matters
    written: Mapping[int, str]  # by key: what to look for in a text that lacks the key
    listed: ListedTerms


def snippet_of(text: str, marks: Marks, passages: Sequence[Span] = ()) -> Snippet:
    """`passages` are highlighted too."""
    matches = _matches(text, marks) if marks.weights or marks.written else []
    matches += [(start, end, -1) for start, end in passages]

    def worth(first: int) -> float:
        shown = {key for start, end, key in matches if first <= start and end <= first + WIDTH - _LEAD}
        return sum(marks.weights.get(key, 1) for key in shown)

    first = max((start for start, _, _ in matches), key=worth, default=0)
    breaks = [match.end() for match in _BREAK.finditer(text, max(first - 2 * _LEAD, 0), first)]
    start = breaks[-1] if breaks else 0 if first <= 2 * _LEAD else first - _LEAD
    end, opening = start + WIDTH, "…" if start and not breaks else ""
    shift = len(opening) - start
    spans = _merged([(low + shift, min(high, end) + shift) for low, high, _ in matches if start <= low < end])
    return Snippet(opening + _SPACE.sub(" ", text[start:end]) + ("…" if end < len(text) else ""), spans)


def _matches(text: str, marks: Marks) -> list[tuple[int, int, int]]:
    tokens = analyse([Document(text)])
    found, characters = search_words(tokens, units_of(tokens)), tokens.characters
    firsts, stops, listed_keys = marks.listed.find(tokens)
    groups = [
        (found.keys, found.starts, found.ends),
        (listed_keys, tokens.starts[firsts], tokens.ends[stops - 1]),
    ]
    for key, phrase in marks.written.items():
        if np.uint64(key) not in found.keys:
            spans = phrase_spans(characters, phrase_pattern(phrase))
            groups.append((np.full(len(spans), key, np.uint64), spans[:, 0], spans[:, 1]))
    keys, starts, ends = map(np.concatenate, zip(*groups, strict=True))
    places = np.flatnonzero(np.isin(keys, np.array([*marks.weights, *marks.written], np.uint64)))
    places = places[np.argsort(starts[places])][:_MOST_MATCHES]
    origin = characters.original_offsets[1]
    starts, ends = characters.origins[starts[places]], characters.origin_ends[ends[places] - 1]
    return list(zip((starts - origin).tolist(), (ends - origin).tolist(), keys[places].tolist(), strict=True))


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
