"""One reader, no list of terms and no other readers, on a manual that is made up here."""

import random

import pytest

import yomifuda
from yomifuda.readers.familiarity import familiarity

EVERYDAY = "手順 上限 エラー パスワード".split()
AREAS = {
    "sailing": "Zorbline Quaffmast Vexkeel Tillerax Jibwick Halyarx".split(),
    "baking": "Crumbulus Levainor Proofix Glutenax Doughmere Ovenlix".split(),
}
JARGON = [*AREAS["sailing"], *AREAS["baking"]]


def manual():
    rng = random.Random(1)
    return [
        "".join(
            f"{term}の{rng.choice(EVERYDAY)}を見ます。{term}は動きます。" for term in rng.sample(terms, 4)
        )
        for terms in list(AREAS.values()) * 30
    ]


@pytest.fixture(scope="module")
def model():
    with yomifuda.build(manual(), topics=2, glossary={"Zorbline": "綱の一種。"}) as built:
        return built.knowledge_model()


def test_familiarity_follows_the_language_and_falls_with_each_join():
    assert familiarity(["deployment"], "en") > familiarity(["deployment"], "ja") + 1
    common, joined, rare = familiarity(["ファイル", "ファイル形式", "腫瘤"], "ja")
    assert common > joined > rare


def test_jargon_is_lacked_however_often_it_is_used_and_even_from_a_glossary(model):
    chances = model.estimate({})
    assert max(chances[term] for term in JARGON) < 0.5 < min(chances.get(term, 1) for term in EVERYDAY)
    assert model.next_question({}) in JARGON


def test_a_yes_to_everyday_words_says_little_of_jargon(model):
    chances = model.estimate(dict.fromkeys(EVERYDAY, True))
    assert max(chances[term] for term in JARGON) < 0.5


def test_the_profile_of_one_who_knows_one_area_is_not_flat(model):
    answers = {term: area == "sailing" for area, terms in AREAS.items() for term in terms[:3]}
    chances, (best, worst) = model.estimate(answers), model.profile(answers)
    assert [chances[term] > 0.5 for term in JARGON] == [term in AREAS["sailing"] for term in JARGON]
    assert best.known > worst.known + 0.4
