"""Text analysis as lists of strings, for tests to compare."""

from collections.abc import Mapping, Sequence

import numpy as np

from yomifuda.core.documents import Document
from yomifuda.text.compounds import find_compounds
from yomifuda.text.listed import ListedTerms
from yomifuda.text.mentions import count_compounds
from yomifuda.text.tokens import analyse
from yomifuda.text.vocabulary import VocabularyBuilder

Listed = Mapping[str, Sequence[str]]


def uses(documents: Sequence[Document], listed: Listed | None = None) -> list[list[tuple[str, int, int]]]:
    """By document: the original text, offset and key of each use of a term."""
    tokens = analyse(documents)
    found = find_compounds(tokens, ListedTerms(listed or {}))
    columns = tokens.fields[found.firsts], *tokens.original_offsets(found.firsts, found.ends), found.keys
    result: list[list[tuple[str, int, int]]] = [[] for _ in documents]
    for field, start, end, key in zip(*(column.tolist() for column in columns), strict=True):
        document = documents[field // 2]
        result[field // 2].append(((document.text if field % 2 else document.title)[start:end], start, key))
    return result


def terms(text: str, listed: Listed | None = None) -> list[str]:
    """As they stand in the text."""
    return [written for written, _, _ in uses([Document(text)], listed)[0]]


def counted(*shards: Sequence[str], listed: Listed | None = None) -> list[dict[str, int]]:
    """By document: the count of each term, in the spelling that is shown."""
    listed_terms, builder = ListedTerms(listed or {}), VocabularyBuilder()
    added = [builder.add(count_compounds(analyse([*map(Document, texts)]), listed_terms)) for texts in shards]
    vocabulary = builder.finish(np.ones(len(builder.keys), np.bool_), listed_terms.spellings())
    numbers = vocabulary.find(builder.keys)
    result: list[dict[str, int]] = []
    for mentions in added:
        rows: list[dict[str, int]] = [{} for _ in range(mentions.document_count)]
        for row, term, count in zip(
            mentions.documents, numbers[mentions.terms], mentions.counts, strict=True
        ):
            rows[row][vocabulary.spellings[term]] = int(count)
        result += rows
    return result
