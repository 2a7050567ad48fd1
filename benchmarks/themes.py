"""Time themes: file to findings, against BERTopic if it is installed; `build`; an edit and a cross-table.

The reviews are grown from the corpus's sentences, and given random dates and shops.
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from common import (
    command_seconds,
    cpu_name,
    grown_corpus,
    markdown_header,
    markdown_row,
    mecab_nouns,
    read_corpus,
    write_corpus,
)

import yomifuda

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def write_reviews(corpus: Path, count: int, target: Path) -> Path:
    chance, rows = random.Random(1), grown_corpus(corpus, count)
    for row in rows:
        row["date"] = f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
        row["shop"] = chance.choice("ABCDE")
    return write_corpus(target, rows)


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run_bertopic(source: Path) -> None:
    """Topics and their counts by month, on the CPU. It judges no tone, so it does less."""
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer
    from sklearn.feature_extraction.text import CountVectorizer

    mecab_nouns("語")  # BERTopic needs it only at the end, and it may be missing
    rows = read_corpus(source)
    texts, encoder = [row["text"] for row in rows], SentenceTransformer(ENCODER, device="cpu")
    model = BERTopic(
        language="multilingual",
        embedding_model=encoder,
        vectorizer_model=CountVectorizer(analyzer=mecab_nouns),
    )
    model.fit(texts)
    model.topics_per_class(texts, [row["date"][:7] for row in rows]).to_csv(source.with_suffix(".csv"))


def whole_runs(source: Path, earlier: Path | None, repeats: int) -> dict[str, float]:
    """Each is a process that may use every core."""
    store = source.with_suffix(".yomi")
    runs = {
        "file to findings.xlsx": lambda: command_seconds(
            "themes", source, "--by", "date", "-o", source.with_suffix(".xlsx")
        ),
        "`build`": lambda: command_seconds("build", source, store, "--force"),
    }
    if earlier:
        command = [earlier, "build", source, source.with_suffix(".earlier.yomi"), "--force"]
        runs["`build`, earlier release"] = lambda: seconds_of(
            lambda: subprocess.run(command, check=True, capture_output=True)
        )
    rounds = [[run() for run in runs.values()] for _ in range(repeats + 1)][1:]  # the first may compile
    figures = dict(zip(runs, map(statistics.median, zip(*rounds, strict=True)), strict=True))
    if find_spec("bertopic"):
        peer = [sys.executable, __file__, source, "--as-bertopic"]
        figures["BERTopic, once"] = seconds_of(lambda: subprocess.run(peer, check=True))
    return figures


def edits(source: Path, repeats: int) -> dict[str, float]:
    """Each call follows an edit. The Python ones are in a process that has the collection open."""
    store = source.with_suffix(".yomi")
    command_seconds("build", source, store)
    with yomifuda.load(store) as collection:
        name, (word, *_) = collection.themes().themes[0].name, collection.themes().themes[1].words
        calls = {
            "`edit_theme`": lambda: seconds_of(lambda: collection.edit_theme(name, add=word)),
            "`themes(by=)`": lambda: seconds_of(lambda: collection.themes("date")),
            "`edit_document`": lambda: seconds_of(lambda: collection.edit_document("d1", add="要確認")),
            "`yomifuda edit theme`": lambda: command_seconds("edit", "theme", store, name, "--drop", word),
            "`yomifuda themes --by`": lambda: command_seconds("themes", store, "--by", "date", "--json"),
        }
        rounds = [[call() for call in calls.values()] for _ in range(repeats)]
    return dict(zip(calls, map(statistics.median, zip(*rounds, strict=True)), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="Japanese reviews, in any file that yomifuda reads")
    parser.add_argument("--reviews", type=int, default=20_000, help="for whole runs")
    parser.add_argument("--stored", type=int, default=100_000, help="for edits and cross-tables")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--earlier", type=Path, help="an earlier release's command, to compare `build` with")
    parser.add_argument("--as-bertopic", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.as_bertopic:
        run_bertopic(args.corpus)
        return
    print(f"{cpu_name()}\n\n{markdown_header(['Work', 'Documents', 'Seconds'])}")
    with tempfile.TemporaryDirectory() as folder:
        source = write_reviews(args.corpus, args.reviews, Path(folder, "reviews.jsonl"))
        for work, seconds in whole_runs(source, args.earlier, args.repeats).items():
            print(markdown_row([work, f"{args.reviews:,}", f"{seconds:.2f}"]), flush=True)
        source = write_reviews(args.corpus, args.stored, Path(folder, "stored.jsonl"))
        for work, seconds in edits(source, args.repeats).items():
            print(markdown_row([work, f"{args.stored:,}", f"{seconds:.2f}"]))


if __name__ == "__main__":
    main()
