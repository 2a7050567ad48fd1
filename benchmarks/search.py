"""Time a saved collection: warm queries against bm25s, a whole search command, and an add against a build.

Needs the `bench` extra. bm25s indexes the same words with the same counts, and both sides analyse each query.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import bm25s
import numpy as np
from common import command_seconds, cpu_name, grown_corpus, markdown_header, markdown_row, write_corpus

import yomifuda
from yomifuda.core.documents import Document
from yomifuda.core.executor import worker_count
from yomifuda.search.words import postings_of, query_weights
from yomifuda.text.listed import ListedTerms
from yomifuda.text.tokens import analyse

ADDED, HITS, BATCH = 100, 10, 2000
QUERY_LENGTHS = (4, 30)  # in characters: from a word or two to a question
PHRASE_LENGTH = 6


def query_keys(query: str) -> list[int]:
    return list(query_weights(analyse([Document(query)])))


def make_queries(texts: Sequence[str], count: int) -> list[str]:
    """Openings of documents, so that words are as common in the queries as in the corpus."""
    chance = random.Random(1)
    openings = (text[: chance.randint(*QUERY_LENGTHS)] for text in chance.choices(texts, k=count))
    return [query for query in openings if query_keys(query)]


def peer_search(texts: Sequence[str]) -> Callable[[str], object]:
    numbers: dict[int, int] = {}
    words: list[list[int]] = [[] for _ in texts]
    for first in range(0, len(texts), BATCH):
        found = postings_of(analyse(list(map(Document, texts[first : first + BATCH]))), ListedTerms({}))
        for key, document, count in zip(*(column.tolist() for column in found[:3]), strict=True):
            words[first + document] += [numbers.setdefault(key, len(numbers))] * count
    index = bm25s.BM25()
    index.index((words, {str(key): number for key, number in numbers.items()}), show_progress=False)
    return lambda query: index.retrieve([list(map(str, query_keys(query)))], k=HITS, show_progress=False)


def query_milliseconds(searches: Sequence[Callable[[str], object]], queries: Sequence[str]) -> np.ndarray:
    """A row for each search. They take turns, so that a busy moment slows all alike."""
    times = np.empty((len(searches), len(queries)))
    for column, query in enumerate(queries):
        for row, search in enumerate(searches):
            start = time.perf_counter()
            search(query)
            times[row, column] = (time.perf_counter() - start) * 1000
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="any file or folder that yomifuda reads")
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--queries", type=int, default=500)
    parser.add_argument("--runs", type=int, default=3, help="of the search and add commands")
    options = parser.parse_args()
    if options.documents < ADDED or min(options.queries, options.runs) < 1:
        parser.error(f"give at least {ADDED} documents, one query and one run")

    size = options.documents
    rows = grown_corpus(options.corpus, size + ADDED * options.runs)
    texts = [row["text"] for row in rows[:size]]
    queries = make_queries(texts, 2 * options.queries)
    warming, timed = queries[::2], queries[1::2]  # apart, so that no query is timed on its second run
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        store, first_store = folder / "corpus.yomi", folder / "first.yomi"
        few = write_corpus(folder / "few.jsonl", rows[:ADDED])
        # Compiling is paid once for each installation, so it stays out of the times.
        command_seconds("build", few, first_store)
        command_seconds("add", first_store, write_corpus(few, rows[-ADDED:]))

        build = command_seconds("build", write_corpus(folder / "corpus.jsonl", rows[:size]), store)
        search = statistics.median(command_seconds("search", store, "--", q) for q in timed[: options.runs])
        with yomifuda.load(store) as collection:
            searches = [lambda query: collection.search(query, HITS), peer_search(texts)]
            query_milliseconds(searches, warming)
            ours, theirs = query_milliseconds(searches, timed)
            phrases = sorted({f'"{query[:PHRASE_LENGTH]}"' for query in timed})  # a repeat is remembered
            [counting] = query_milliseconds([collection.count], phrases)
        add = statistics.median(
            command_seconds("add", store, write_corpus(few, rows[first : first + ADDED]))
            for first in range(size, len(rows), ADDED)
        )

    print(f"{cpu_name()}, {worker_count(None)} cores; bm25s {bm25s.__version__}")
    print(f"{size:,} documents of {statistics.mean(map(len, texts)):.0f} characters; {len(timed)} queries\n")
    print(markdown_header(["Measure", "Result"]))
    for row in {
        "Warm query without snippets, median": f"{np.median(ours):.2f} ms",
        "bm25s, median": f"{np.median(theirs):.2f} ms",
        "Our time over that of bm25s": f"{np.median(ours) / np.median(theirs):.2f}",
        "Warm query, 95th percentile": f"{np.percentile(ours, 95):.2f} ms",
        "Counting a quoted phrase, median": f"{np.median(counting):.1f} ms",
        "The same, 95th percentile": f"{np.percentile(counting, 95):.0f} ms",
        "`yomifuda search`": f"{search:.2f} s",
        "`yomifuda build`": f"{build:.2f} s",
        f"`yomifuda add`, {ADDED} documents": f"{add:.2f} s, {add / build:.1%} of the build",
    }.items():
        print(markdown_row(row))


if __name__ == "__main__":
    main()
