"""The CPU time and peak memory of each feature, as a whole command and as a Python call. Needs Linux.

A first call is made on a collection that was just opened, in a process that has used another one.
Its peak is what it and the next call add to that process. `web.py` times the web app.
"""

import argparse
import ctypes
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from common import (
    Trial,
    command_usage,
    cpu_name,
    markdown_header,
    markdown_row,
    peak_megabytes,
    write_corpus,
)

import yomifuda
from yomifuda import Collection
from yomifuda.samples import sample_path

ADDED, PAGE_LENGTH, READER, TURNS = 100, 15_000, "reader 0", 3


class Feature(NamedTuple):
    """Each call is given its turn, so that no edit repeats another. The command has the last."""

    call: Callable[[Collection, int], object]
    command: tuple[object, ...] = ()


def features(trial: Trial) -> dict[str, Feature]:
    store, folder, ids = trial.store, trial.store.parent, [row["id"] for row in trial.rows]
    with yomifuda.load(store) as collection:
        tags, theme = [each.label for each in collection.overview().tags], next(iter(collection.codebook()))
    texts, reader = [row["text"] for row in trial.rows], ("--reader", READER)
    query, text, phrase = texts[0][:20], "\n".join(texts[:300])[:PAGE_LENGTH], f'"{texts[1][:8]}"'
    (page := folder / "page.txt").write_text(text, "utf-8")
    known = write_corpus(folder / "known.jsonl", trial.rows)
    new = [trial.new_rows(ADDED, turn + 1) for turn in range(TURNS)]
    table, report, some = folder / "out.csv", folder / "report.html", {"date": trial.exported}
    pairs = [f"{tags[turn]} {tags[turn + 1]}" for turn in range(TURNS)]  # that no theme has yet
    return {
        "len": Feature(lambda c, _: len(c)),
        "get": Feature(lambda c, turn: (c.get(ids[turn]), c.cells(ids[turn]))),
        "why": Feature(lambda c, turn: c.why(ids[turn])),
        "clauses": Feature(lambda c, turn: (c.clauses(ids[turn]), c.themes_of(ids[turn]))),
        "search": Feature(
            lambda c, _: [hit.snippet for hit in c.search(query)], ("search", store, "--", query)
        ),
        "search a phrase": Feature(lambda c, _: c.search(phrase)),
        "search for a sign": Feature(lambda c, _: c.search("§")),
        "search --reader": Feature(
            lambda c, _: c.search(query, reader=READER), ("search", store, *reader, "--", query)
        ),
        "related": Feature(lambda c, _: c.related(tags[0])),
        "similar": Feature(lambda c, turn: c.similar(ids[turn])),
        "browse": Feature(lambda c, _: c.browse(query)),
        "count": Feature(lambda c, _: c.count(about=tags[0], theme=theme, where={"rating": 1})),
        "topics": Feature(lambda c, _: c.topics()),
        "overview": Feature(lambda c, _: c.overview()),
        "summary --by": Feature(lambda c, _: c.summary("rating"), ("summary", store, "--by", "rating")),
        "themes --by": Feature(lambda c, _: c.themes("date"), ("themes", store, "--by", "date")),
        "suggest_themes": Feature(lambda c, _: c.suggest_themes()),
        "date_orders": Feature(lambda c, _: c.date_orders()),
        "report": Feature(lambda c, _: c.report(report), ("report", store, "-o", report)),
        "export": Feature(
            lambda c, _: c.export(table, where=some),
            ("export", store, "-o", table, "--where", f"date={trial.exported}"),
        ),
        "export_themes": Feature(lambda c, _: c.export_themes(folder / "out.xlsx", where=some)),
        "to_frame": Feature(lambda c, _: c.to_frame(where=some)),
        "document_topics": Feature(lambda c, _: c.document_topics(where=some)),
        "topic_terms": Feature(lambda c, _: c.topic_terms()),
        "answer": Feature(lambda c, turn: c.answer(READER, {tags[turn]: True})),
        "next_question": Feature(lambda c, _: c.knowledge(READER).model.next_question({})),
        "explain": Feature(lambda c, _: c.explain(text, READER), ("explain", store, page, *reader)),
        "reading_order": Feature(lambda c, turn: c.reading_order(ids[turn], READER)),
        "undefined_terms": Feature(lambda c, _: c.undefined_terms()),
        "team_gaps": Feature(lambda c, _: c.team_gaps()),
        "define": Feature(lambda c, turn: c.define({tags[turn]: query})),
        "rename_topic": Feature(lambda c, turn: c.rename_topic(1, f"label {turn}")),
        "edit_document": Feature(lambda c, turn: c.edit_document(ids[turn], add="new", add_themes=theme)),
        "edit theme": Feature(
            lambda c, turn: c.edit_theme(theme, add=pairs[turn]),
            ("edit", "theme", store, theme, "--add", pairs[-1]),
        ),
        "new theme": Feature(lambda c, turn: c.edit_theme(f"{tags[turn]} {turn}")),
        "edit ban": Feature(lambda c, turn: c.ban(tags[turn]), ("edit", "ban", store, tags[TURNS - 1])),
        f"tag {ADDED}": Feature(lambda c, turn: c.tag(new[turn])),
        "add known rows": Feature(lambda c, _: c.add(known)),
        f"add {ADDED}": Feature(lambda c, turn: c.add(new[turn]), ("add", store, new[-1])),
        "remove": Feature(lambda c, turn: c.remove(ids[-1 - turn])),
    }


def in_python(feature: Feature, store: Path) -> str:
    """In a child, so that no feature gains from another's caches or memory."""

    def call_twice() -> None:
        ctypes.CDLL(None).malloc_trim(0)  # or it would use the parent's free memory unseen
        peak_megabytes(os.getpid())
        start, times = peak_megabytes(os.getpid()), [time.process_time()]
        with yomifuda.load(store) as collection:
            for turn in range(2):
                feature.call(collection, turn)
                times.append(time.process_time())
        peak = peak_megabytes(os.getpid()) - start
        results.put(f"{times[1] - times[0]:.2f}, then {times[2] - times[1]:.2f} ({peak})")

    results = get_context("fork").SimpleQueue()
    child = get_context("fork").Process(target=call_twice)
    child.start()
    child.join()
    return "failed" if child.exitcode else str(results.get())


def measure(trial: Trial, only: list[str]) -> Iterator[list[str]]:
    for name, feature in features(trial).items():
        if name.startswith(tuple(only)):
            row = [name, in_python(feature, trial.store), ""]
            if feature.command:
                seconds, peak = command_usage(*feature.command)
                row[-1] = f"{seconds:.1f} ({peak >> 20})"
            yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, nargs="+", help="corpora to grow, or kept collections")
    parser.add_argument("--documents", type=int, nargs="+", default=[20_000])
    parser.add_argument("--lengths", type=int, nargs="+", default=[1], help="in reviews")
    parser.add_argument("--only", nargs="+", default=[""], metavar="FEATURE", help="the start of a name")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the collections that are built")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:  # no row should pay for importing or compiling
        trial = Trial(sample_path("reviews"), 200, 1, Path(folder), None)
        with yomifuda.load(trial.store) as collection:
            for feature in features(trial).values():
                feature.call(collection, 0)
    for case in product(options.sources, options.documents, options.lengths):
        with tempfile.TemporaryDirectory() as folder:
            trial = Trial(*case, Path(folder), options.keep)
            print(f"\n{trial.name}; {cpu_name()}; CPU seconds (peak MB)\n")
            print(markdown_header(["", "Python", "Command"]))
            for row in measure(trial, options.only):
                print(markdown_row(row), flush=True)


if __name__ == "__main__":
    main()
