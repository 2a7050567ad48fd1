"""Which documents a query finds, and in what order."""

import json
import random

import pytest
from click.testing import CliRunner

import yomifuda
from yomifuda.cli.app import app


def built(*texts, **options):
    rows = [{"id": text, "text": text} if isinstance(text, str) else text for text in texts]
    return yomifuda.build(rows, topics=2, iterations=1, method="tf-idf", **options)


def found(collection, query, **options):
    return [hit.id for hit in collection.search(query, 1000, **options)]


@pytest.mark.parametrize(
    ("query", "wanted", "others"),
    [
        ("富士山", ["富士山が見えた"], ["裏の山", "富士の裾野"]),
        ("富士山が見たい", ["富士山だ"], ["裏の山"]),
        ("login.gov", ["Use login.gov now"], ["The login page"]),
        ("駅", ["駅から遠い", "駅前の宿", "京都駅に着く", "駅員さん"], []),
        ("ツール", ["ツールを選ぶ", "ツールバーを開く"], ["スツールに座る"]),
        ("タオル", ["バスタオルがない"], []),
        ("京都", [], ["東京都に住む"]),
        ("パン", ["パン屋に寄る"], ["パンフレットを読む", "スパンが長い"]),
        ("ポート", [], ["インポートする", "サポートに聞く", "レポートを書く"]),
        ("味", ["味が濃い", "塩味だ"], ["意味がない", "興味がある"]),
        ("可能", ["可能性がある"], []),
        ("汚れ", ["汚れが目立つ", "汚れていた"], []),
        ("使いやすい", ["使いやすかった"], ["使いにくい", "毎日使う"]),
        ("子供向け", ["子ども向けの本"], ["子供と行く"]),
        ("サーバー設定画面", ["サーバ設定画面を開く", "新サーバー設定画面"], ["サーバー設定と設定画面"]),
        ("iphone", ["iPhone12 を買う"], []),
        ("locate", ["located here", "Locating it"], ["a good location"]),
        ("cat", [], ["a good location"]),
        ("guest", ["two guests.I left"], []),
        ("NOT", ["not today"], ["another note"]),
        ("12345", ["注文 AB-12345"], ["注文 AB-123456"]),
        ("--force", ["git push --force"], ["git push"]),
        (
            '"battery life"',
            ["Battery  life", "ＢＡＴＴＥＲＹ ＬＩＦＥ"],
            ["life of a battery", "battery lifespan"],
        ),
        ("“静かな部屋”", ["とても静かな部屋でした"], ["部屋は静か", "静かで部屋も広い"]),
        ('"やすかったです"', ["使いやすかったです"], ["やすいです"]),
        ('"て下さ"', ["来て下さい"], ["机の下さ"]),
        ('"to be"', ["not to be"], ["to bed", "be to"]),
        ('"ls -la" files', ["run ls -la", "ls -la lists files"], ["ls files"]),
        ("朝食 -温泉", ["朝食が遅い"], ["朝食と温泉", "朝食と温泉街", "夕食"]),
        ("朝食　－富士山", ["朝食と山"], ["朝食と富士山"]),
        ('room -"no view"', ["room with a view"], ["room with no view"]),
        ("-温泉", ["温泉が良い"], ["朝食"]),
        ("気温 -5", ["気温は -5 度"], []),
        ('5" x 7" frame', ["a frame"], []),
    ],
)
def test_a_query_finds_these_and_no_others(query, wanted, others):
    with built(*wanted, *others, "ほかの文書") as collection:
        assert sorted(found(collection, query)) == sorted(wanted)
        assert all(hit.highlights for hit in collection.search(query))


def test_any_word_or_all():
    texts = "朝食と温泉", "朝食なし", "温泉のみ"
    with built(*texts) as collection:
        assert found(collection, "温泉 朝食")[0] == texts[0]
        assert collection.count("温泉 朝食") == 3
        assert found(collection, "温泉 朝食", match="all") == [texts[0]]
        assert found(collection, "朝食 なし", match="all") == [texts[1]]
        with pytest.raises(yomifuda.OptionError, match="any, all"):
            collection.search("朝食", match="both")


@pytest.mark.parametrize(
    ("word", "denial", "real"),
    [
        ("不満", "不満はない", "音に不満がある。" + "部屋は広い。" * 50),
        ("leak", "no leaks", "It has a leak by the lid"),
    ],
)
def test_a_denied_mention_comes_last_unless_it_is_asked_for(word, denial, real):
    with built(denial, real) as collection:
        assert found(collection, word) == [real, denial]
        assert found(collection, denial) == [denial, real]


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("公開鍵とは", {"text": "前置き。公開鍵とは、誰にでも渡せる値です。"}),
        ("公開鍵って何ですか？", {"title": "公開鍵", "text": "誰にでも渡せる値です。"}),
        ("What is a sidecar?", {"text": "A sidecar is a helper that runs beside the main container."}),
    ],
)
def test_the_page_that_defines_a_word_answers_what_it_is(query, answer):
    with built(
        "私の公開鍵と君の公開鍵と彼の公開鍵とは違う", "my sidecar, your sidecar", answer | {"id": "it"}
    ) as collection:
        assert found(collection, query)[0] == "it"


def test_phrases_and_operators_agree_with_a_scan_after_changes():
    chance, words = random.Random(1), "pump lid kettle filter the of".split()
    texts = list({" ".join(chance.choices(words, k=6)) for _ in range(150)})
    with built(*texts[:100]) as collection:
        collection.add([{"id": text, "text": text} for text in texts[100:]])
        collection.remove(texts[:20])
        for _ in range(60):
            phrase, unwanted = " ".join(chance.choices(words, k=chance.randint(1, 3))), chance.choice(words)
            expected = {text for text in texts[20:] if phrase in text and unwanted not in text}
            assert set(found(collection, f'"{phrase}" -{unwanted}')) == expected


@pytest.mark.parametrize(
    ("query", "match"), [("音 -掃除機", "any"), ("音 静か", "all"), ('"水が"', "any"), ("の", "any")]
)
def test_counts_facets_and_downloads_agree_with_the_hits(reviews, tmp_path, query, match):
    def printed(*arguments):
        lines = CliRunner().invoke(app, [*arguments, "--match", match, "--json"]).stdout.splitlines()
        return sorted(json.loads(line)["id"] for line in lines)

    with yomifuda.build(reviews, iterations=5) as collection:
        collection.save(store := str(tmp_path / "c.yomi"))
        ids, page = sorted(found(collection, query, match=match)), collection.browse(query, match=match)
        assert 0 < len(ids) == page.total == collection.count(query, match=match) < len(reviews)
        assert {sum(group.documents for group in column.groups) for column in page.columns} == {len(ids)}
    assert printed("search", store, *query.split(), "--limit", "999") == ids
    assert printed("export", store, "--query", query) == ids


def test_related_words_are_close_find_more_and_count_as_a_search_does(tmp_path):
    texts = "値段が高い", "価格が高い", "価格は安い", "温泉が広い", "kubelet runs", "a kubelet"
    rows = [{"id": text, "text": text, "shop": number % 2} for number, text in enumerate(texts)]
    with yomifuda.build(rows, topics=2, iterations=1) as collection:
        assert collection.related("値段") == collection.browse("値段").related == [("価格", 2)]
        assert collection.related("値段", where={"shop": 0}) == [("価格", 1)]
        assert (
            collection.related("値段 価格")
            == collection.related("値段 -価格")
            == collection.related("")
            == []
        )
        assert collection.related("kube") == [("kubelet", 2)]
        collection.remove(texts[1])
        collection.save(store := str(tmp_path / "c.yomi"))
    printed = CliRunner().invoke(app, ["search", store, "値段", "--related", "--json"]).stdout
    assert json.loads(printed) == {"word": "価格", "documents": 1}
