"""Glossaries, and readers' answers about which terms they know."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from yomifuda.core.errors import InputError
from yomifuda.sources.cells import text_of
from yomifuda.sources.columns import column_error, folded
from yomifuda.sources.encoding import PROSE_ENCODINGS
from yomifuda.sources.files import open_source, read_file
from yomifuda.sources.source import Source

Names = Sequence[str]  # the headings that one column may have

TERM_NAMES = ("term", "用語")
DEFINITION_NAMES = ("definition", "定義", "説明")
KNOWN_NAMES = ("known", "既知")
PERSON_NAMES = ("person", "回答者")

_YES = ("1", "1.0", "yes", "y", "true", "はい", "○", "〇", "◯")
_NO = ("0", "0.0", "no", "n", "false", "いいえ", "×", "✕", "x")

Glossary = Mapping[str, str] | str | os.PathLike[str]


def load_glossary(given: Glossary | None, encoding: str | None = None) -> dict[str, str]:
    """Each term's definition, from a mapping or a table. Several for one term become its lines."""
    if given is None or isinstance(given, Mapping):
        entries = dict(given or {})
        if not all(isinstance(text, str) for entry in entries.items() for text in entry):
            raise InputError("a glossary maps each term to its definition, both as strings")
        return entries
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"a glossary is a mapping or a path, not a {type(given).__name__}")
    path = Path(given)
    definitions: dict[str, dict[str, None]] = {}
    source = open_source(path, encoding, TERM_NAMES, PROSE_ENCODINGS)
    for _, (term, definition) in named_cells(source, [TERM_NAMES, DEFINITION_NAMES]):
        if term and definition:
            definitions.setdefault(term, {})[definition] = None
    if not definitions:
        raise InputError(f"{path} has no definitions under a header of term,definition")
    return {term: "\n".join(texts) for term, texts in definitions.items()}


def load_answers(path: Path, encoding: str | None = None) -> dict[str, bool]:
    """One reader's answers, from a table of term,known."""
    people = load_answers_by_person(path, encoding)
    if len(people) > 1:
        raise InputError(f"{path} has the answers of {len(people):,} people; give those of one")
    return next(iter(people.values()))


def load_answers_by_person(path: Path, encoding: str | None = None) -> dict[str, dict[str, bool]]:
    """From a table of person,term,known. With no such column, the one person's name is empty."""
    people: dict[str, dict[str, bool]] = {}
    source = open_source(path, encoding, TERM_NAMES)
    for place, (term, answer, person) in named_cells(source, [TERM_NAMES, KNOWN_NAMES], [PERSON_NAMES]):
        if not answer:
            continue
        if not term:
            raise InputError(f"{place}: an answer with no term")
        if folded(answer) not in (*_YES, *_NO):
            raise InputError(
                f'{place}: known must be 1 or 0, yes or no, はい or いいえ, ○ or ×, not "{answer}"'
            )
        known = folded(answer) in _YES
        if people.setdefault(person, {}).setdefault(term, known) != known:
            raise InputError(f'{place}: "{term}" is both known and unknown; keep one answer')
    if not people:
        raise InputError(f"{path} has no answers under a header of term,known")
    if "" in people and len(people) > 1:
        raise InputError(f"{path}: some answers name no person; fill in that column")
    return people


def named_cells(
    source: Source, required: Sequence[Names], optional: Sequence[Names] = ()
) -> Iterator[tuple[str, list[str]]]:
    """Each row's place, and its text in each of these columns."""
    for row in read_file(source):
        fields = {folded(column): value for column, value in row.fields().items()}
        for names in required:
            if fields.keys().isdisjoint(names):
                raise column_error(f'{row.place}: there is no column "{names[0]}"', row.fields())
        values = (
            next((fields[name] for name in names if name in fields), "") for names in (*required, *optional)
        )
        try:
            yield row.place, [text_of(value).strip() for value in values]
        except TypeError as error:
            raise InputError(f"{row.place}: {error}") from None
