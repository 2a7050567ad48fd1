import warnings
from collections import Counter

import pytest
from hypothesis import given as for_all
from hypothesis import reject, settings
from hypothesis import strategies as st

from tagging.running import given, run, tags
from yomifuda import OptionError
from yomifuda.core.documents import NO_TERMS, NO_TEXT, Document
from yomifuda.core.errors import InputError
from yomifuda.core.settings import METHODS

pytestmark = pytest.mark.parametrize("method", METHODS)

REVIEW = Document("炊飯器の内釜が重い。炊飯器の蓋は洗いやすい。", "炊飯器")


def commonest(rows, count):
    return [tag for tag, _ in Counter(tag for row in rows for tag in row).most_common(count)]


def test_ban(texts, method):
    banned = commonest(tags(texts, method=method), 3)
    assert not given(texts, method=method, ban=banned) & set(banned)


def test_a_ban_covers_every_spelling(method):
    assert tags(["サーバー、電池"], method=method, ban=["ｻｰﾊﾞ"], want=["電池"]) == [["電池"]]


@pytest.mark.parametrize("is_new", [True, False])
def test_merge(texts, method, is_new):
    first, second = commonest(tags(texts, method=method), 2)
    name, others = ("統合先", [first, second]) if is_new else (first, [second])
    rows = tags(texts, method=method, merge={name: others})
    assert max(row.count(name) for row in rows) == 1
    assert not {tag for row in rows for tag in row} & set(others)


def test_want(texts, method):
    rows = tags([*texts, texts[0] + "あとは風鈴も。"], method=method, want=["風鈴"], n=1)
    assert [i for i, row in enumerate(rows) if row == ["風鈴"]] == [len(texts)]


def test_labels_are_distinct(texts, method):
    for documents in (texts, [REVIEW] * 30):
        tagging = run(documents, method=method, topics=25)
        assert len({topic.label for topic in tagging.all_topics} - {""}) == 25
        sizes = Counter(result.topic for result in tagging if result.topic)
        assert sizes == {topic.label: topic.size for topic in tagging.topics}


@pytest.mark.parametrize("count", [1, 5, 1000])
def test_identical_documents_are_tagged(method, count):
    rows = tags([REVIEW] * count, method=method)
    assert len(rows) == count
    assert all(row and set(row) <= {"炊飯器", "内釜", "蓋"} for row in rows)


def test_five_documents_are_tagged(texts, method):
    assert all(tags(texts[:5], method=method))


@pytest.mark.parametrize("others", [[], [REVIEW]])
def test_untagged_documents_say_why(method, others):
    results = list(run(["", " \n", "それはそうです", "電池", *others], method=method, stopwords=["電池"]))
    assert [result[:3] for result in results[:4]] == [([], "", NO_TEXT)] * 2 + [([], "", NO_TERMS)] * 2


def test_no_documents(method):
    with pytest.raises(InputError, match="no documents"):
        run([], method=method)


@pytest.mark.parametrize("tagged", [0, 1])
@pytest.mark.parametrize("sampled", [50, 20_000])
def test_workers_and_shards_do_not_change_the_result(texts, method, tagged, sampled, monkeypatch):
    monkeypatch.setattr("yomifuda.lda.consensus._SAMPLE_DOCUMENTS", sampled)
    monkeypatch.setattr("yomifuda.tagging.default.boilerplate._SAMPLE_DOCUMENTS", sampled)
    monkeypatch.setattr("yomifuda.tagging.default.own_tags._MOST_DOCUMENTS", sampled // 2)
    monkeypatch.setattr("yomifuda.tagging.labels._LABEL_DOCUMENTS", sampled)
    documents = [Document(text, tags=("家電",) * tagged * (i % 5 == 0)) for i, text in enumerate(texts)]
    whole = run(documents, method=method, why=True)
    for workers, characters in ((2, 4000), (8, 700)):
        monkeypatch.setattr("yomifuda.text.mentions._SHARD_CHARACTERS", characters)
        cut = run(documents, method=method, workers=workers, why=True)
        assert len(cut.shards.sizes) > len(whole.shards.sizes)
        assert list(cut) == list(whole)
        assert cut.all_topics == whole.all_topics


WORDS = st.sampled_from(
    "電池|空気清浄機|清浄機|故障|ない|の|、|。|\n| |no |leaks |message queue |Go|U.S.|Wi-Fi|3|<b>|ー".split(
        "|"
    )
)
PHRASES = WORDS | st.text(max_size=4)
TEXTS = st.lists(PHRASES, max_size=10).map("".join)
LISTS = st.lists(PHRASES, max_size=2)
DOCUMENTS = st.lists(st.builds(Document, TEXTS, TEXTS, LISTS.map(tuple)), min_size=1, max_size=6)
OPTIONS = st.fixed_dictionaries(
    {"n": st.integers(1, 5)},
    optional={
        "topics": st.integers(1, 5),
        "seed": st.integers(0, 2**32),
        **dict.fromkeys(["stopwords", "ban", "want"], LISTS),
        **dict.fromkeys(["merge", "terms"], st.dictionaries(PHRASES, LISTS, max_size=2)),
    },
)


@settings(max_examples=50)
@for_all(documents=DOCUMENTS, options=OPTIONS)
def test_any_documents_and_options(method, documents, options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            results = list(run(documents, method=method, why=True, iterations=2, **options))
        except (InputError, OptionError):  # such as lists that contradict each other
            reject()
    assert len(results) == len(documents)
    for result in results:
        assert len(set(result.tags)) == len(result.tags) <= options["n"]
        assert bool(result.tags) != bool(result.why_untagged)


def test_a_label_is_in_most_of_its_topics_documents(texts, method):
    results = list(run(texts, method=method, iterations=None))
    fitting = [
        any(tag in text for tag in result.topic.split(" / "))
        for text, result in zip(texts, results, strict=True)
    ]
    assert sum(fitting) > 0.5 * len(texts)
