"""Text made ready to show. This needs neither rich nor Jinja, so every command can afford it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from yomifuda.core.results import Gloss, first_uses
from yomifuda.messages import Message, translated

# Control characters, line separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")


def printable(text: object, language: str) -> str:
    """One line that is safe on a terminal, and in this language if it is a message."""
    return _UNPRINTABLE.sub(" ", translated(text, language))


def clauses(parts: Iterable[str]) -> str:
    """A list of one or more items that may hold commas themselves."""
    return reduce(lambda first, second: Message("report.clauses", first=first, second=second), parts)


def split_at_glosses(text: str, glosses: Sequence[Gloss]) -> Iterator[tuple[str, int]]:
    """The text in pieces. A use of a term comes with the term's number, from 1; the rest with 0."""
    numbers = {gloss.term: number for number, gloss in enumerate(first_uses(glosses), 1)}
    reached = 0
    for gloss in glosses:
        yield text[reached : gloss.start], 0
        yield text[gloss.start : gloss.end], numbers[gloss.term]
        reached = gloss.end
    yield text[reached:], 0
