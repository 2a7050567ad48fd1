"""The options of the Python interface, which the command shares, turned into a table and settings."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from yomifuda.core.errors import OptionError
from yomifuda.core.settings import Rule, Settings
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.tables import Table, Texts, object_table
from yomifuda.files.wordlists import (
    Glossary,
    Terms,
    Words,
    load_codebook,
    load_glossary,
    load_merges,
    load_terms,
    load_words,
)

if TYPE_CHECKING:
    from yomifuda.text.vocabulary import Vocabulary


class InputOptions(TypedDict, total=False):
    text_column: str | Sequence[str]
    title_column: str | None
    id_column: str | None
    encoding: str | None
    sheet: str | None
    header_row: int | None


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
        raise OptionError("core.no_why_option")
    if unknown := options.keys() - known.__annotations__.keys():
        raise OptionError("core.no_option", name=min(unknown), options=list(known.__annotations__))


def column_choice(options: Mapping[str, Any]) -> ColumnChoice:
    text = options.get("text_column", ())
    text_columns = (text,) if isinstance(text, str) else tuple(text)
    return ColumnChoice(text_columns, options.get("title_column"), options.get("id_column"))


def table_of(texts: Texts, options: Mapping[str, Any]) -> Table:
    return object_table(
        texts,
        column_choice(options),
        options.get("encoding"),
        options.get("sheet"),
        options.get("header_row"),
    )


def settings_of(
    options: Mapping[str, Any], base: Settings, vocabulary: "Vocabulary | None" = None
) -> Settings:
    """`base`, with the options that were given in place of its own. Bans and merges add to its rules.

    `vocabulary` is that of the collection whose settings `base` are.
    """
    given = {name: value for name, value in options.items() if name in FitOptions.__annotations__}
    files: list[Path] = []

    def parts(name: str) -> list[Any]:
        """The command gives values and a file together, as one list."""
        value = given.pop(name, None)
        found = [value]
        if isinstance(value, list | tuple):
            found = [[item for item in value if not isinstance(item, Path)]]
            found += [item for item in value if isinstance(item, Path)]
        files.extend(Path(part) for part in found if isinstance(part, str | os.PathLike))
        return found

    def words(name: str) -> list[str]:
        return [word for part in parts(name) for word in load_words(part, name)]

    rules = [Rule("merge", tag, tuple(others)) for tag, others in load_merges(*parts("merge")).items()]
    rules += [Rule("ban", tag) for tag in words("ban")]
    for name in given.keys() & {"stopwords", "want"}:
        given[name] = words(name)
    for name, load in (("terms", load_terms), ("glossary", load_glossary)):
        if name in given:
            files += [Path(given[name])] if isinstance(given[name], str | os.PathLike) else []
            given[name] = load(given[name])
    if (codebook := options.get("codebook")) is not None:
        files += [Path(codebook)] if isinstance(codebook, str | os.PathLike) else []
        given["codebook"] = load_codebook(codebook)
    if rules or given.get("want"):
        from yomifuda.tagging.rules import combined_rules  # slow to import, and `--help` loads this module

        given["rules"] = combined_rules(base.rules, rules, given.get("want", ()), vocabulary)
    return replace(base, **given, files=files)
