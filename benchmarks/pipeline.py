"""Race `yomifuda tag`, file to file, against a script with fugashi and tomotopy. Needs the `bench` extra.

Each side is a whole process that may use every core. The runs alternate, and the median time counts.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import cpu_name, markdown_header, markdown_row

from yomifuda.core.executor import worker_count
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.tables import file_table

PEER = "fugashi + tomotopy"
TAGS = 3


def copy_text(corpus: Path, target: Path) -> int:
    """Titles and texts only, so that neither side learns from the corpus's own tags. Returns the rows."""
    documents = list(file_table(corpus, ColumnChoice()).documents())
    with target.open("w", encoding="utf-8", errors="replace") as file:
        for document in documents:
            print(json.dumps({"title": document.title, "text": document.text}, ensure_ascii=False), file=file)
    return len(documents)


def commands(source: Path, target: Path, topics: int, iterations: int) -> dict[str, list[object]]:
    settings = {"topics": topics, "alpha": 0.01, "beta": 0.01, "iterations": iterations}
    ours = [sys.executable, "-m", "yomifuda", "tag", source, "-o", target, "-n", TAGS]
    same_settings = [f"--{name}={value}" for name, value in settings.items()]
    peer_script = Path(__file__).with_name("peer_script.py")
    return {
        "yomifuda, same settings": [*ours, "--method=term-score", *same_settings],
        "yomifuda, defaults": ours,
        PEER: [sys.executable, peer_script, source, target, json.dumps(settings | {"n": TAGS})],
    }


def seconds_for(command: list[object], target: Path, rows: int) -> float:
    target.unlink(missing_ok=True)
    start = time.perf_counter()
    done = subprocess.run([str(part) for part in command], capture_output=True)
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(done.stderr.decode(errors="replace"))
    if target.read_bytes().count(b"\n") != rows:
        sys.exit(f"rows were lost by {command}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="any file that `yomifuda tag` reads")
    parser.add_argument("--topics", type=int, default=30)
    parser.add_argument("--iterations", type=int, default=300)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        rows = copy_text(options.corpus, source)
        print(f"{cpu_name()}, {worker_count(None)} cores")
        print(f"{options.corpus.name}: {rows:,} documents, {source.stat().st_size / 1e6:.1f} MB\n")
        racers = commands(source, target, options.topics, options.iterations)
        for name in racers.keys() - {PEER}:  # kernels compile once per install, so that is not timed
            seconds_for(racers[name], target, rows)
        times: dict[str, list[float]] = {name: [] for name in racers}
        for _ in range(options.repeats):
            for name, command in racers.items():
                times[name].append(seconds_for(command, target, rows))

    print(markdown_header(["Program", "Seconds", "Range", "Times as fast"]))
    for name, seconds in times.items():
        median = statistics.median(seconds)
        ratio = statistics.median(times[PEER]) / median
        print(markdown_row([name, f"{median:.1f}", f"{min(seconds):.1f}-{max(seconds):.1f}", f"{ratio:.1f}"]))


if __name__ == "__main__":
    main()
