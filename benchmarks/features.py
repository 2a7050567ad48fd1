"""Time each feature as a whole command and as a warm Python call, on a corpus grown to several sizes.

Commands include start-up. The first row is a first run, which compiles the kernels into an empty cache.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from common import command_seconds, cpu_name, grown_corpus, markdown_header, markdown_row, write_corpus

import yomifuda
from yomifuda.core.executor import worker_count

ADDED, GROUPS = 100, 5


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def measure(corpus: Path, size: int, folder: Path) -> dict[str, tuple[float, float]]:
    """By feature: the command's seconds and the Python call's."""
    rows = [
        row | {"group": number % GROUPS} for number, row in enumerate(grown_corpus(corpus, size + 3 * ADDED))
    ]
    source, store = write_corpus(folder / "in.jsonl", rows[:size]), folder / f"{size}.yomi"
    more = [rows[start : start + ADDED] for start in range(size, len(rows), ADDED)]
    query, page, answers = rows[0]["text"][:20], folder / "page.txt", folder / "answers.csv"
    page.write_text(text := "\n".join(row["text"] for row in rows[:10]), "utf-8")
    times = {
        "tag": (
            command_seconds("tag", source, "-o", folder / "out.jsonl"),
            seconds(lambda: yomifuda.tag(source)),
        ),
        "build": (command_seconds("build", source, store), seconds(lambda: yomifuda.build(source).close())),
    }
    with yomifuda.load(store) as collection:
        model, said = collection.knowledge("reader", may_be_new=True)
        while len(said) < 10 and (term := model.next_question(said)):
            said[term] = len(said) % 2 == 0
        collection.answer("reader", said)
        command_seconds("readers", "export", store, "-o", answers)
        reader, table, report = ("--reader", "reader"), folder / "out.csv", folder / "report.html"
        features: dict[str, tuple[tuple[object, ...], Callable[[], object]]] = {
            "search": (
                ("search", store, "--", query),
                lambda: [hit.snippet for hit in collection.search(query)],
            ),
            "search --reader": (
                ("search", store, *reader, "--", query),
                lambda: collection.search(query, reader="reader"),
            ),
            "summary --by": (("summary", store, "--by", "group"), lambda: collection.summary("group")),
            "quiz": (("quiz", store, *reader, "--answers", answers), lambda: model.next_question(said)),
            "explain": (("explain", store, page, *reader), lambda: collection.explain(text, "reader")),
            "report": (("report", store, "-o", report), lambda: collection.report(report)),
            "export": (("export", store, "-o", table), lambda: collection.export(table)),
            f"add {ADDED}": (
                ("add", store, write_corpus(folder / "more.jsonl", more.pop())),
                lambda: collection.add(more.pop()),
            ),
        }
        for name, (arguments, call) in features.items():
            command = command_seconds(*arguments)
            call()
            times[name] = command, seconds(call)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="any file or folder that yomifuda reads")
    parser.add_argument("--documents", type=int, nargs="+", default=[200, 20_000])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        os.environ["NUMBA_CACHE_DIR"] = name
        first = command_seconds("tag", "--sample")
        command_seconds("build", "--sample", Path(name, "sample.yomi"))
        command_seconds("tag", "--sample", "--collection", Path(name, "sample.yomi"))
        yomifuda.tag(grown_corpus(options.corpus, ADDED, seed=2))  # loads the kernels here too
        by_size = [measure(options.corpus, size, Path(name)) for size in options.documents]

    print(f"{cpu_name()}, {worker_count(None)} cores; seconds\n")
    print(
        markdown_header(
            ["Feature", *(f"{size:,}: {way}" for size in options.documents for way in ("command", "Python"))]
        )
    )
    print(markdown_row(["first run, on the sample", f"{first:.1f}"]))
    for feature in by_size[0]:
        print(markdown_row([feature, *(f"{value:.2g}" for times in by_size for value in times[feature])]))


if __name__ == "__main__":
    main()
