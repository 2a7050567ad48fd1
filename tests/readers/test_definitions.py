import pytest

from yomifuda.readers.definitions import defining_strength, example_worth, sentences_with, spelling_pattern


def sentences(term, text):
    return list(sentences_with(spelling_pattern([term]), text))


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("Pod", "Podとは、コンテナをまとめた単位です。"),
        ("Pod", "「Ｐｏｄ」は、コンテナのまとまりのことです。"),
        ("Pod", "Kubernetesでは、Podはコンテナをまとめて動かす単位です。"),
        ("Pod", "一緒に動くコンテナのまとまりをPodと呼びます。"),
        ("血栓症", "血栓症は、血管の中で血が固まる病態をいう．"),
        ("DVT", "深部静脈血栓症（ＤＶＴ）を疑った．"),
        ("webhook", "A webhook is a request that one\r\nservice sends to another."),
        ("webhook", "Webhooks are small requests that announce an event."),
        ("TLS", "We turned on Transport Layer Security (TLS) last year."),
    ],
)
def test_defining_sentences_are_known_and_quoted_whole(term, text):
    (sentence,) = sentences(term, f"前の文です。{text}\n次の文です。")
    assert defining_strength(sentence) > 0
    assert sentence.text == text


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("Pod", "Podとは何ですか？"),
        ("Pod", "Podとは異なり、これは消えない仕組みです。"),
        ("Pod", "静的Podとは、直接管理される単位です。"),
        ("Pod", "Podは起動する前に設定することが必要です。"),
        ("売上高", "売上高は前の年より増えた300億円です。"),
        ("CEA", "腫瘍マーカー（ＣＥＡ）が上昇した．"),
        ("webhook", "The webhook is a great way to save some time."),
        ("webhook", "The cost of a webhook is a matter for the whole team."),
        ("TLS", "Use a secure channel (TLS) for this."),
    ],
)
def test_remarks_are_not_definitions(term, text):
    (sentence,) = sentences(term, text)
    assert defining_strength(sentence) == 0


def test_other_widths_match_but_other_words_do_not():
    assert len(sentences("サーバー", "ｻｰﾊﾞを使う。サーバーも使う。")) == 2
    assert sentences("Pod", "A tripod and a podium.") == sentences("IT", "Try it.") == []


def test_prose_is_a_better_example_than_a_heading_or_a_command():
    prose = "設定を変えたら、etcdを再起動してください。"
    assert max(sentences("etcd", f"etcd\nrun --store=etcd\n{prose}"), key=example_worth).text == prose


def test_a_definition_is_found_after_many_uses():
    found = sentences("Pod", "Podを作ります。" * 100 + "*Pod* は、アプリの基本的な実行単位です。")
    assert defining_strength(found[-1]) > 0


def test_an_endless_sentence_is_cut():
    (sentence,) = sentences("etcd", "あ" * 5000 + "etcd" + "あ" * 5000)
    assert sentence.is_cut
    assert len(sentence.text) < 1000
