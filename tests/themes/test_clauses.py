import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from yomifuda.core.documents import Document
from yomifuda.text.tokens import analyse
from yomifuda.themes.clauses import find_clauses


def clauses_of(text):
    found = find_clauses(analyse([Document(text)]))
    rows = zip(found.starts, found.ends, found.tones.tolist(), strict=True)
    return [(text[start:end], tone) for start, end, tone in rows if end > start]


def tones_of(text):
    return {tone for _, tone in clauses_of(text)} - {0}


PRAISE = """
不満はありません|悪くないです|汚れも傷もなかった|申し分ありません|性能が高い
故障が少ない|壊れにくい|使いやすい|おいしすぎる|間違いなくおすすめです|また利用したいです
おいしくないわけではない|痛みがなくなった|音は気になりません
Not bad at all|No complaints|The quality is high|It couldn't be better|Not too noisy|I loved it too
やけどの心配が少ない|暑かったので、プールが楽しかった|We never had a single bad day
We didn't have any problems with noise
The fee is low|Perfect for a short stay|景色に溶け込んだいい宿|音がすごく良い|不足を感じない
"""
COMPLAINTS = """
値段が高い|評価が低い|改善してほしい|もっと安ければよかった|取っ手があると嬉しい
充電できなくなった|電源が入らない|軽すぎる|壊れやすい
読みにくい|すごく遅い|親切とは言い難い
汚れが落ちない|蓋が閉められない|早くありませんでした
It could be better|The fan stopped working|The price is high|The seat is too soft
It won't pair|I wish it was lighter
I don't think it is very good|It was not clean or quiet|It would be nice if it had a strap
It didnt work|予約できたらいいな|静音を信じた分がっかり|説明書がない|痛みが止まらない
"""
NEITHER = """
先週注文しました|壊れますか？|安いなら買う|小さい子供と行った|今回は行かなかった
困ったときに読んだ|腰の悪い母に贈った|以前は騒音に困っていた|汚れを拭いた
都会では撮れない写真|町から外れた場所|文句が出なくなった|三時間過ぎて
We came by train|Is it good?|If it breaks, call them|I did not use it|Good morning
"""


def cases(text, tones):
    return [(each, tones) for line in text.strip().splitlines() for each in line.split("|")]


@pytest.mark.parametrize(
    ("text", "tones"), cases(PRAISE, {1}) + cases(COMPLAINTS, {-1}) + cases(NEITHER, set())
)
def test_tone(text, tones):
    assert tones_of(text) == tones


@pytest.mark.parametrize(
    "clauses",
    [
        [("音は良いが、", 1), ("すぐ壊れた", -1)],
        [("部屋も、風呂も広く、快適でした。", 1)],
        [("バスが1時間に1本なので、困りました。", -1)],
        [("画面がきれいで", 1), ("電池の減りが早すぎる", -1)],
        [("故障が心配でしたが、大丈夫でした。", 1)],
        [("The staff, rooms and food were great.", 1)],
        [("Great food, service and location.", 1)],
        [("The sound is good ", 1), ("but it broke.", -1)],
        [("We were disappointed because the pool was closed.", -1)],
    ],
)
def test_a_subject_stays_with_its_verdict(clauses):
    assert clauses_of("".join(text for text, _ in clauses)) == [
        (text.strip(), tone) for text, tone in clauses
    ]


PIECES = "音|が|ない|良い|て|ほしい|すぎ|ので|、|。|?|ｱ| too| not| but| and| bad| ,|\n|<b>|👍".split("|")
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@given(st.lists(st.tuples(TEXTS, TEXTS), max_size=3))
def test_clauses_divide_sentences_and_ignore_other_documents(pairs):
    documents = [Document(text, title=title) for title, text in pairs]
    tokens = analyse(documents)
    found = find_clauses(tokens)
    assert np.array_equal(found.sentences[found.of_tokens], tokens.sentences)
    assert set(found.phrases.tolist()) <= {0, *found.texts}
    for number, document in enumerate(documents):
        alone, own = find_clauses(analyse([document])), found.documents == number
        for name in ("starts", "ends", "tones", "phrases"):
            assert np.array_equal(getattr(found, name)[own], getattr(alone, name))
