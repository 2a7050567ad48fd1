import random

import pytest

from yomifuda.core.documents import Document
from yomifuda.readers.definition_index import Form, loan_number
from yomifuda.readers.definitions import best_example, find_definitions, spells_out
from yomifuda.text.listed import term_keys
from yomifuda.text.tokens import analyse


def quotes(term, text, title=""):
    """Best first."""
    found = find_definitions(analyse([Document("別の文書です。"), Document(text, title)]))
    rows = [row for row in (-found.worth).argsort() if found.keys[row] == term_keys([term])[0]]
    return [text[found.starts[row] : found.ends[row]] for row in rows if found.ends[row]]


DEFINING = [
    ("Pod", "Podとは、コンテナをまとめた単位です。"),
    ("Pod", "「Ｐｏｄ」は、ｺﾝﾃﾅのまとまりのことです。"),
    ("Pod", "Kubernetesでは、Podはコンテナをまとめて動かす単位です。"),
    ("Pod", "一緒に動くコンテナのまとまりをPodと呼びます。"),
    ("血栓症", "血栓症は、血管の中で血が固まる病態をいう．"),
    ("約款", "約款: 多くの相手と同じ内容で結ぶ契約の条項です。"),
    ("Fig", "画像をまとめて縮める道具であるFigを使います。"),
    ("webhook", "A webhook is a request that one\r\nservice sends to another."),
    ("webhook", "Webhooks are small requests that announce an event."),
    ("roux", "Flour that is cooked in butter is called a roux."),
    ("Fig", "We then tried Fig, a small tool that shrinks many pictures at once."),
    ("RFQ", "A Request for Quote (RFQ) is a document that asks the U.S. vendors for a price."),
]


@pytest.mark.parametrize(("term", "text"), DEFINING)
def test_defining_sentences_are_known_and_quoted_whole(term, text):
    assert quotes(term, f"前の㈱です。\r\n{text}\n次の文です。")[0] == text


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("Pod", "Podとは何ですか？"),
        ("Pod", "Podとは異なり、これは消えない仕組みです。"),
        ("Pod", "静的Podとは、直接管理される単位です。"),
        ("Pod", "Podは起動する前に設定することが必要です。"),
        ("Pod", "Podはかなり明快です。設定を変えたら、Podを再起動します。"),
        ("売上高", "売上高は前の年より増えた300億円です。"),
        ("JSON", "この形式（ＪＳＯＮ）で書きます。"),
        ("webhook", "The webhook is a great way to save some time."),
        ("webhook", "The cost of a webhook is a matter for the whole team."),
        ("webhook", "```\nA webhook is a request that one service sends to another.\n```"),
        ("CDN", "Like a CDN, a proxy server for the site keeps copies of its pages."),
        ("Fellows", "Fellows are hired by agencies to work with their own staff."),
        ("Ohio", "In Ohio, a farmer with two tractors sold one."),
        ("TLS", "Use a secure channel (TLS) for this."),
    ],
)
def test_remarks_are_not_definitions(term, text):
    assert quotes(term, text) == []


@pytest.mark.parametrize(
    ("term", "lead", "quote"),
    [
        ("DVT", "３月２日", "深部静脈血栓症（ＤＶＴ）"),
        ("TLS", "We turned on ", "Transport Layer Security (TLS)"),
        ("OWM", "Ask the ", "Office of Weights and Measures (OWM)"),
        ("GUI", "It has a ", "GUI (graphical user interface)"),
    ],
)
def test_an_abbreviation_is_spelled_out_without_the_rest_of_its_sentence(term, lead, quote):
    assert quotes(term, f"{lead}{quote} 2.") == [quote]


def test_a_full_name_may_be_one_word_or_give_inner_letters():
    assert spells_out("a PersistentVolume", "PV") == spells_out("a Hypertext Markup Language", "HTML") == 2


@pytest.mark.parametrize("title", ["Fig", "Figの概要", "What is Fig?", "画像縮小(Fig)"])
def test_what_a_terms_own_page_first_says_of_it_explains_it(title):
    opening = "Figは多くの画像をまとめて縮めます。"
    text = f"このページで説明します。{opening}{'続きです。' * 99}Figは設定を読んでから動き始めます。"
    assert quotes("Fig", text, title) == [opening]
    assert quotes("Fig", text, "Figを更新する") == []


def test_a_heading_is_defined_by_the_description_under_it():
    assert quotes("約款", "用語\n約款\n多くの相手と結ぶ契約の条項です。") == [
        "多くの相手と結ぶ契約の条項です。"
    ]


def test_prose_is_a_better_example_than_a_heading_or_a_command():
    prose = "設定を変えたら、etcdを再起動してください。"
    text = f"etcd\nrun --store=etcd\n{prose}{'あ' * 5000}etcd{'あ' * 5000}"
    uses = [(at, at + 4) for at in range(len(text)) if text.startswith("etcd", at)]
    assert best_example(text, uses)[1] == prose


def test_any_jumble_gives_quotes_within_its_own_text():
    pieces = [text[at : at + 9] for _, text in DEFINING for at in range(0, len(text), 9)]
    pieces += [*(text for _, text in DEFINING), *"\n\r\0().。㈱😀", "ｶﾞ", "(AB)"]
    pick = random.Random(1).choices
    documents = [
        Document("".join(pick(pieces, k=n % 12)), "".join(pick(pieces, k=n % 2))) for n in range(600)
    ]
    found = find_definitions(analyse(documents))
    assert (found.forms > Form.SYNONYM).sum() > 50
    for slot, start, end in zip(found.slots, found.starts, found.ends, strict=True):
        assert 0 <= start <= end <= len(documents[slot].text)


def test_an_endless_sentence_is_not_quoted():
    assert quotes("roux", "flour in butter is called a roux, " * 20_000) == []


def test_an_english_word_pairs_with_its_loanword_and_not_with_an_equivalent():
    for english, loanword in [
        ("Node", "ノード"),
        ("Secrets", "シークレット"),
        ("computer", "コンピューター"),
    ]:
        assert loan_number(english) == -loan_number(loanword) != 0
    assert loan_number("Job") != -loan_number("タスク")
