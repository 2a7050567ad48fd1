"""Lists of words, and of words with their other spellings, from a file or from Python values."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from yomifuda.core.errors import InputError, OptionError
from yomifuda.sources.csv_format import CSV, records
from yomifuda.sources.formats import format_of
from yomifuda.sources.lines import text_lines

Words = Iterable[str] | str | os.PathLike[str]
Terms = Mapping[str, Iterable[str] | None] | Words

ALIAS_SEPARATOR = "|"
_HEADER = ["term", "aliases"]


def load_words(given: Words | None, option: str) -> list[str]:
    if isinstance(given, str | os.PathLike):
        return list(load_terms(given))
    return _words(given, option)


def load_terms(given: Terms | None, option: str = "terms") -> dict[str, list[str]]:
    """Each term with its other spellings."""
    entries: Iterable[tuple[str, Iterable[str] | None]]
    if isinstance(given, str | os.PathLike):
        entries = _file_entries(Path(given))
    elif isinstance(given, Mapping):
        entries = given.items()
    else:
        entries = ((term, None) for term in _words(given, option))
    terms: dict[str, list[str]] = {}
    for spelling, aliases in entries:
        for term in _words([spelling], option):
            others = aliases.split(ALIAS_SEPARATOR) if isinstance(aliases, str) else aliases
            terms.setdefault(term, []).extend(_words(others, option))
    return terms


def is_table(path: Path) -> bool:
    """Whether a list is a table of term,aliases rather than one entry a line."""
    if format_of(path) not in (CSV, None):
        raise InputError(f"cannot read {path}: a word list has one word a line, or is a CSV file")
    return format_of(path) is CSV or _folded(next(text_lines(path), "").split(",")) == _HEADER


def _words(values: Iterable[str] | None, option: str) -> list[str]:
    words = list(() if values is None else values)
    for word in words:
        if not isinstance(word, str):
            raise OptionError(f"{option} must hold strings, not {word!r}")
    return [word.strip() for word in words if word.strip()]


def _file_entries(path: Path) -> Iterator[tuple[str, str]]:
    return _table_entries(path) if is_table(path) else ((line, "") for line in text_lines(path))


def _table_entries(path: Path) -> Iterator[tuple[str, str]]:
    for position, (place, cells) in enumerate(record for record in records(path) if record[1]):
        if any(cells[2:]):
            raise InputError(f"{place}: expected term,aliases with {ALIAS_SEPARATOR} between the aliases")
        if position or _folded(cells[:1]) != _HEADER[:1]:
            yield cells[0], "".join(cells[1:])


def _folded(cells: list[str]) -> list[str]:
    return [cell.strip().casefold() for cell in cells]
