import pytest
from hypothesis import given
from hypothesis import strategies as st

from yomifuda.core.documents import Document
from yomifuda.core.keys import key_of
from yomifuda.text.listed import ListedTerms, term_keys
from yomifuda.text.tokens import analyse
from yomifuda.themes.clauses import find_clauses
from yomifuda.themes.phrases import subject_terms


def remarks_of(*texts, listed=()):
    tokens = analyse([Document(text) for text in texts])
    found = find_clauses(tokens)
    terms = subject_terms(tokens, found.subjects, ListedTerms(dict.fromkeys(listed, ())))
    assert all(key == key_of(text) for key, text in found.texts.items())
    rows = zip(*(column.tolist() for column in (found.documents, found.phrases, *terms)), strict=True)
    return [(document, key, found.texts[phrase]) for document, phrase, *keys in rows for key in keys if key]


def said_of(term, text, **options):
    return [phrase for _, key, phrase in remarks_of(text, **options) if key == term_keys([term])[0]]


@pytest.mark.parametrize(
    ("text", "term", "phrase"),
    [
        ("配送が遅い", "配送", "遅い"),
        ("配送はとても早かった", "配送", "早い"),
        ("配送がすごく遅い", "配送", "遅い"),
        ("配送は非常に早いです", "配送", "早い"),
        ("配送は早くありませんでした", "配送", "早くない"),
        ("配送が早いとは言えない", "配送", "早くない"),
        ("対応がよいとは言い難い", "対応", "良くない"),
        ("部屋が広く快適でした", "部屋", "広い"),
        ("部屋がきれいではない", "部屋", "きれいではない"),
        ("音が静かではない", "音", "静かではない"),
        ("音が大きすぎます", "音", "大きすぎる"),
        ("音は気になりません", "音", "気にならない"),
        ("電源が入らない", "電源", "入らない"),
        ("電源が入りません", "電源", "入らない"),
        ("蓋が閉められない", "蓋", "閉められない"),
        ("蓋が洗いにくい", "蓋", "洗いにくい"),
        ("蓋が壊れたことがない", "蓋", "壊れない"),
        ("蓋が壊れたと言われた", "蓋", "壊れる"),
        ("充電できない", "充電", "充電できない"),
        ("充電が出来ない", "充電", "できない"),
        ("充電ができなくなった", "充電", "できない"),
        ("説明書がありません", "説明書", "ない"),
        ("コスパ最高", "コスパ", "最高"),
        ("静かな音", "音", "静か"),
        ("静かではない音", "音", "静かではない"),
        ("モーター音がうるさい", "モーター音", "うるさい"),
        ("モーター音がうるさい", "音", "うるさい"),
        ("The delivery was not fast.", "delivery", "not fast"),
        ("delivery wasn't very fast", "delivery", "not fast"),
        ("Slow delivery.", "delivery", "slow"),
        ("not a fast delivery", "delivery", "not fast"),
        ("The lids are flimsy", "lid", "flimsy"),
        ("The fan is too loud", "fan", "too loud"),
        ("The fan stopped working", "fan", "stopped working"),
        ("The screen is broken", "screen", "broken"),
        ("The battery does not last", "battery", "not last"),
    ],
)
def test_what_is_said(text, term, phrase):
    assert said_of(term, text) == [phrase]


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("説明書がある", "説明書"),
        ("音がすると思う", "音"),
        ("配送が早ければ買う", "配送"),
        ("部屋は広い窓がある", "部屋"),
        ("音が静かな製品", "製品"),
        ("配送。遅い", "配送"),
        ("The box is a cube", "box"),
        ("the last box", "box"),
    ],
)
def test_nothing_is_said(text, term):
    assert said_of(term, text) == []


def test_a_listed_term_is_one_subject():
    assert said_of("水の都", "水の都が美しい", listed=["水の都"]) == ["美しい"]


PIECES = "音|が|は|ない|静か|な|入ら|充電|でき|する|気|に|すぎ|、|。| fan| is| not| slow| a|\n".split("|")


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), min_size=1, max_size=3))
def test_other_documents_make_no_difference(texts):
    alone = [(number, *row[1:]) for number, text in enumerate(texts) for row in remarks_of(text)]
    assert remarks_of(*texts) == alone
