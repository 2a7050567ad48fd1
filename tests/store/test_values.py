import sqlite3
from contextlib import closing

import numpy as np
import pytest

import yomifuda
from yomifuda.cli.tag import SAMPLE
from yomifuda.core import lists
from yomifuda.store import documents, schema, values, writing
from yomifuda.text import mentions


@pytest.mark.parametrize("shape", [(0, 3), (4, 0), (1, 9), (50, 3)])
def test_an_array_in_many_parts_comes_back_whole(monkeypatch, shape):
    monkeypatch.setattr(values, "_PART_BYTES", 16)
    name, array = "model/term_topic_counts", np.arange(np.prod(shape)).reshape(shape)
    with closing(sqlite3.connect(":memory:")) as connection:
        schema.create(connection)
        values.append_array(connection, name, array)
        assert np.array_equal(values.get_array(connection, name), array)


def test_the_sizes_of_batches_and_blocks_change_no_result(tmp_path, state, monkeypatch):
    def figures(path):
        with yomifuda.load(path) as collection:
            return (
                state(path),
                collection.summary(),
                collection.summary("rating"),
                collection.count(about="音"),
            )

    def build(name):
        with yomifuda.build(SAMPLE, topics=4, iterations=20) as collection:
            collection.save(tmp_path / name)
        return tmp_path / name

    monkeypatch.setattr(mentions, "_SHARD_CHARACTERS", 3000)
    expected = figures(build("usual"))
    monkeypatch.setattr(writing, "_HELD_POSTINGS", 2000)
    monkeypatch.setattr(values, "_KEYS_AT_ONCE", 7)
    monkeypatch.setattr(lists, "_VALUES_AT_ONCE", 100)
    monkeypatch.setattr(documents, "_CELLS_AT_ONCE", 7)
    monkeypatch.setattr(documents, "_ROWS_AT_ONCE", 7)
    assert figures(build("small")) == expected
