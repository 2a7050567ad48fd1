import subprocess
import sys

import numpy as np
import pytest

import yomifuda


def test_mappings_and_paths_get_the_same_tags(reviews, reviews_file):
    tags = yomifuda.tag(reviews)
    assert len(tags) == len(reviews)
    assert max(map(len, tags)) == 3
    assert tags == yomifuda.tag(reviews_file) == yomifuda.tag(str(reviews_file))


def test_strings_come_from_any_iterable(reviews):
    texts = [row["text"] for row in reviews]
    renamed = [{"a": text, "b": text[::-1]} for text in texts]
    assert (
        yomifuda.tag(iter(texts)) == yomifuda.tag(np.array(texts)) == yomifuda.tag(renamed, text_column="a")
    )


def test_missing_values_are_empty_documents(reviews):
    tags = yomifuda.tag([None, float("nan"), "", *(row["text"] for row in reviews)], n=1)
    assert tags[:3] == [[], [], []]
    assert len(tags[3]) == 1


def test_terms_and_stopwords(reviews):
    results = yomifuda.tag(reviews, n=50, terms={"Rice cooker": ["炊飯器"]}, stopwords=["掃除機"])
    tags = {name for result in results for name in result}
    assert "Rice cooker" in tags
    assert not tags & {"掃除機", "炊飯器"}


def test_details_explain_the_same_tags(reviews):
    results = yomifuda.tag_details(reviews)
    assert [result.tags for result in results] == yomifuda.tag(reviews)
    assert all([detail.tag for detail in result.details] == result.tags for result in results)


def test_tag_rules(reviews):
    results = yomifuda.tag(reviews, n=50, ban=["掃除機"], merge={"Rice cooker": ["炊飯器"]})
    tags = {name for result in results for name in result}
    assert "Rice cooker" in tags
    assert not tags & {"掃除機", "炊飯器"}


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ("音が静かな掃除機です。", "not one string"),
        ("", "not one string"),
        ({"text": "掃除機"}, "not a dict"),
        (b"text", "not a bytes"),
        (None, "not a NoneType"),
        ([], "empty"),
        (["掃除機", b"text"], r"texts\[1\]"),
        ("missing.csv", "cannot read missing.csv"),
    ],
)
def test_unusable_texts_are_a_clear_error(texts, cause):
    with pytest.raises(yomifuda.InputError, match=cause):
        yomifuda.tag(texts)


@pytest.mark.parametrize(
    "options",
    [
        {"topics": 0},
        {"topic": 3},
        {"method": "best"},
        {"terms": [1]},
        {"want": [1]},
        {"merge": ["a"]},
        {"why": True},
    ],
)
def test_bad_options_are_a_clear_error(options):
    with pytest.raises(yomifuda.OptionError, match=next(iter(options))):
        yomifuda.tag(["掃除機"], **options)


def test_a_script_needs_no_main_guard(reviews_file, reviews, tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import sys, yomifuda\nprint(len(yomifuda.tag(sys.argv[1], workers=2)))\n")
    printed = subprocess.check_output([sys.executable, script, reviews_file], text=True, timeout=300)
    assert printed.split() == [str(len(reviews))]


def test_a_collection_is_built_saved_and_grown(reviews, tmp_path):
    path = tmp_path / "reviews.yomi"
    with yomifuda.build(reviews, n=2) as built:
        assert built.path is None
        assert [built.get(row["id"]).tags for row in reviews] == yomifuda.tag(reviews, n=2)
        built.save(path)
        assert built.add([{"id": "new", "text": "炊飯器に象の絵があります。"}]).added == 1
    with yomifuda.load(str(path)) as loaded:
        assert len(loaded) == len(reviews) + 1
        assert [hit.id for hit in loaded.search("象")] == ["new"]


def test_loading_another_file_is_a_clear_error(reviews_file):
    with pytest.raises(yomifuda.StoreError, match="not a yomifuda collection"):
        yomifuda.load(reviews_file)
