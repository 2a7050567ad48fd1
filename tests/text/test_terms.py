import pytest

from text.reading import counted, terms, uses
from yomifuda.core.documents import Document
from yomifuda.text import japanese


@pytest.mark.parametrize(
    "term",
    "C++|C#|Go|Node.js|Wi-Fi|.NET|CI/CD|GitHub Actions|OSI 参照モデル|空気清浄機|公開鍵暗号".split("|"),
)
def test_kept_whole(term):
    assert counted([f"これは{term}です。"]) == [{term: 1}]


def test_kept_apart():
    names = ["C", "C++", "C#", "Go", "ゴー", "Node", "Node.js"]
    assert counted(["、".join(names)]) == [dict.fromkeys(names, 1)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("昨日商品到着しました", ["昨日", "商品", "到着"]),
        ("コスパ最高", ["コスパ", "最高"]),
        ("初期不良で、使い勝手が悪い", ["初期不良", "使い勝手"]),
        ("東京へドライブ、出力バー", ["東京", "ドライブ", "出力バー"]),
        ("The screen froze and fell.", ["screen"]),
        ("3年間使用", ["使用"]),
        ("16 GB, 3 kg", []),
        ("docker コンテナ", ["docker", "コンテナ"]),
        ("the Docker container", ["Docker", "container"]),
        ("駅周辺", ["駅", "周辺"]),
        ("株式会社山田", ["株式会社", "山田"]),
        ("★★★", []),
        ("5,000円、3.5kg、100%、2024年3月5日、三年間", []),
        ("ッッ、wwww、(ﾟДﾟ)", []),
        ("電池が切れた。The battery is in the drawer.", ["電池", "battery", "drawer"]),
        ("Dockerでコンテナを作る", ["Docker", "コンテナ"]),
        ("THE BATTERY WAS IN MY BAG", ["BATTERY", "BAG"]),
        ("It's John's kettle, and it isn't for IT.", ["John", "kettle", "IT"]),
        ("awww. The lid!.NEXT", ["awww", "lid", "NEXT"]),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected


@pytest.mark.parametrize("between", ["\0", "😀", "\ud800", "👨\u200d👩\u200d👧", "\u0301"], ids=ascii)
def test_words_after_an_odd_character_count(between):
    assert counted([f"電池{between}画面", "配送"]) == [{"電池": 1, "画面": 1}, {"配送": 1}]


def test_a_long_unbroken_document_is_analysed_whole():
    assert counted(["電池と画面を" * 6000 + "配送"]) == [{"電池": 6000, "画面": 6000, "配送": 1}]


@pytest.mark.parametrize("run", ["㍿", "あ", "ア", "a", "1", "<a ", "<!--", "\u0301"], ids=ascii)
def test_a_term_after_a_long_run_is_found(run):
    text = run * 20_000 + "、電池"
    assert uses([Document(text)])[0][-1][:2] == ("電池", len(text) - 2)


@pytest.mark.parametrize(
    ("commonest", "others"),
    [
        ("イヤホン", ["ｲﾔﾎﾝ", "イヤフォン"]),
        ("イヤフォン", ["イヤホン"]),
        ("サーバ", ["サーバー"]),
        ("サーバー", ["サーバ"]),
        ("IP", ["ＩＰ", "ip"]),
        ("ガラス", ["カ\u3099ラス", "ｶﾞﾗｽ", "カ゛ラス"]),
        ("café", ["cafe\u0301"]),
        ("Wi-Fi", ["WiFi", "wifi"]),
        ("batteries", ["battery"]),
        ("tomato", ["tomatoes"]),
        ("cookie", ["cookies"]),
        ("lens", ["lenses"]),
        ("naïveté", ["naivete"]),
        ("広島", ["廣島"]),
        ("高橋", ["髙橋"]),
        ("ヘルメット", ["へルメット"]),
        ("カメラ", ["力メラ"]),
        ("サービス", ["サ一ビス"]),
        ("見た目", ["見ため"]),
        ("切れ目", ["切れめ"]),
    ],
)
def test_spellings_merge_across_shards_into_the_commonest(commonest, others):
    assert counted(others, [commonest], [commonest]) == [{commonest: 1}] * (len(others) + 2)


@pytest.mark.parametrize(
    "text",
    [
        "写真よりサイズが小さい。",
        "やはりデザインが良い。",
        "あまりソースが合わない。",
        "やっぱりー！",
        "コマンド一つで動く。",
        "関数のことです。",
        "そう呼ぶことにする。",
        "行間のこの差。",
        "味合いまで深い。",
        "印が付けば、終わる。",
    ],
)
def test_a_word_that_only_looks_like_a_slip_stays_as_written(text):
    assert japanese.respelled(text) == text


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("このへルメット", "このヘルメット"),
        ("そのりモコン", "そのリモコン"),
        ("乗りばが遠い", "乗り場が遠い"),
    ],
)
def test_a_slip_is_mended_among_hiragana_too(written, meant):
    assert japanese.respelled(written) == meant


@pytest.mark.parametrize("lead", ["①", "㈱", "…", "ｶﾞｽの", "㍿の", "\r\n\u200b", "😀"], ids=ascii)
@pytest.mark.parametrize("term", ["電池", "ｶｰﾄﾞ"])
def test_offsets_point_into_the_original(lead, term):
    found = uses([Document("…"), Document(lead + term, title=lead * 2 + term)])[1]
    assert [start for written, start, _ in found if written == term] == [2 * len(lead), len(lead)]


@pytest.mark.parametrize(
    "noise",
    [
        "https://example.com/shop?item=kettle",
        "ｈｔｔｐｓ：／／ｅｘａｍｐｌｅ．ｃｏｍ／ｓｈｏｐ",
        "www.example.com",
        "WWW.EXAMPLE.COM",
        "example.com/shop",
        "taro.yamada@example.co.jp",
        "ｔａｒｏ＠ｅｘａｍｐｌｅ．ｊｐ",
        "249-1234567-1234567",
        "#AB12345",
        "3f9a2c71",
        "```python\nimport kettle\n```",
        "~~~\nimport kettle\n~~~",
        "<PRE>kettle</pre>",
        '<!DOCTYPE html><div class="kettle">',
        "<!-- kettle -->",
        "&nbsp;",
        "`kettle`",
        "![kettle](lid.png)",
        "[](kettle.png)",
        "{{ kettle }}",
    ],
)
def test_never_a_term(noise):
    assert terms(f"電池\n{noise}\n画面") == ["電池", "画面"]
    assert terms(noise) == []


@pytest.mark.parametrize(("opener", "closer"), [("```", "```"), ("<!--", "-->"), ("<pre>", "</pre>")])
def test_markup_does_not_reach_into_the_next_document(opener, closer):
    assert counted([opener + "電池", "画面" + closer]) == [{"電池": 1}, {"画面": 1}]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("寝室のエア\nコンが古い", "寝室 エアコン"),
        ("台所の冷蔵\r\n庫が古い", "台所 冷蔵庫"),
        ("好きな朝食\n温泉も良い", "朝食 温泉"),
        ("東京\n大学", "東京 大学"),
        ("空気<b>清浄</b>機と**電池**交換", "空気清浄機 電池交換"),
        ("電池<br>交換", "電池 交換"),
        ("caf&eacute; and R&amp;D", "café R&D"),
    ],
)
def test_markup_and_wrapped_lines_read_as_they_are_shown(text, expected):
    assert counted([text]) == [dict.fromkeys(expected.split(), 1)]


@pytest.mark.parametrize(
    ("text", "singular", "is_plural"),
    [
        ("AIDS", "aid", False),
        ("Teams froze, so we quit Teams, and Teams restarted.", "team", False),
        ("Teams need managers.", "team", True),
        ("All the Pods", "pod", True),
        ("A Pod, or Pods", "pod", True),
        ("KETTLES", "kettle", True),
    ],
)
def test_a_name_that_ends_in_s_is_no_plural(text, singular, is_plural):
    found, [(_, _, key)] = uses([Document(text), Document(singular)])
    assert (found[0][2] == key) == is_plural


def test_nothing_to_analyse():
    assert counted([]) == []
    assert counted(["", " \n"], []) == [{}, {}]
