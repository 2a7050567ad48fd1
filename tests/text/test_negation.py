import pytest

from yomifuda.core.documents import Document
from yomifuda.text.compounds import find_compounds
from yomifuda.text.listed import ListedTerms
from yomifuda.text.negation import did_not_happen
from yomifuda.text.tokens import analyse


def denied(*documents):
    tokens = analyse(documents)
    found = find_compounds(tokens, ListedTerms({}))
    is_denied = did_not_happen(tokens, found.firsts, found.ends)
    starts, ends = tokens.original_offsets(found.firsts[is_denied], found.ends[is_denied])
    return [documents[0].text[start:end] for start, end in zip(starts, ends, strict=True)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(
            (f"故障{ending}", "故障")
            for ending in "しなかった していません はありませんでした なし ゼロ 知らず せずに動く".split()
        ),
        ("汚れや傷もなく届いた", "汚れ 傷"),
        ("汚れ、傷はありません", "汚れ 傷"),
        ("水漏れもしない", "水漏れ"),
        ("エラーもほとんどない", "エラー"),
        ("騒音は気にならない", "騒音"),
        ("肺に結節を認めず", "結節"),
        ("故障はないが騒音がひどい", "故障"),
        ("no leaks, cracks or dents", "leaks cracks dents"),
        ("no leaks, noise is the flaw", "leaks"),
        ("I haven’t had any issues", "issues"),
        ("I couldn't find any scratches", "scratches"),
        ("There were no battery problems", "problems"),
        ("It is free of rust", "rust"),
        ("It wouldn't cause any damage", "damage"),
        ("a leak-free bottle", "leak-free"),
    ],
)
def test_denied(text, expected):
    assert denied(Document(text)) == expected.split()


@pytest.mark.parametrize(
    "text",
    """
    充電できない|音が出ない|匂いが取れない|匂いがなくならない|故障が少なくない|故障かもしれない|故障しかない
    故障ではないか|故障じゃないかと思う|故障しないわけではない|問題がないとは言えない|ノイズで見えない
    故障した。ない|no sound|No, the noise is bad|not only noise|not without problems|no power, noise
    """.strip()
    .replace("\n    ", "|")
    .split("|"),
)
def test_not_denied(text):
    assert denied(Document(text)) == []


def test_a_negation_stays_in_its_own_field_and_document():
    assert denied(Document("故障"), Document("ない"), Document("no"), Document("leaks", title="no")) == []
