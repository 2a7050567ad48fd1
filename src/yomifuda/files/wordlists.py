"""What goes with the documents: lists of words, terms and merges, glossaries, and readers' answers."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median

from yomifuda.core.errors import InputError, OptionError
from yomifuda.core.findings import MOST_THEMES, OTHER
from yomifuda.core.names import checked_name, find_name, folded
from yomifuda.files import csv_format
from yomifuda.files.columns import column_error
from yomifuda.files.formats import TEXT, format_of
from yomifuda.files.header import find_header
from yomifuda.files.rows import Row, cell_text, text_of
from yomifuda.files.source import PROSE_ENCODINGS, Source, text_lines
from yomifuda.files.tables import open_source, read_file
from yomifuda.messages import Message

Names = Sequence[str]  # the headings that one column may have

TERM_NAMES = ("term", "用語")
DEFINITION_NAMES = ("definition", "定義", "説明")
_GLOSSARY_HEADINGS = {
    *TERM_NAMES,
    *DEFINITION_NAMES,
    "meaning",
    "description",
    "text",
    "意味",
    "解説",
    "内容",
}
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
            raise InputError("files.glossary_not_strings")
        return entries
    if not isinstance(given, str | os.PathLike):
        raise InputError("files.glossary_kind", kind=type(given).__name__)
    path = Path(given)
    definitions: dict[str, dict[str, None]] = {}
    source = open_source(path, encoding, TERM_NAMES, PROSE_ENCODINGS)
    rows = list(_glossary_rows(source))
    for term, definition in rows:
        term = csv_format.without_guard(term)
        if term and definition:
            definitions.setdefault(term, {})[definition] = None
    if not definitions:
        has_terms = any(term for term, _ in rows)
        raise InputError("files.blank_definitions" if has_terms else "files.no_definitions", name=path)
    return {term: "\n".join(texts) for term, texts in definitions.items()}


def _glossary_rows(source: Source) -> Iterable[Sequence[str]]:
    """A table of two columns needs no particular header, nor any. A wider one goes by its headings."""
    read_grid = (format_of(source.path) or TEXT).grid
    if read_grid:
        rows = [[cell_text(cell).strip() for cell in cells] for _, cells in read_grid(source)]
    else:
        records = [row.fields() for row in read_file(source)]
        header = list(dict.fromkeys(name for record in records for name in record))
        rows = [header, *([cell_text(record.get(name)).strip() for name in header] for record in records)]
    used = sorted({place for row in rows for place, cell in enumerate(row) if cell})
    pairs = [[row[place] for place in used] for row in rows if len(used) == 2 and sum(map(bool, row)) == 2]
    headings = set(map(folded, pairs[0] if pairs else ()))
    # Answers and counts come in two columns too, and must not replace anyone's definitions.
    is_text = 2 * sum(any(map(str.isalpha, text)) for _, text in pairs) > len(pairs)
    if (
        not is_text
        or headings & {*KNOWN_NAMES}
        or (headings & {*TERM_NAMES} and headings & {*DEFINITION_NAMES})
    ):
        return (cells for _, cells in _named_cells(source, [TERM_NAMES, DEFINITION_NAMES]))
    # Any header is two short labels, where an entry has a definition.
    usual = median(len(definition) for _, definition in pairs)
    if not read_grid or headings & _GLOSSARY_HEADINGS or 4 * len(pairs[0][1]) < min(usual, 48):
        del pairs[0]
    return pairs


def load_answers(path: Path, encoding: str | None = None) -> dict[str, bool]:
    """One reader's answers, from a table of term,known."""
    people = load_answers_by_person(path, encoding)
    if len(people) > 1:
        raise InputError("files.several_people", name=path, count=len(people))
    return next(iter(people.values()))


def load_answers_by_person(path: Path, encoding: str | None = None) -> dict[str, dict[str, bool]]:
    """From a table of person,term,known. With no such column, the one person's name is empty."""
    people: dict[str, dict[str, bool]] = {}
    source = open_source(path, encoding, TERM_NAMES)
    for row, (term, answer, person) in _named_cells(source, [TERM_NAMES, KNOWN_NAMES], [PERSON_NAMES]):
        if not answer:
            continue
        if not term:
            raise InputError("files.answer_without_term", place=row.place)
        if folded(answer) not in (*_YES, *_NO):
            raise InputError("files.bad_answer", place=row.place, answer=answer)
        known = folded(answer) in _YES
        if people.setdefault(person, {}).setdefault(term, known) != known:
            raise InputError("files.both_answers", place=row.place, term=term)
    if not people:
        raise InputError("files.no_answers", name=path)
    if "" in people and len(people) > 1:
        raise InputError("files.answers_without_person", name=path)
    return people


def _named_cells(
    source: Source, required: Sequence[Names], optional: Sequence[Names] = ()
) -> Iterator[tuple[Row, list[str]]]:
    """Each row, and its text in each of these columns."""
    for row in read_file(source):
        fields = {folded(column): value for column, value in row.fields().items()}
        for names in required:
            if fields.keys().isdisjoint(names):
                problem = Message("files.row_lacks_column", place=row.place, column=names[0])
                raise column_error(problem, row.fields())
        values = (
            next((fields[name] for name in names if name in fields), "") for names in (*required, *optional)
        )
        try:
            yield row, [text_of(value).strip() for value in values]
        except TypeError as error:
            raise InputError("files.not_text", place=row.place, kind=str(error)) from None


Words = Iterable[str] | str | os.PathLike[str]
Terms = Mapping[str, Iterable[str] | None] | Words

ALIAS_SEPARATOR = "|"
_ALIAS_NAMES = ("aliases", "別名")
_TERM_COLUMNS, _THEME_COLUMNS = (TERM_NAMES, _ALIAS_NAMES), (("theme", "テーマ"), ("words", "語", "単語"))
_HEADER = re.compile(r'"?(term|theme)"?\s*[,;\t]\s*"?(aliases|words)"?')


def load_words(given: Words | None, option: str) -> list[str]:
    if isinstance(given, str | os.PathLike):
        return list(load_terms(given))
    return _words(given, option)


def load_terms(
    given: Terms | None, option: str = "terms", columns: Sequence[Names] = _TERM_COLUMNS
) -> dict[str, list[str]]:
    """Each term with its other spellings."""
    entries: Iterable[tuple[str, Iterable[str] | None]]
    if isinstance(given, str | os.PathLike):
        entries = _file_entries(Path(given), columns)
    elif isinstance(given, Mapping):
        entries = given.items()
    else:
        entries = ((term, None) for term in _words(given, option))
    terms: dict[str, list[str]] = {}
    for spelling, aliases in entries:
        if not (found := _words([spelling], option)) and aliases:
            raise InputError("files.aliases_without_term", option=option, aliases=aliases)
        for term in found:
            others = aliases.split(ALIAS_SEPARATOR) if isinstance(aliases, str) else aliases
            terms.setdefault(term, []).extend(_words(others, option))
    return terms


def load_codebook(given: Terms) -> dict[str, list[str]]:
    """Each theme's words, if it has any. A table that `themes` wrote is a codebook too."""
    codebook: dict[str, list[str]] = {}
    for name, words in load_terms(given, "codebook", _THEME_COLUMNS).items():
        if name != OTHER:
            name = find_name(name, codebook) or checked_name(name, Message("themes.a_name"))
            parts = (part for word in words for part in word.split("｜"))
            codebook[name] = list(dict.fromkeys(codebook.get(name, []) + _words(parts, "codebook")))
    if not 0 < len(codebook) <= MOST_THEMES:
        raise InputError("themes.codebook_size", most=MOST_THEMES, count=len(codebook))
    return codebook


def _is_table(path: Path) -> bool:
    """Whether a list is a table of term,aliases rather than one entry a line."""
    if format_of(path) not in (TEXT, None):
        return True
    return bool(_HEADER.fullmatch(folded(next(text_lines(Source(path, str(path))), ""))))


def _words(values: Iterable[str] | None, option: str) -> list[str]:
    words = list(() if values is None else values)
    for word in words:
        if not isinstance(word, str):
            raise OptionError("files.word_not_string", option=option, given=repr(word))
    return [word.strip() for word in words if word.strip()]


def _file_entries(path: Path, columns: Sequence[Names]) -> Iterator[tuple[str, str]]:
    source = open_source(path, names=columns[0])
    return (
        _table_entries(source, *columns) if _is_table(path) else ((line, "") for line in text_lines(source))
    )


def _table_entries(source: Source, first: Names, second: Names) -> Iterator[tuple[str, str]]:
    """Under a header, the columns go by name. With none, they are the term and its aliases."""
    read_grid = (format_of(source.path) or TEXT).grid
    grid = list(read_grid(source)) if read_grid else []
    header = grid[find_header(grid, source)][1] if grid else []
    is_headed = source.is_named_in(header) or len(header) == 1  # a lone second heading is a lost column
    if read_grid is None or (is_headed and any(folded(cell) in second for cell in header)):
        for _, (term, aliases) in _named_cells(source, [first], [second]):
            yield term, ALIAS_SEPARATOR.join(aliases.splitlines())
        return
    if source.is_named_in(header):
        del grid[: find_header(grid, source) + 1]
    for number, values in grid:
        cells = list(map(cell_text, values))
        if any(cells[2:]):
            raise InputError("files.extra_term_cells", place=source.place(number))
        if cells:
            yield cells[0], "".join(cells[1:])


_EQUALS = re.compile("[=＝]")  # a Japanese keyboard gives the full-width signs


def load_merges(*given: Terms | None) -> dict[str, list[str]]:
    """Each tag with those that it stands in for, from mappings, files or lists of TAG=OTHER|OTHER."""
    merges: dict[str, list[str]] = {}
    for rules in given:
        for tag, others in _merge_entries(rules):
            merges.setdefault(tag, []).extend(others)
    return merges


def _merge_entries(given: Terms | None) -> Iterator[tuple[str, list[str]]]:
    is_file = isinstance(given, str | os.PathLike)
    if isinstance(given, Mapping) or (isinstance(given, str | os.PathLike) and _is_table(Path(given))):
        yield from load_terms(given, "merge").items()
        return
    for rule in load_words(given, "merge"):
        tag, *rest = _EQUALS.split(rule, maxsplit=1)
        others = load_words("".join(rest).replace("｜", ALIAS_SEPARATOR).split(ALIAS_SEPARATOR), "merge")
        if not (tag and others):
            cause = Message("files.bad_merge", rule=rule)
            raise OptionError(Message("files.at", place=given, cause=cause) if is_file else cause)
        yield tag.strip(), others
