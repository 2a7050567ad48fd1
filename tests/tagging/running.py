"""Tagging as lists of strings, for tests to compare."""

from yomifuda import pipeline
from yomifuda.core.documents import Document
from yomifuda.core.settings import Settings


def run(documents, **options):
    documents = [Document(item) if isinstance(item, str) else item for item in documents]
    return pipeline.tag_documents(documents, Settings(**{"iterations": 20, "workers": 1, **options}))


def tags(documents, **options):
    return [result.tags for result in run(documents, **options)]


def given(documents, **options):
    return {tag for row in tags(documents, **options) for tag in row}


def candidates(documents, **options):
    """All that could be tags, whatever the ranker makes of them."""
    return set(run(documents, **options).tagger.vocabulary.spellings)
