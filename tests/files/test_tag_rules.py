import pytest

from yomifuda import OptionError
from yomifuda.core.settings import Settings
from yomifuda.files.wordlists import load_merges
from yomifuda.options import settings_of

MERGES = {"電池": ["バッテリー", "battery"]}


@pytest.mark.parametrize(
    "given",
    [
        [MERGES],
        [[" 電池 = バッテリー | battery "]],
        [["電池＝バッテリー｜battery"]],
        [["電池=バッテリー"], None, {"電池": "battery"}],
    ],
)
def test_merges_from_values(given):
    assert load_merges(*given) == MERGES


@pytest.mark.parametrize(
    "content", ["電池=バッテリー\n\n電池=battery\n", "term,aliases\n電池,バッテリー|battery\n"]
)
def test_merges_from_a_file(tmp_path, content):
    (tmp_path / "merges.txt").write_bytes(content.encode())
    assert load_merges(tmp_path / "merges.txt") == MERGES


@pytest.mark.parametrize("rule", ["a", "a=", " =b", "a=|"])
def test_a_merge_needs_both_sides(rule):
    with pytest.raises(OptionError, match="TAG=OTHER"):
        load_merges([rule])


@pytest.mark.parametrize(
    "rules",
    [
        {"ban": ["Wi-Fi"], "want": ["wifi"]},
        {"ban": ["a"], "merge": {"a": ["b"]}},
        {"merge": {"a": ["c"], "b": ["c"]}},
        {"merge": {"a": ["b"], "b": ["c"]}},
    ],
)
def test_contradictions_are_refused(rules):
    with pytest.raises(OptionError, match="both"):
        settings_of(rules, Settings())
