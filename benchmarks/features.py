"""Time each feature as a whole command, a Python call and a web request, on corpora grown to several sizes.

Commands include start-up. Calls and requests have been made once before, but a theme has been edited since.
Requests go to the app in this process; `web.py` times a real server.
"""

import argparse
import os
import random
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import count, product
from pathlib import Path
from typing import Any, NamedTuple

from common import command_seconds, cpu_name, grown_corpus, markdown_header, markdown_row, write_corpus
from fastapi.testclient import TestClient

import yomifuda
from yomifuda.web.app import create_app
from yomifuda.web.workspace import Workspace

ADDED, KNOWN, PAGE_LENGTH, READER = 100, 6000, 15_000, "reader"
Call = Callable[[], object]
Rows = list[dict[str, Any]]


class Feature(NamedTuple):
    command: Call | None
    python: Call
    web: Call | None = None
    before: Call | None = None  # makes the change that this one takes back


def cpu_time() -> float:
    """With that of finished commands."""
    return time.process_time() + os.times().children_user + os.times().children_system


def make_rows(corpus: Path, size: int, reviews_each: int, seed: int) -> Rows:
    """With random ratings and dates, which cost as much to handle as real ones."""
    texts, chance = (
        [row["text"] for row in grown_corpus(corpus, size * reviews_each, seed)],
        random.Random(seed),
    )
    return [
        {
            "id": f"{seed}-{number}",
            "rating": chance.randint(1, 5),
            "date": f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
            "text": "\n".join(texts[number::size]),
        }
        for number in range(size)
    ]


def command(*arguments: object) -> Call:
    return partial(command_seconds, *arguments)


def features(
    c: yomifuda.Collection, client: TestClient, rows: Rows, more: Iterator[Rows]
) -> dict[str, Feature]:
    store = Path(str(c.path))
    folder, ids, reader = store.parent, (row["id"] for row in reversed(rows)), ("--reader", READER)
    tag, theme, first = c.summary().tags[0].tag, c.themes().themes[0].name, rows[0]["id"]
    query, text = rows[0]["text"][:20], "\n".join(row["text"] for row in rows[:300])[:PAGE_LENGTH]
    (page := folder / "page.txt").write_text(text, "utf-8")
    model, answers = c.knowledge(READER, may_be_new=True)
    while len(answers) < 10 and (term := model.next_question(answers)):
        answers[term] = len(answers) % 2 == 0
    c.answer(READER, answers)
    command_seconds("readers", "export", store, "-o", said := folder / "answers.csv")
    known = write_corpus(folder / "known.jsonl", rows[:KNOWN])
    new = write_corpus(folder / "new.jsonl", next(more))
    table, report, names = folder / "out.csv", folder / "report.html", map(str, count())

    def web(path: str, body: object = None, **query: object) -> Call:
        method = "GET" if body is None else "POST"
        return lambda: client.request(method, f"/api/{path}", json=body, params=query).raise_for_status()

    def read(name: str, options: tuple[object, ...], python: Call, request: Call | None) -> Feature:
        return Feature(command(name, store, *options), python, request)

    def quiz() -> object:
        c.answer(READER, {tag: True})
        return c.knowledge(READER).model.next_question(answers)

    def new_theme() -> object:
        return c.edit_theme(next(names), add=tag)

    return {
        "search": read(
            "search", ("--", query), lambda: [hit.snippet for hit in c.search(query)], web("search", q=query)
        ),
        "search --reader": read(
            "search",
            (*reader, "--", query),
            lambda: c.search(query, reader=READER),
            web("search", q=query, reader=READER),
        ),
        "search --related": read("search", ("--related", tag), lambda: c.related(tag), None),
        "similar": read("similar", (first,), lambda: c.similar(first), web("document", id=first)),
        "topics": read("topics", (), c.topics, web("overview")),
        "summary": read("summary", (), c.summary, web("summary")),
        "summary --by": read(
            "summary", ("--by", "rating"), lambda: c.summary("rating"), web("summary", by="rating")
        ),
        "themes": read("themes", (), c.themes, web("themes")),
        "themes --by": read("themes", ("--by", "date"), lambda: c.themes("date"), web("themes", by="date")),
        "themes --suggest": read("themes", ("--suggest",), c.suggest_themes, web("themes/suggestions")),
        "report": read("report", ("-o", report), lambda: c.report(report), web("export/report")),
        "export": read("export", ("-o", table), lambda: c.export(table), web("export", format="csv")),
        "to_frame": Feature(None, c.to_frame),
        "quiz": read(
            "quiz",
            (*reader, "--answers", said),
            quiz,
            web("answer", {"term": tag, "known": True}, reader=READER),
        ),
        "explain": read(
            "explain",
            (page, *reader),
            lambda: c.explain(text, READER),
            web("explain", {"text": text}, reader=READER),
        ),
        "prepare": read(
            "prepare",
            (first, *reader),
            lambda: c.reading_order(first, READER),
            web("prepare", id=first, reader=READER),
        ),
        "glossary": read("glossary", (), c.undefined_terms, web("glossary")),
        "edit theme": Feature(
            command("edit", "theme", store, theme, "--add", query),
            new_theme,
            lambda: web("themes/edit", {"name": next(names), "add": [tag]})(),
        ),
        "edit document": Feature(
            command("edit", "document", store, first, "--add", tag),
            lambda: c.edit_document(first, add=next(names)),
            lambda: web("document/edit", {"id": first, "add": [next(names)]})(),
        ),
        "edit undo": Feature(command("edit", "undo", store), c.undo, web("undo", {}), new_theme),
        "edit ban": Feature(
            command("edit", "ban", store, tag),
            lambda: c.ban(tag),
            web("tags/ban", {"tag": tag}),
            lambda: [c.restore(*c.rules().banned)] if c.rules().banned else None,
        ),
        "add known rows": read("add", (known,), lambda: c.add(known), None),
        f"add {ADDED}": read("add", (new,), lambda: c.add(next(more)), None),
        "remove": read("remove", (next(ids),), lambda: c.remove(next(ids)), None),
    }


def measure(
    corpus: Path, size: int, reviews_each: int, options: argparse.Namespace
) -> Iterator[tuple[str, str]]:
    clock = cpu_time if options.cpu else time.perf_counter

    def seconds(call: Call | None, before: Call | None = None) -> str:
        if call is None:
            return "-"
        if before:
            before()
        start = clock()
        call()
        taken = clock() - start
        return f"{taken:.{0 if taken >= 10 else 1 if taken >= 1 else 2}f}"

    with tempfile.TemporaryDirectory() as name:
        rows, store = make_rows(corpus, size, reviews_each, 0), Path(name, "c.yomi")
        kept = Path(options.keep or name, f"{corpus.name}-{size}-{reviews_each}.yomi")
        if not kept.exists():
            source = write_corpus(Path(name, "in.jsonl"), rows)
            yield "tag", seconds(command("tag", source, "-o", Path(name, "out.jsonl")))
            yield "build", seconds(command("build", source, kept))
        shutil.copyfile(kept, store)
        more = (make_rows(corpus, ADDED, reviews_each, seed) for seed in range(1, 4))
        with (
            closing(Workspace(store)) as workspace,
            TestClient(create_app(workspace), "http://127.0.0.1") as client,
        ):
            collection = workspace.collection
            word = collection.summary().tags[0].tag

            def edit() -> None:
                if "edited" in collection.codebook():
                    collection.delete_theme("edited")
                else:
                    collection.edit_theme("edited", add=word)

            for label, feature in features(collection, client, rows, iter(list(more))).items():
                if not options.only or label.startswith(tuple(options.only)):
                    times = [seconds(feature.command, feature.before)]
                    for call in (feature.python, feature.web):
                        seconds(call, feature.before)
                        times.append(seconds(call, feature.before or edit))
                    yield label, "/".join(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help="any files or folders that yomifuda reads")
    parser.add_argument("--documents", type=int, nargs="+", default=[200, 20_000])
    parser.add_argument("--lengths", type=int, nargs="+", default=[1, 8], help="in reviews")
    parser.add_argument("--only", nargs="+", metavar="FEATURE", help="the start of a row's name")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="for the collections, for later runs to copy"
    )
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:  # no row should pay for compiling
        command_seconds("build", "--sample", Path(name, "c.yomi"))
        command_seconds("tag", "--sample", "--collection", Path(name, "c.yomi"))
    cases = list(product(options.corpora, options.documents, options.lengths))
    columns = [dict(measure(*case, options)) for case in cases]

    print(f"{cpu_name()}; {'CPU ' * options.cpu}seconds for the command/Python/the web\n")
    print(markdown_header(["", *(f"{corpus.name}, {size:,} x {length}" for corpus, size, length in cases)]))
    for label in dict.fromkeys(label for column in columns for label in column):
        print(markdown_row([label, *(column.get(label, "") for column in columns)]))


if __name__ == "__main__":
    main()
