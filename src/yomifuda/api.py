"""The Python interface."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from yomifuda.core.errors import OptionError
from yomifuda.core.progress import Progress, silent
from yomifuda.core.settings import Settings
from yomifuda.sources.columns import ColumnChoice
from yomifuda.sources.objects import Texts, object_table
from yomifuda.sources.wordlists import Terms, Words, load_stopwords, load_terms


def tag(
    texts: Texts,
    *,
    text_column: str | Sequence[str] = (),
    title_column: str | None = None,
    id_column: str | None = None,
    stopwords: Words | None = None,
    terms: Terms | None = None,
    progress: Progress = silent,
    **options: Any,
) -> list[list[str]]:
    """Learn from the texts, and return the tags of each, best first.

    `texts` holds strings or mappings, or is the path of a CSV or JSON Lines file. None and NaN are empty
    documents, which get no tags. `stopwords` and `terms` are lists or paths; `terms` may also map each term
    to its other spellings. The other options are those of `yomifuda tag`: `n`, `method`, `topics`, `alpha`,
    `beta`, `iterations`, `seed` and `workers`.
    """
    known = [field.name for field in fields(Settings)]
    if unknown := options.keys() - known:
        raise OptionError(f"there is no option {min(unknown)!r}; the options include {', '.join(known)}")
    settings = Settings(stopwords=load_stopwords(stopwords), terms=load_terms(terms), **options)
    text_columns = (text_column,) if isinstance(text_column, str) else tuple(text_column)
    table = object_table(texts, ColumnChoice(text_columns, title_column, id_column))

    from yomifuda import pipeline  # slow to import, and `import yomifuda` comes before every `--help`

    pipeline.check(settings)
    return [result.tags for result in pipeline.tag_documents(table.documents(), settings, progress)]
