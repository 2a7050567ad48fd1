"""Text analysis as lists of strings, for tests to compare."""

from collections.abc import Mapping, Sequence

from yomifuda.core.documents import Document
from yomifuda.core.executor import Threads
from yomifuda.core.sharded import Sharded
from yomifuda.tagging.corpus import Found, corpus_terms
from yomifuda.tagging.published import TERM_SCORE
from yomifuda.text.compounds import find_compounds
from yomifuda.text.listed import ListedTerms
from yomifuda.text.mentions import count_compounds
from yomifuda.text.tokens import analyse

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
    listed_terms = ListedTerms(listed or {})
    found = [[Found(count_compounds(analyse([*map(Document, texts)]), listed_terms), [])] for texts in shards]
    sharded = Sharded.of(Threads(1), [[len(texts)] for texts in shards], found)
    corpus = corpus_terms(sharded, TERM_SCORE, listed_terms, [])
    result: list[dict[str, int]] = []
    for mentions in corpus.shards:
        rows: list[dict[str, int]] = [{} for _ in range(mentions.document_count)]
        for row, term, count in zip(mentions.documents, mentions.terms, mentions.counts, strict=True):
            rows[row][corpus.vocabulary.spellings[term]] = int(count)
        result += rows
    return result
