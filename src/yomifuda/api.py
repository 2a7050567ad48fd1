"""The Python interface."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from yomifuda.core.documents import DocumentTags
from yomifuda.core.executor import Progress, silent
from yomifuda.core.settings import Settings
from yomifuda.evaluation.tags import MethodScore, score_methods
from yomifuda.files.tables import Table, Texts
from yomifuda.files.wordlists import Terms
from yomifuda.options import Options, require_known, settings_of, table_of

if TYPE_CHECKING:
    from yomifuda.collection import Collection


def tag(
    texts: Texts, *, method: str = Settings.method, progress: Progress = silent, **options: Unpack[Options]
) -> list[list[str]]:
    """Learn from the texts, and return the tags of each, best first.

    `texts` holds strings or mappings, or is a pandas or Polars frame or series, or the path of a file or
    folder. None and NaN are empty documents, which get no tags. `stopwords`, `terms`, `ban` and `want` are
    lists or paths; `terms` may also map each term to its other spellings, as `merge` maps each tag to those
    that it stands in for. The other options are those of `yomifuda tag`: `n`, `topics`, `alpha`, `beta`,
    `iterations`, `seed`, `workers`, `cluster` (a Dask client or address), `glossary`, `only_listed_terms`,
    `text_column`, `title_column`, `id_column`, `encoding`, `sheet` and `header_row`.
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
    table.log_notices()
    return scores


def build(
    documents: Texts,
    *,
    method: str = Settings.method,
    codebook: Terms | None = None,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> "Collection":
    """Learn from the documents, and keep them in a collection, temporary until saved. Options: see `tag`.

    `codebook` gives the themes, in place of found ones: their names, a mapping to their words, or a path.
    """
    from yomifuda.collection import Collection

    table, settings = _prepare(documents, options, codebook)
    collection = Collection.build(table, replace(settings, method=method), progress)
    table.log_notices()
    return collection


def load(path: str | os.PathLike[str]) -> "Collection":
    """Open a saved collection. Changes to it are written to that file."""
    from yomifuda.collection import Collection

    return Collection.load(path)


def _prepare(texts: Texts, options: Options, codebook: Terms | None = None) -> tuple[Table, Settings]:
    require_known(options, Options)
    settings = settings_of({**options, "codebook": codebook}, Settings())
    return table_of(texts, options), settings


def _results(table: Table, settings: Settings, progress: Progress) -> Iterable[DocumentTags]:
    from yomifuda import pipeline  # slow to import, and `import yomifuda` comes before every `--help`

    results = pipeline.tag_documents(table.documents(), settings, progress)
    table.log_notices()
    return results
