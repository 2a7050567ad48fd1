"""Lists of words, and of words with their other spellings, from a file or from Python values."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from yomifuda.core.errors import InputError, OptionError
from yomifuda.sources.columns import folded
from yomifuda.sources.files import open_source
from yomifuda.sources.formats import TEXT, format_of
from yomifuda.sources.grid import find_header
from yomifuda.sources.lines import text_lines
from yomifuda.sources.rows import cell_text
from yomifuda.sources.source import Source
from yomifuda.sources.term_tables import TERM_NAMES, named_cells

Words = Iterable[str] | str | os.PathLike[str]
Terms = Mapping[str, Iterable[str] | None] | Words

ALIAS_SEPARATOR = "|"
_ALIAS_NAMES = ("aliases", "別名")
_HEADER = re.compile(r'"?term"?\s*[,;\t]\s*"?aliases"?')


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
        if not (found := _words([spelling], option)) and aliases:
            raise InputError(f"{option}: the spellings {aliases!r} belong to no term; fill in that column")
        for term in found:
            others = aliases.split(ALIAS_SEPARATOR) if isinstance(aliases, str) else aliases
            terms.setdefault(term, []).extend(_words(others, option))
    return terms


def is_table(path: Path) -> bool:
    """Whether a list is a table of term,aliases rather than one entry a line."""
    if format_of(path) not in (TEXT, None):
        return True
    return bool(_HEADER.fullmatch(folded(next(text_lines(Source(path, str(path))), ""))))


def _words(values: Iterable[str] | None, option: str) -> list[str]:
    words = list(() if values is None else values)
    for word in words:
        if not isinstance(word, str):
            raise OptionError(f"{option} must hold strings, not {word!r}")
    return [word.strip() for word in words if word.strip()]


def _file_entries(path: Path) -> Iterator[tuple[str, str]]:
    source = open_source(path, names=TERM_NAMES)
    return _table_entries(source) if is_table(path) else ((line, "") for line in text_lines(source))


def _table_entries(source: Source) -> Iterator[tuple[str, str]]:
    """Under a header, the columns go by name. With none, they are the term and its aliases."""
    read_grid = (format_of(source.path) or TEXT).grid
    records = list(read_grid(source)) if read_grid else []
    header = records[find_header(records, source)][1] if records else []
    if read_grid is None or (source.is_named_in(header) and any(folded(c) in _ALIAS_NAMES for c in header)):
        for _, (term, aliases) in named_cells(source, [TERM_NAMES], [_ALIAS_NAMES]):
            yield term, ALIAS_SEPARATOR.join(aliases.splitlines())
        return
    if source.is_named_in(header):
        del records[: find_header(records, source) + 1]
    for number, values in records:
        cells = list(map(cell_text, values))
        if any(cells[2:]):
            raise InputError(
                f"{source.place(number)}: expected term,aliases with {ALIAS_SEPARATOR} between the aliases"
            )
        if cells:
            yield cells[0], "".join(cells[1:])
