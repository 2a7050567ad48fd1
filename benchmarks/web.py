"""Time each API call against a real server on 127.0.0.1, then check many clients at once for lost answers."""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import numpy as np
from common import cpu_name, grown_corpus, markdown_header, markdown_row

import yomifuda
from yomifuda.core.executor import worker_count

GOAL_MS, GOAL_TOGETHER_MS, READERS, ANSWERS_EACH = 200, 1000, 50, 10
SECONDS_PER_CALL, SECONDS_TOGETHER, SECONDS_TO_WARM_UP = 10, 60, 15
Rows = list[dict[str, Any]]


class Client:
    """One browser: a connection that stays open, and a reader who answers through it."""

    def __init__(self, port: int, rows: Rows, reader: str) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=60)
        self.rows, self.reader, self.chance = rows, reader, random.Random(reader)
        self.answers: dict[str, bool] = {}
        self.tags = [tag["label"] for tag in self.call("/api/overview")["tags"]]
        self.themes = [theme["name"] for theme in self.call("/api/codebook")]
        self.call("/api/readers/add", {"name": reader})
        self.question = self.call("/api/quiz", reader=reader)["question"]

    def call(self, path: str, body: object = None, **query: object) -> Any:
        method, sent = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        headers = {"Content-Type": "application/json"}
        self.connection.request(method, f"{path}?{urlencode(query)}", sent, headers)
        reply = self.connection.getresponse()
        content = reply.read()
        if reply.status >= 300:
            raise HTTPException(f"{path}: {reply.status} {content[:200].decode(errors='replace')}")
        return json.loads(content) if content and path.startswith("/api/") else None

    def answer(self) -> None:
        term, known = self.question or f"term{len(self.answers)}", self.chance.random() < 0.5
        self.question = self.call("/api/answer", {"term": term, "known": known}, reader=self.reader)[
            "question"
        ]
        self.answers[term] = known

    def calls(self) -> dict[str, Callable[[], object]]:
        """Each draws its own query, so that few replies come from a cache."""
        call, pick, reader = self.call, self.chance.choice, self.reader

        def query() -> str:
            return pick(self.rows)["text"][: self.chance.randint(4, 30)]

        def where() -> str:
            return json.dumps(["rating", pick("12345")])

        return {
            "page": lambda: call("/"),
            "session": lambda: call("/api/session"),
            "overview": lambda: call("/api/overview"),
            "summary": lambda: call("/api/summary", where=where()),
            "compare by rating": lambda: call("/api/summary", by="rating"),
            "compare by date, within a tag": lambda: call("/api/summary", by="date", about=pick(self.tags)),
            "themes": lambda: call("/api/themes", by=pick(["rating", "date"])),
            "themes, within a tag": lambda: call("/api/themes", by="rating", about=pick(self.tags)),
            "suggested words": lambda: call("/api/themes/suggestions"),
            "browse a theme": lambda: call("/api/search", theme=pick(self.themes), tone="negative"),
            "browse": lambda: call("/api/search", tag=pick(self.tags), where=where()),
            "search": lambda: call("/api/search", q=query()),
            "answer": self.answer,
            "search for a reader": lambda: call("/api/search", q=query(), reader=reader),
            "document": lambda: call("/api/document", id=pick(self.rows)["id"]),
            "quiz": lambda: call("/api/quiz", reader=reader),
            "profile": lambda: call("/api/profile", reader=reader),
            "explain": lambda: call("/api/explain", {"text": pick(self.rows)["text"]}, reader=reader),
            "reading order": lambda: call("/api/prepare", id=pick(self.rows)["id"], reader=reader),
            "team": lambda: call("/api/team"),
            "glossary": lambda: call("/api/glossary"),
            "rules": lambda: call("/api/rules"),
            "codebook": lambda: call("/api/codebook"),
        }

    def edits(self) -> dict[str, Callable[[], object]]:
        """The owner's, which are timed alone."""
        call, pick = self.call, self.chance.choice

        return {
            "write a definition": lambda: call(
                "/api/glossary/define", {"term": pick(self.tags), "definition": pick(self.rows)["text"]}
            ),
            "correct a document": lambda: call(
                "/api/document/edit", {"id": pick(self.rows)["id"], "add": [pick(self.tags)]}
            ),
            "edit a theme": lambda: call(
                "/api/themes/edit", {"name": pick(self.themes), "add": [pick(self.tags)]}
            ),
        }


def make_store(rows: Rows, store: Path) -> None:
    """With random ratings, dates and readers, which cost as much to handle as real ones."""
    chance = random.Random(1)
    for row in rows:
        row["rating"] = chance.choice("12345")
        row["date"] = f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
    with yomifuda.build(rows) as collection:
        names = collection.knowledge_model().terms.names[:300]
        for number in range(READERS):
            asked = chance.sample(names, min(ANSWERS_EACH, len(names)))
            collection.answer(f"earlier {number}", {term: chance.random() < 0.5 for term in asked})
        collection.save(store)


@contextmanager
def serving(store: Path) -> Iterator[int]:
    log = store.with_suffix(".log")
    with log.open("wb") as errors:
        command = [sys.executable, "-m", "yomifuda", "serve", str(store), "--port", "0"]
        server = subprocess.Popen(command, stderr=errors, env=os.environ | {"YOMIFUDA_TOKEN": ""})
    try:
        deadline = time.monotonic() + 60
        while not (address := re.search(r"http://127\.0\.0\.1:(\d+)/", log.read_text())):
            if server.poll() is not None or time.monotonic() > deadline:
                raise SystemExit("the server did not start")
            time.sleep(0.1)
        time.sleep(SECONDS_TO_WARM_UP)
        yield int(address[1])
    finally:
        server.terminate()
        server.wait(30)
        sys.stderr.write(log.read_text())


def milliseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)


def time_each(calls: dict[str, Callable[[], object]], count: int) -> list[str]:
    print(markdown_header(["Call", "Calls", "First (ms)", "Median (ms)", "95th percentile (ms)"]))
    faults = []
    for name, call in calls.items():
        deadline, times = time.monotonic() + SECONDS_PER_CALL, []
        try:
            while len(times) < count and time.monotonic() < deadline:
                times.append(milliseconds(call))
        except HTTPException as error:
            faults.append(str(error))
            continue
        figures = [times[0], *np.percentile(times, [50, 95])]
        print(markdown_row([name, len(times), *(f"{figure:.0f}" for figure in figures)]), flush=True)
        if figures[-1] > GOAL_MS:
            faults.append(f"{name} is over the goal of {GOAL_MS} ms")
    return faults


def run_together(port: int, rows: Rows, store: Path, clients: int, count: int) -> list[str]:
    """Every other client answers at every other call."""
    times, errors, start = [], [], time.monotonic()

    def visit(number: int) -> Client:
        client = Client(port, rows, f"client {number}")
        calls = [call for name, call in client.calls().items() if name not in ("answer", "page")]
        with closing(client.connection):
            for step in range(count):
                call = client.answer if number % 2 and step % 2 else client.chance.choice(calls)
                try:
                    times.append(milliseconds(call))
                except (HTTPException, OSError) as error:
                    errors.append(repr(error))
                    client.connection.close()
                if time.monotonic() > start + SECONDS_TOGETHER:
                    break
        return client

    with ThreadPoolExecutor(clients) as pool:
        visitors = list(pool.map(visit, range(clients)))
    seconds = time.monotonic() - start
    with yomifuda.load(store) as collection:
        stored = collection.readers()
    lost = sum(len(client.answers.items() - stored[client.reader].items()) for client in visitors)
    print(
        f"\n{clients} clients at once: {len(times):,} calls in {seconds:.1f} s, "
        f"95th percentile {np.percentile(times, 95):.0f} ms, {len(errors)} errors, "
        f"{lost} of {sum(len(client.answers) for client in visitors)} answers lost"
    )
    is_slow = np.percentile(times, 95) > GOAL_TOGETHER_MS
    return [
        *errors[:5],
        *([f"{lost} answers were lost"] if lost else []),
        *([f"{clients} clients are over the goal of {GOAL_TOGETHER_MS} ms"] if is_slow else []),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="any file or folder that yomifuda reads")
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--calls", type=int, default=40, help="of each kind, and then by each client")
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--store", type=Path, help="keep the collection here, for later runs to copy")
    arguments = parser.parse_args()
    print(f"{arguments.documents:,} documents, {READERS} readers; {cpu_name()}, {worker_count(None)} cores\n")
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "benchmark.yomifuda")
        rows, kept = grown_corpus(arguments.corpus, arguments.documents), arguments.store or store
        if not kept.exists():
            make_store(rows, kept)
        if kept != store:
            shutil.copyfile(kept, store)
        with serving(store) as port:
            faults = time_each(Client(port, rows, "alone").calls(), arguments.calls)
            faults += run_together(port, rows, store, arguments.clients, arguments.calls)
            print()
            faults += time_each(Client(port, rows, "owner").edits(), arguments.calls)
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
