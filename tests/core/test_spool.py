import numpy as np

import yomifuda
from yomifuda.core import spool
from yomifuda.samples import sample_path


def is_on_disk(values):
    while isinstance(values, np.ndarray) and not isinstance(values, np.memmap):
        values = values.base
    return values is not None


def test_arrays_past_the_budget_move_to_disk_unchanged(monkeypatch):
    monkeypatch.setattr(spool, "IN_MEMORY_BYTES", 1000)
    random, keeper = np.random.default_rng(0), spool.Spool()
    arrays = [random.integers(255, size=(size, 3)).astype(kind) for size in range(1, 60) for kind in "Bif"]
    kept = [keeper.keep(values) for values in arrays]
    assert not is_on_disk(kept[0])
    assert is_on_disk(kept[-1])
    for copy, values in zip(kept, arrays, strict=True):
        np.testing.assert_array_equal(copy, values, strict=True)


def test_tags_are_the_same_from_disk(monkeypatch):
    in_memory = yomifuda.tag(sample_path("reviews"))
    monkeypatch.setattr(spool, "IN_MEMORY_BYTES", 0)
    assert yomifuda.tag(sample_path("reviews")) == in_memory
