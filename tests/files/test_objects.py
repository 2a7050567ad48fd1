import pandas as pd
import polars as pl
import pytest

from yomifuda import InputError
from yomifuda.core.documents import Document
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.tables import object_table

COLUMNS = {"良い点": ["軽い", None], "悪い点": ["高い", "重い"], "tags": [["家電"], []]}


def documents(texts, **choice):
    return list(object_table(texts, ColumnChoice(**choice)).documents())


@pytest.mark.parametrize("library", [pd, pl])
def test_a_frame_with_two_text_columns(library):
    expected = [Document("軽い\n高い", "", ("家電",)), Document("重い")]
    assert documents(library.DataFrame(COLUMNS), text=("良い点", "悪い点")) == expected


@pytest.mark.parametrize("series", [pd.Series(["a", None, "c"], [9, 2, 5]), pl.Series(["a", None, "c"])])
def test_a_series_is_read_by_position(series):
    assert documents(series) == [Document("a"), Document(""), Document("c")]


def test_a_lazy_frame_is_refused():
    with pytest.raises(InputError, match="not a LazyFrame"):
        documents(pl.LazyFrame(COLUMNS))


def test_each_of_several_files_has_its_own_columns(tmp_path):
    (tmp_path / "a.csv").write_bytes("感想\n軽い\n".encode())
    (tmp_path / "b.jsonl").write_bytes('{"text": "重い"}'.encode())
    table = object_table(sorted(tmp_path.iterdir()), ColumnChoice())
    assert list(table.documents()) == [Document("軽い"), Document("重い")]
    assert list(table.headings) == ["感想", "text"]
