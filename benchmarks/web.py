"""Time each API call against a real server on 127.0.0.1, then check many clients at once for lost answers.

Times are by the clock, after the server has warmed up. The peak is the whole server's. Needs Linux.
"""

import argparse
import json
import os
import random
import re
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
import psutil
from common import Trial, cpu_name, markdown_header, markdown_row, peak_megabytes

import yomifuda
from yomifuda.core.executor import worker_count

GOAL_MS, GOAL_TOGETHER_MS, GOAL_DOCUMENTS = 200, 1000, 100_000  # a larger collection has no goal
READ_AFTER_EDITS = ("overview", "summary", "themes", "suggested words", "search for a reader", "glossary")
ADDED = 100
SECONDS_PER_CALL, SECONDS_TOGETHER = 2, 30
Calls = dict[str, Callable[[], object]]


class Client:
    """One browser: a connection that stays open, and a reader who answers through it."""

    def __init__(self, port: int, trial: Trial, reader: str) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=60)
        self.trial, self.rows, self.reader, self.chance = trial, trial.rows, reader, random.Random(reader)
        self.answers: dict[str, bool] = {}
        self.tags = [tag["label"] for tag in self.call("/api/overview")["tags"]]
        self.themes = [theme["name"] for theme in self.call("/api/codebook")]
        self.call("/api/readers/add", {"name": reader})
        self.question = self.call("/api/quiz", reader=reader)["question"]

    def call(self, path: str, body: Any = None, **query: object) -> Any:
        method, sent = ("GET", None) if body is None else ("POST", body)
        headers = {"Content-Type": "application/octet-stream"}
        if isinstance(body, dict):
            sent, headers = json.dumps(body).encode(), {"Content-Type": "application/json"}
        self.connection.request(method, f"{path}?{urlencode(query)}", sent, headers)
        reply = self.connection.getresponse()
        content = reply.read()
        if reply.status >= 300:
            raise HTTPException(f"{path}: {reply.status} {content[:200].decode(errors='replace')}")
        return (
            json.loads(content) if content and reply.getheader("Content-Type") == "application/json" else None
        )

    def answer(self) -> None:
        term, known = self.question or f"term{len(self.answers)}", self.chance.random() < 0.5
        self.question = self.call("/api/answer", {"term": term, "known": known}, reader=self.reader)[
            "question"
        ]
        self.answers[term] = known

    def calls(self) -> Calls:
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
            "edits": lambda: call("/api/edits"),
            "columns": lambda: (call("/api/columns"), call("/api/columns/shareable")),
            "upkeep": lambda: call("/api/upkeep"),
        }

    def edits(self) -> Calls:
        """The owner's, which are timed alone."""
        call, pick = self.call, self.chance.choice

        return {
            "write a definition": lambda: call(
                "/api/glossary/define", {"term": pick(self.tags), "definition": pick(self.rows)["text"]}
            ),
            "rename a topic": lambda: call(
                "/api/topics/rename", {"topic": 1, "label": pick(self.rows)["id"]}
            ),
            "correct a document": lambda: call(
                "/api/document/edit", {"id": pick(self.rows)["id"], "add": [pick(self.tags)]}
            ),
            "edit a theme": lambda: call(
                "/api/themes/edit", {"name": pick(self.themes), "add": [pick(self.tags)]}
            ),
        }

    def slow_calls(self) -> Calls:
        """Those that have no goal."""
        call, where, seeds = self.call, json.dumps(["date", self.trial.exported]), iter(range(1, 1000))

        def upload() -> None:
            call("/api/upload", self.trial.new_rows(ADDED, next(seeds)).read_bytes(), name="rows.jsonl")

        def add() -> None:
            upload()
            call("/api/preview/add")
            call("/api/add", {})
            while (job := call("/api/job"))["state"] == "running":
                time.sleep(0.05)
            if job["error"]:
                raise HTTPException(job["error"])

        return {
            "download rows": lambda: call("/api/export", format="csv", where=where),
            "download the workbook": lambda: call("/api/export/findings", where=where),
            "download the report": lambda: call("/api/export/report", by="rating"),
            "make a theme and undo it": lambda: (
                call("/api/themes/edit", {"name": f"{self.chance.choice(self.tags)} 1"}),
                call("/api/undo", {}),
            ),
            "search for a new phrase": lambda: call(
                "/api/search", q=f'"{self.chance.choice(self.rows)["text"][:8]}"'
            ),
            "ban a tag": lambda: call("/api/tags/ban", {"tag": self.tags.pop()}),
            f"upload, preview and add {ADDED} rows": add,
            "the first page after that": lambda: (call("/api/overview"), call("/api/themes")),
        }


@contextmanager
def serving(store: Path) -> Iterator[tuple[psutil.Process, int]]:
    """The server and its port."""
    log = store.with_suffix(".log")
    with log.open("wb") as errors:
        command = [sys.executable, "-m", "yomifuda", "serve", str(store), "--port", "0"]
        server = psutil.Popen(command, stderr=errors, env=os.environ | {"YOMIFUDA_TOKEN": ""})
    try:
        deadline = time.monotonic() + 60
        while not (address := re.search(r"http://127\.0\.0\.1:(\d+)/", log.read_text())):
            if server.poll() is not None or time.monotonic() > deadline:
                raise SystemExit("the server did not start")
            time.sleep(0.1)
        while server.cpu_percent(1) > 2:
            pass
        print(f"Warm after {cpu_seconds(server):.1f} s of CPU, at {peak_megabytes(server.pid)} MB")
        yield server, int(address[1])
    finally:
        server.terminate()
        server.wait(30)
        sys.stderr.write(log.read_text())


def cpu_seconds(server: psutil.Process) -> float:
    return float(sum(server.cpu_times()[:2]))


def milliseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)


def time_each(server: psutil.Process, calls: Calls, count: int, goal: float) -> list[str]:
    names = "Call", "Calls", "First (ms)", "Median (ms)", "95th percentile (ms)", "Mean CPU (ms)", "Peak (MB)"
    print(f"\n{markdown_header(names)}")
    faults = []
    for name, call in calls.items():
        deadline, times, start = time.monotonic() + SECONDS_PER_CALL, [], cpu_seconds(server)
        try:
            while len(times) < count and time.monotonic() < deadline:
                times.append(milliseconds(call))
        except HTTPException as error:
            faults.append(str(error))
            continue
        figures = [
            times[0],
            *np.percentile(times, [50, 95]),
            1000 * (cpu_seconds(server) - start) / len(times),
        ]
        row = [name, len(times), *(f"{figure:.0f}" for figure in figures), peak_megabytes(server.pid)]
        print(markdown_row(row), flush=True)
        if figures[2] > goal:
            faults.append(f"{name} is over the goal of {goal} ms")
    return faults


def time_after_edits(client: Client) -> None:
    times = {}
    for name in READ_AFTER_EDITS:
        for edit in client.edits().values():
            edit()
        times[name] = milliseconds(client.calls()[name])
    print("\nAfter those edits:", "; ".join(f"{name} {taken:.0f} ms" for name, taken in times.items()))


def run_together(port: int, trial: Trial, clients: int, count: int) -> list[str]:
    """Every other client answers at every other call."""
    times, errors, start = [], [], time.monotonic()

    def visit(number: int) -> Client:
        client = Client(port, trial, f"client {number}")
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
    with yomifuda.load(trial.store) as collection:
        stored = collection.readers()
    lost = sum(len(client.answers.items() - stored[client.reader].items()) for client in visitors)
    print(
        f"\n{clients} clients at once: {len(times):,} calls in {seconds:.1f} s, "
        f"95th percentile {np.percentile(times, 95):.0f} ms, {len(errors)} errors, "
        f"{lost} of {sum(len(client.answers) for client in visitors)} answers lost"
    )
    is_slow = trial.size <= GOAL_DOCUMENTS and np.percentile(times, 95) > GOAL_TOGETHER_MS
    return [
        *errors[:5],
        *([f"{lost} answers were lost"] if lost else []),
        *([f"{clients} clients are over the goal of {GOAL_TOGETHER_MS} ms"] if is_slow else []),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a corpus to grow, or a kept collection")
    parser.add_argument("--documents", type=int, default=GOAL_DOCUMENTS)
    parser.add_argument("--calls", type=int, default=40, help="of each kind, and then by each client")
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the collection that is built")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trial, count = Trial(options.source, options.documents, 1, Path(folder), options.keep), options.calls
        print(f"{trial.name}; {cpu_name()}, {worker_count(None)} cores")
        with serving(trial.store) as (server, port):
            owner, goal = Client(port, trial, "owner"), GOAL_MS if trial.size <= GOAL_DOCUMENTS else np.inf
            faults = time_each(server, owner.calls(), count, goal)
            if options.clients:
                faults += run_together(port, trial, options.clients, count)
                owner.connection.close()  # the server has dropped it as idle, and it opens again by itself
            faults += time_each(server, owner.edits(), count, goal)
            time_after_edits(owner)
            faults += time_each(server, owner.slow_calls(), min(count, 5), np.inf)
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
