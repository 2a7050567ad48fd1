import tempfile

import numpy as np
import pytest

import yomifuda
from yomifuda.core import spool
from yomifuda.samples import sample_path


def test_values_past_the_budget_move_to_disk_unchanged(monkeypatch):
    monkeypatch.setattr(spool, "IN_MEMORY_BYTES", 1000)
    random, keeper = np.random.default_rng(0), spool.Spool()
    arrays = [random.integers(255, size=(size, 3)).astype(kind) for size in range(1, 60) for kind in "Bif"]
    kept = [keeper.keep(values) for values in arrays]
    del keeper
    assert kept[0].load() is arrays[0]
    assert kept[-1].load() is not arrays[-1]
    for each, values in zip(kept, arrays, strict=True):
        np.testing.assert_array_equal(each.load(), values, strict=True)
        assert each.load().flags.writeable


def test_tags_are_the_same_from_disk(monkeypatch):
    in_memory = yomifuda.tag(sample_path("reviews"))
    monkeypatch.setattr(spool, "IN_MEMORY_BYTES", 0)
    assert yomifuda.tag(sample_path("reviews")) == in_memory


def test_a_temporary_folder_that_cannot_be_written(monkeypatch, tmp_path):
    monkeypatch.setattr(spool, "IN_MEMORY_BYTES", 0)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    with pytest.raises(yomifuda.OutputError, match="temporary"):
        yomifuda.tag(["音が良い"])
