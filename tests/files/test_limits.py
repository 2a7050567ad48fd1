import gzip
import json
import re
import subprocess
import sys

import pytest

from yomifuda import InputError
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.source import DEEPEST_JSON, LONGEST_ROW, MOST_COLUMNS
from yomifuda.files.tables import object_table

MEGABYTE = 1 << 20
CAP = 400 * MEGABYTE
CAPPED = f"""
import resource
resource.setrlimit(resource.RLIMIT_AS, ({CAP}, {CAP}))
from yomifuda.cli import main
main()
"""
# The start of each file, what repeats until it unpacks to more than the cap, and the cause.
ENDLESS = {
    "line.txt.gz": (b"", b"a", "characters"),
    "cell.csv.gz": (b'id,text\n1,"', b"a" * 999 + b"\n", "line 2.*open quote"),
    "commas.csv.gz": (b"", b",", "characters"),
    "row.jsonl.gz": (b'{"text": "', b"a", "characters"),
    "item.json.gz": (b'[{"text": "', b"a", "characters"),
    "deep.json.gz": (b"", b"[", "nested"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is only enforced on Linux")
@pytest.mark.parametrize("name", ENDLESS)
def test_an_endless_row_is_refused_under_a_memory_cap(tmp_path, name):
    start, unit, cause = ENDLESS[name]
    block = gzip.compress(unit * (MEGABYTE // len(unit)))
    (tmp_path / name).write_bytes(gzip.compress(start) + block * (2 * CAP // MEGABYTE))
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, "tag", tmp_path / name], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert re.fullmatch(f"Error: .*{name}.*{cause}.*\n", done.stderr)


def test_the_most_columns(table_of):
    def content(count):
        return f"text{',x' * (count - 1)}\n{'a,' * (count - 1)}a\n"

    assert len(table_of("a.csv", content(MOST_COLUMNS)).headings) == MOST_COLUMNS
    with pytest.raises(InputError, match="16,384 columns"):
        table_of("b.csv", content(MOST_COLUMNS + 1))
    with pytest.raises(InputError, match="16,384 columns"):
        table_of("c.jsonl", json.dumps(dict.fromkeys(range(MOST_COLUMNS + 1))))


def test_the_deepest_json(table_of):
    def content(depth):
        return f'{{"text": "a", "x": {"[" * (depth - 1)}{"]" * (depth - 1)}}}'

    assert list(table_of("a.jsonl", content(DEEPEST_JSON)).headings) == ["text", "x"]
    with pytest.raises(InputError, match="nested too deeply"):
        table_of("b.jsonl", content(DEEPEST_JSON + 1))


def test_the_longest_document():
    documents = object_table(["a" * LONGEST_ROW, "a" * (LONGEST_ROW + 1)], ColumnChoice()).documents()
    assert len(next(documents).text) == LONGEST_ROW
    with pytest.raises(InputError, match=r"texts\[1\]: longer than"):
        next(documents)
