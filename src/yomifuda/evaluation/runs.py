"""Tag one table by every method, with the user's own tags hidden."""

from collections.abc import Iterator
from dataclasses import replace

from yomifuda.core.progress import Progress
from yomifuda.core.settings import METHODS, Settings
from yomifuda.sources.table import Table


def tags_by_method(
    table: Table, settings: Settings, progress: Progress
) -> Iterator[tuple[str, list[list[str]]]]:
    from yomifuda import pipeline  # slow to import, and this module is loaded for every `--help`

    pipeline.check(settings)
    for method in METHODS:
        hidden = (document._replace(tags=()) for document in table.documents())
        results = pipeline.tag_documents(hidden, replace(settings, method=method), _named(method, progress))
        yield method, [result.tags for result in results]


def _named(method: str, progress: Progress) -> Progress:
    return lambda stage, done, total: progress(f"{method}: {stage}", done, total)
