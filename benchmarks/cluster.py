"""Who does the work of `yomifuda tag --cluster`, file to file, with two worker processes on 127.0.0.1.

It tags a collection and one a fifth as large, so that fixed costs show. Needs Linux or macOS.
"""

import argparse
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from common import command_usage, cpu_name, grown_corpus, markdown_header, markdown_row, write_corpus
from distributed import Client, LocalCluster

POOL = 100_000  # distinct documents


class Run(NamedTuple):
    seconds: float
    caller: float  # these three are CPU seconds
    scheduler: float
    workers: float
    peak_bytes: int  # of the caller


def run(client: Any, *arguments: object) -> Run:
    """The scheduler runs in this process, which otherwise waits."""

    def clocks() -> tuple[float, float, float]:
        return time.perf_counter(), time.process_time(), sum(client.run(time.process_time).values())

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
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    print(f"{cpu_name()}, documents of {sum(map(len, texts)) / len(texts):.0f} characters\n")
    cpu = [f"{name}, CPU s" for name in ("Caller", "Scheduler", "Workers")]
    print(markdown_header(["Documents", "Seconds", *cpu, "Caller and scheduler", "Caller's peak"]))
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(
            n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **loopback
        ) as cluster,
        Client(cluster) as client,
    ):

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
