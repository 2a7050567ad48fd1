import random
import sqlite3
from contextlib import closing

import pytest

import yomifuda
from yomifuda.core.errors import StoreError


def run(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(statement)


def overwrite(path, original):
    with yomifuda.load(original) as collection:
        collection.save(path, overwrite=True)


@pytest.mark.parametrize("size", [0, 80, 5000, 16384, 100_000, -16384])
def test_a_truncated_file_is_refused_and_can_be_overwritten(path, original, state, size):
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(StoreError, match=r"damaged|not a yomifuda"):
        state(path)
    overwrite(path, original)
    assert state(path) == state(original)


@pytest.mark.parametrize("marker", ["年末に十二年".encode(), b'"label": ', b"CREATE TABLE cells"])
@pytest.mark.parametrize("bit", [1, 128])
def test_a_flipped_bit_is_noticed_and_can_be_overwritten(path, original, state, marker, bit):
    path.write_bytes(path.read_bytes().replace(marker, marker[:2] + bytes([marker[2] ^ bit]) + marker[3:]))
    with pytest.raises(StoreError, match="damaged"):
        state(path)
    overwrite(path, original)
    assert state(path) == state(original)


def test_random_flips_raise_only_our_errors(path, state):
    data, rng, noticed = path.read_bytes(), random.Random(1), 0
    used = [place for place, byte in enumerate(data) if byte]
    for _ in range(60):
        damaged = bytearray(data)
        for place in rng.sample(used, 3):
            damaged[place] ^= 1 << rng.randrange(8)
        path.write_bytes(damaged)
        try:
            state(path)
        except yomifuda.YomifudaError:
            noticed += 1
    assert noticed > 10


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE postings SET data = zeroblob(length(data))",
        "UPDATE arrays SET data = zeroblob(length(data))",
        "UPDATE cells SET position = position + 100000",
        "DELETE FROM documents",
        "DROP TABLE arrays",
    ],
)
def test_altered_tables_are_noticed(path, state, statement):
    run(path, statement)
    with pytest.raises(StoreError, match="damaged"):
        state(path)


@pytest.mark.parametrize("kind", ["text", "database", "newer"])
def test_other_files_are_neither_opened_nor_overwritten(path, original, kind):
    if kind == "text":
        path.write_text("id,text\n" * 100)
    else:
        run(path, "PRAGMA user_version = 999" if kind == "newer" else "PRAGMA application_id = 0")
    before = path.read_bytes()
    for action in (lambda: yomifuda.load(path), lambda: overwrite(path, original)):
        with pytest.raises(StoreError, match="newer yomifuda" if kind == "newer" else "not a yomifuda"):
            action()
    assert path.read_bytes() == before


def test_saving_never_overwrites_unasked(path, original):
    with yomifuda.load(original) as collection, pytest.raises(StoreError, match="--force"):
        collection.save(path)


def test_loading_a_missing_file_makes_none(tmp_path):
    with pytest.raises(StoreError, match="no collection"):
        yomifuda.load(tmp_path / "none")
    assert not list(tmp_path.iterdir())
