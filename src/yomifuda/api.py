"""The Python interface."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, TypedDict, Unpack

from yomifuda.core.documents import DocumentTags
from yomifuda.core.errors import OptionError
from yomifuda.core.progress import Progress, silent
from yomifuda.core.settings import Settings
from yomifuda.evaluation.reference import MethodScore, score_methods
from yomifuda.sources.columns import ColumnChoice
from yomifuda.sources.objects import Texts, object_table
from yomifuda.sources.source import LOG
from yomifuda.sources.table import Table
from yomifuda.sources.tag_rules import check_rules, load_merges
from yomifuda.sources.wordlists import Terms, Words, load_terms, load_words


class Options(TypedDict, total=False):
    n: int
    topics: int | None
    alpha: float | None
    beta: float | None
    iterations: int | None
    seed: int
    workers: int | None
    text_column: str | Sequence[str]
    title_column: str | None
    id_column: str | None
    encoding: str | None
    sheet: str | None
    stopwords: Words | None
    terms: Terms | None
    ban: Words | None
    want: Words | None
    merge: Terms | None


def tag(
    texts: Texts, *, method: str = Settings.method, progress: Progress = silent, **options: Unpack[Options]
) -> list[list[str]]:
    """Learn from the texts, and return the tags of each, best first.

    `texts` holds strings or mappings, or is a pandas or Polars frame or series, or the path of a file or
    folder. None and NaN are empty documents, which get no tags. `stopwords`, `terms`, `ban` and `want` are
    lists or paths; `terms` may also map each term to its other spellings, as `merge` maps each tag to those
    that it stands in for. The other options are those of `yomifuda tag`: `n`, `topics`, `alpha`, `beta`,
    `iterations`, `seed`, `workers`, `text_column`, `title_column`, `id_column`, `encoding` and `sheet`.
    """
    table, settings = _prepare(texts, options)
    return [result.tags for result in _results(table, replace(settings, method=method), progress)]


def tag_details(
    texts: Texts, *, method: str = Settings.method, progress: Progress = silent, **options: Unpack[Options]
) -> list[DocumentTags]:
    """Like `tag`, but each result also has the document's topic, and each tag's score and reasons."""
    table, settings = _prepare(texts, options)
    return list(_results(table, replace(settings, method=method, why=True), progress))


def evaluate_tags(
    texts: Texts, *, progress: Progress = silent, **options: Unpack[Options]
) -> list[MethodScore]:
    """Score every method against the documents' own `tags`, hidden from it. Options are as in `tag`."""
    table, settings = _prepare(texts, options)
    scores = score_methods(table, settings, progress)
    _log_remarks(table)
    return scores


def _prepare(texts: Texts, options: Options) -> tuple[Table, Settings]:
    if "why" in options:
        raise OptionError("there is no option 'why'; yomifuda.tag_details returns the scores and reasons")
    known = Options.__annotations__
    if unknown := options.keys() - known.keys():
        raise OptionError(f"there is no option {min(unknown)!r}; the options include {', '.join(known)}")
    given: dict[str, Any] = dict(options)
    text_column = given.pop("text_column", ())
    text_columns = (text_column,) if isinstance(text_column, str) else tuple(text_column)
    choice = ColumnChoice(text_columns, given.pop("title_column", None), given.pop("id_column", None))
    encoding, sheet = given.pop("encoding", None), given.pop("sheet", None)
    for name in ("stopwords", "ban", "want"):
        given[name] = load_words(given.get(name), name)
    given.update(terms=load_terms(given.get("terms")), merge=load_merges(given.get("merge")))
    settings = Settings(**given)
    check_rules(settings)
    return object_table(texts, choice, encoding, sheet), settings


def _results(table: Table, settings: Settings, progress: Progress) -> Iterable[DocumentTags]:
    from yomifuda import pipeline  # slow to import, and `import yomifuda` comes before every `--help`

    pipeline.check(settings)
    results = pipeline.tag_documents(table.documents(), settings, progress)
    _log_remarks(table)
    return results


def _log_remarks(table: Table) -> None:
    for remark in table.remarks:
        LOG.warning(remark)
