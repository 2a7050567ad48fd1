"""Time each reader and writer on short reviews: python benchmarks/files.py [ROWS...]"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from common import cpu_name, markdown_header, markdown_row

from yomifuda.cli.tag import SAMPLE
from yomifuda.core.documents import DocumentTags
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.output import OutputFile
from yomifuda.files.rows import Row
from yomifuda.files.tables import file_table

RESULT = DocumentTags(["掃除機", "吸引力", "音"], "掃除機", "")
WRITABLE = ("csv", "tsv", "csv.gz", "jsonl", "parquet", "xlsx")


def microseconds(work: Callable[[], object], count: int) -> str:
    """Processor time for each row."""
    start = time.process_time()
    work()
    return f"{(time.process_time() - start) / count * 1e6:.0f}"


def read(path: Path) -> int:
    return sum(1 for _ in file_table(path, ColumnChoice()).documents())


def write(path: Path, rows: list[Row]) -> None:
    OutputFile(path).write({name: name for name in rows[0].fields()}, ((row, RESULT) for row in rows))


def copy(path: Path, count: int) -> None:
    table = file_table(path, ColumnChoice())
    rows = table.rows_with([RESULT] * count)
    OutputFile(path.with_stem("copy")).write(table.headings, rows, origin=table.origin)


def measure(folder: Path, count: int) -> dict[str, tuple[str, str]]:
    sample = [row for _, row, _ in file_table(SAMPLE, ColumnChoice()).records()]
    # Distinct texts, or formats that share equal strings would look quicker than they are.
    rows = [
        Row("", {**row.fields(), "id": f"r{number}", "text": f"{row.fields()['text']}{number}"})
        for number, row in enumerate(islice(cycle(sample), count))
    ]
    times = {}
    for extension in WRITABLE:
        path = folder / f"rows.{extension}"
        writing = microseconds(partial(write, path, rows), count)
        times[extension] = microseconds(partial(read, path), count), writing
    (folder / "rows.json").write_bytes(b"[%b]" % b",\n".join(row.as_json() for row in rows))
    (folder / "rows.txt").write_bytes("\n".join(row.fields()["text"] for row in rows).encode())
    for extension in ("json", "txt"):
        times[extension] = microseconds(partial(read, folder / f"rows.{extension}"), count), "-"
    times["xlsx, read and copied"] = "-", microseconds(partial(copy, folder / "rows.xlsx", count), count)
    return times


def main() -> None:
    counts = [int(count) for count in sys.argv[1:]] or [1_000, 200_000]
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder), 10)  # pays for the imports
        results = [measure(Path(folder), count) for count in counts]
    print(f"Microseconds a row on {cpu_name()}\n")
    print(
        markdown_header(["Format", *(f"{step} {count:,}" for count in counts for step in ("Read", "Write"))])
    )
    for name in results[0]:
        print(markdown_row([name, *(figure for times in results for figure in times[name])]))


if __name__ == "__main__":
    main()
