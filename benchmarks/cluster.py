"""Who does the work of `yomifuda tag --cluster`, file to file, with two worker processes on 127.0.0.1.

It tags a collection and one a fifth as large, so that fixed costs show. Needs Linux or macOS.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from common import command_usage, cpu_name, grown_corpus, markdown_header, markdown_row, write_corpus
from distributed import Client

POOL = 100_000  # distinct documents
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Run(NamedTuple):
    seconds: float
    caller: float  # these three are CPU seconds
    scheduler: float
    workers: float
    peak_bytes: int  # of the caller


@contextmanager
def started(folder: str) -> Iterator[Any]:
    """A client of a cluster that is started as the manual says."""
    file = str(Path(folder, "scheduler.json"))
    environment = {"MALLOC_TOP_PAD_": str(64 << 20), **os.environ}
    with ExitStack() as stack:
        for words in (["scheduler", "--port", "0"], ["worker", "--nworkers", "2", "--nthreads", "1"]):
            command = [sys.executable, "-m", "dask", *words, "--scheduler-file", file, *LOOPBACK]
            process = subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)
            stack.callback(stack.enter_context(process).terminate)
        with Client(scheduler_file=file) as client:
            client.wait_for_workers(2, timeout=120)
            yield client


def run(client: Any, *arguments: object) -> Run:
    def clocks() -> tuple[float, float, float]:
        workers = sum(client.run(time.process_time).values())
        return time.perf_counter(), client.run_on_scheduler(time.process_time), workers

    before = clocks()
    caller, peak = command_usage("tag", "--cluster", client.scheduler.address, *arguments)
    seconds, scheduler, workers = (now - then for now, then in zip(clocks(), before, strict=True))
    return Run(seconds, caller, scheduler, workers, peak)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=int, default=1_000_000)
    parser.add_argument("--method", default="default")
    given = parser.parse_args()
    texts = [row["text"] for row in grown_corpus(given.corpus, min(POOL, given.documents // 5))]
    print(f"{cpu_name()}, documents of {sum(map(len, texts)) / len(texts):.0f} characters\n")
    cpu = [f"{name}, CPU s" for name in ("Caller", "Scheduler", "Workers")]
    print(markdown_header(["Documents", "Seconds", *cpu, "Caller and scheduler", "Caller's peak"]))
    with tempfile.TemporaryDirectory() as folder, started(folder) as client:

        def tag(count: int) -> Run:
            rows = ({"id": number, "text": text} for number, text in enumerate(islice(cycle(texts), count)))
            source = write_corpus(Path(folder, "in.jsonl"), rows)
            return run(client, source, "-o", Path(folder, "out.jsonl"), "--method", given.method)

        tag(5000)  # loads the dictionaries and the kernels
        counts, peaks = (given.documents // 5, given.documents), []
        for count in counts:
            *seconds, peak = done = tag(count)
            share = 1 - done.workers / sum(seconds[1:])
            cells = [f"{count:,}", *(f"{s:.1f}" for s in seconds), f"{share:.1%}", f"{peak / 1e6:.0f} MB"]
            print(markdown_row(cells), flush=True)
            peaks.append(peak)
    print(
        f"\nThe caller's peak grew by {(peaks[1] - peaks[0]) / (counts[1] - counts[0]):.0f} bytes a document."
    )


if __name__ == "__main__":
    main()
