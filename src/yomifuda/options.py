"""The keyword options of the Python interface, turned into a table and settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypedDict

from yomifuda.core.errors import OptionError
from yomifuda.core.settings import Settings
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.tables import Table, Texts, object_table
from yomifuda.files.wordlists import (
    Glossary,
    Terms,
    Words,
    check_rules,
    load_glossary,
    load_merges,
    load_terms,
    load_words,
)


class InputOptions(TypedDict, total=False):
    text_column: str | Sequence[str]
    title_column: str | None
    id_column: str | None
    encoding: str | None
    sheet: str | None


class FitOptions(TypedDict, total=False):
    n: int
    topics: int | None
    alpha: float | None
    beta: float | None
    iterations: int | None
    seed: int
    workers: int | None
    cluster: object
    stopwords: Words | None
    terms: Terms | None
    glossary: Glossary | None
    only_listed_terms: bool
    ban: Words | None
    want: Words | None
    merge: Terms | None


class Options(InputOptions, FitOptions, total=False):
    pass


def require_known(options: Mapping[str, Any], known: type) -> None:
    if "why" in options:
        raise OptionError("there is no option 'why'; tag_details returns the scores and reasons")
    if unknown := options.keys() - known.__annotations__.keys():
        names = ", ".join(known.__annotations__)
        raise OptionError(f"there is no option {min(unknown)!r}; the options include {names}")


def column_choice(options: Mapping[str, Any]) -> ColumnChoice:
    text = options.get("text_column", ())
    text_columns = (text,) if isinstance(text, str) else tuple(text)
    return ColumnChoice(text_columns, options.get("title_column"), options.get("id_column"))


def table_of(texts: Texts, options: Mapping[str, Any]) -> Table:
    return object_table(texts, column_choice(options), options.get("encoding"), options.get("sheet"))


def settings_of(options: Mapping[str, Any], base: Settings) -> Settings:
    """`base`, with the options that were given in place of its own."""
    given = {name: value for name, value in options.items() if name in FitOptions.__annotations__}
    for name in given.keys() & {"stopwords", "ban", "want"}:
        given[name] = load_words(given[name], name)
    for name, load in (("terms", load_terms), ("merge", load_merges)):
        if name in given:
            given[name] = load(given[name])
    if "glossary" in given:
        given["glossary"] = load_glossary(given["glossary"])
    settings = replace(base, **given)
    check_rules(settings)
    return settings
