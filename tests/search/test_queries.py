import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import yomifuda
from yomifuda.search.snippets import Marks, Snippets
from yomifuda.text.listed import ListedTerms, term_keys

TERMS = {"Kubernetes": ["k8s"], "スマートフォン": ["携帯端末"]}
TEXTS = [
    "C++ のテンプレート",
    "C# と C の違い",
    "Node.js でサーバを書く",
    'He said "hello" twice',
    "This is NOT a drill",
    "50% 引き",
    "①㈱…ｶﾞｲﾄﾞ㍿の配送が遅かった",
    "公開鍵暗号の仕組み",
    "ｲﾔﾎﾝが壊れました",
    "The workers were running queues",
    "k8s の運用",
    "携帯端末の画面",
    "長い前置きです。" * 60 + "😀最後にキリンが来た。",
    "イヤホンが壊れて返品",
]


@pytest.fixture(scope="module")
def collection():
    rows = [{"id": number, "text": text} for number, text in enumerate(TEXTS)]
    with yomifuda.build(rows, terms=TERMS, topics=2, iterations=10) as built:
        yield built


@pytest.mark.parametrize(
    ("query", "number", "marked"),
    [
        ("C++", 0, "C++"),
        ("c#", 1, "C#"),
        ("node.js", 2, "Node.js"),
        ("サーバー", 2, "サーバ"),
        ('"', 3, '"'),
        ("NOT", 4, "NOT"),
        ("%", 5, "%"),
        ("配送", 6, "配送"),
        ("ガイド", 6, "ｶﾞｲﾄﾞ"),
        ("遅い", 6, "遅かっ"),
        ("暗号", 7, "暗号"),
        ("イヤフォン", 8, "ｲﾔﾎﾝ"),
        ("壊れる", 8, "壊れ"),
        ("run", 9, "running"),
        ("queue", 9, "queues"),
        ("キリン", 12, "キリン"),
    ],
)
def test_found_and_highlighted(collection, query, number, marked):
    hit = collection.search(query)[0]
    assert hit.id == str(number)
    assert {hit.snippet[start:end] for start, end in hit.highlights} == {marked}


@pytest.mark.parametrize(
    ("query", "number", "marked"), [("kubernetes", 10, "k8s"), ("スマートフォン", 11, "携帯端末")]
)
def test_listed_spellings(collection, query, number, marked):
    [hit] = collection.search(query)
    assert (hit.id, [hit.snippet[start:end] for start, end in hit.highlights]) == (str(number), [marked])


@pytest.mark.parametrize("query", ["_", "\\", "*", "';", "\0", "\ud800", "象"])
def test_no_character_is_an_operator(collection, query):
    assert collection.search(query) == []


@settings(max_examples=100)
@given(st.text() | st.text('配送のC+"%ｶﾞ. -\0\u200b'), st.sampled_from(["any", "all"]))
def test_any_query_gives_ordered_highlights_within_the_snippet(collection, query, match):
    for hit in collection.search(query, 3, match=match):
        edges = [edge for span in hit.highlights for edge in span]
        assert edges == sorted(set(edges))
        assert all(0 <= edge <= len(hit.snippet) for edge in edges)


def test_more_like_this(collection):
    assert [hit.id for hit in collection.similar(8)] == ["13"]


@pytest.mark.parametrize(
    ("text", "opening"),
    [
        ("前置きです。「良い。」と標的は言った。", "「良い。」と"),
        ("It is done. The U.S. 標的 moved.", "The U.S."),
        ("A line that is\nwrapped at the 標的.", "wrapped"),
    ],
)
def test_a_snippet_opens_with_its_sentence_or_line(text, opening):
    assert Snippets([text], Marks({}, {0: "標的"}, ListedTerms({}))).at(0).text.startswith(opening)


def test_a_snippet_is_the_same_whatever_texts_are_analysed_with_it():
    texts = ["", "😀ｶﾞｲﾄﾞの標的", "```\n標的 <b", "東京都 b> 標的", "京都\0と京都。" * 200, "標", "的"] * 4
    key = int(term_keys(["京都"])[0])
    marks = Marks({key: 1.0}, {key: "京都", 0: "標的"}, ListedTerms({}))
    together = [Snippets(texts, marks).at(place) for place in range(len(texts))]
    assert together == [Snippets([text], marks).at(0) for text in texts]
    assert sum(bool(snippet.highlights) for snippet in together) == 16
