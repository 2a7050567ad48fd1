"""Tagging as lists of strings, for tests to compare."""

from yomifuda import pipeline
from yomifuda.core.documents import Document
from yomifuda.core.settings import Settings
from yomifuda.options import settings_of


def run(documents, **options):
    documents = [Document(item) if isinstance(item, str) else item for item in documents]
    base = Settings(iterations=20, workers=1, method=options.get("method", "default"), why="why" in options)
    return pipeline.tag_documents(documents, settings_of(options, base))


def tags(documents, **options):
    return [result.tags for result in run(documents, **options)]


def given(documents, **options):
    return {tag for row in tags(documents, **options) for tag in row}


def candidates(documents, **options):
    """All that could be tags, whatever the ranker makes of them."""
    return set(run(documents, **options).tagger.model.vocabulary.spellings)
