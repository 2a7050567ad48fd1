"""Themes found in model-written reviews of a gym and a library."""

import csv
import random

import numpy as np
import pytest

from yomifuda.core.arrays import locate, row_of_each
from yomifuda.core.documents import Document
from yomifuda.samples import sample_path
from yomifuda.text.listed import ListedTerms
from yomifuda.text.tokens import analyse
from yomifuda.themes.clauses import find_clauses
from yomifuda.themes.coding import theme_clauses
from yomifuda.themes.given import complete_codebook, suggestions
from yomifuda.themes.groups import Theme, find_themes
from yomifuda.themes.index import BatchWords, WordUses, clause_batch, sampled
from yomifuda.themes.meanings import meanings_of
from yomifuda.themes.phrases import subject_terms
from yomifuda.themes.words import find_words, word_keys

UNLISTED = ListedTerms({})
JAPANESE = [
    (["会費", "料金", "値段"], ["が高いと思います", "が安くて最高です", "は手頃です"]),
    (["講師", "先生", "コーチ"], ["の教え方が良いと思います", "が褒めてくれます", "の指導は最高です"]),
    (["音楽", "曲"], ["がうるさいと思います", "を聴くのが好きです", "の音量が大きいです"]),
]
ENGLISH = [
    (["books", "novels"], ["are great to read", "fill the shelves", "are easy to borrow"]),
    (["chairs", "seats", "sofas"], ["are great to sit on", "are soft", "have torn cushions"]),
    (["computers", "laptops", "zorblets"], ["crash when I log in", "run great software", "have keyboards"]),
]


def sample_of(texts):
    tokens = analyse([Document(text) for text in texts])
    clauses = find_clauses(tokens)
    batch = clause_batch(
        find_words(tokens, UNLISTED), clauses, subject_terms(tokens, clauses.subjects, UNLISTED)
    )
    words = BatchWords._make(getattr(batch, name) for name in BatchWords._fields)
    return sampled([words], batch.lengths, np.ones(len(texts), np.bool_), 0)


def reviews(subjects, sentence):
    chance = random.Random(0)
    return [
        "".join(sentence.format(*map(chance.choice, subject)) for subject in chance.sample(subjects, 2))
        for _ in range(150)
    ]


@pytest.fixture(scope="module")
def gym():
    return sample_of(reviews(JAPANESE, "{}{}。"))


def documents_of(texts, *words):
    sample = sample_of(texts)

    def read_uses(keys):
        places, clauses = locate(keys, sample.keys)[sample.words], row_of_each(sample.offsets)
        yield WordUses(
            places[places >= 0], clauses[places >= 0], np.bincount(sample.documents), sample.subjects
        )

    return sorted(set(sample.documents[theme_clauses(read_uses, [words], UNLISTED)[0]]))


@pytest.mark.parametrize(("subjects", "sentence"), [(JAPANESE, "{}{}。"), (ENGLISH, "The {} {}. ")])
def test_each_subject_is_one_theme_with_its_jargon_and_without_verdicts(subjects, sentence):
    themes = find_themes(sample_of(reviews(subjects, sentence)), UNLISTED)
    owners = {word: theme.name for theme in themes for word in theme.words}
    names = [{owners[word] for word in words} for words, _ in subjects]
    assert [len(own) for own in names] == [1, 1, 1]
    assert len(set.union(*names)) == 3
    assert not owners.keys() & {"思う", "最高", "良い", "くれる", "great"}


def test_bare_names_get_words_and_given_words_stay(gym):
    codebook = {"価格": [], "教師": [], "BGM": ["曲"], "火山": []}
    price, teacher, music, volcano = complete_codebook(gym, codebook, UNLISTED)
    assert {"料金", "値段"} <= set(price.words)
    assert {"講師", "先生"} <= set(teacher.words)
    assert music.words == ("曲",)
    assert volcano.words == ("火山",)


def test_suggestions_give_further_words_and_missed_subjects(gym):
    found = suggestions(gym, meanings_of(gym, UNLISTED), [Theme("お金", ("料金",))], UNLISTED)
    assert "値段" in found.words["お金"]
    assert "料金" not in found.words["お金"]
    missed = {word for theme in found.missed for word in theme.words}
    assert "講師" in missed
    assert not missed & {"料金", "値段"}


@pytest.mark.parametrize("texts", [[""], ["。", "!"], ["とても良いと思います。"] * 3])
def test_texts_about_nothing_have_no_themes(texts):
    sample = sample_of(texts)
    assert find_themes(sample, UNLISTED) == []
    assert complete_codebook(sample, {"会費": []}, UNLISTED) == [Theme("会費", ("会費",))]
    assert suggestions(sample, meanings_of(sample, UNLISTED), [], UNLISTED) == ({}, [])


@pytest.mark.parametrize(
    ("word", "has", "lacks"),
    [
        ("泳ぐ", "毎朝泳ぎました", "毎朝走りました"),
        ("会費", "年会費が上がった", "会員が増えた"),
        ("通いやすい", "通いやすかったです", "毎日通います"),
        ("鍵が開く", "ロッカーの鍵がなかなか開きません", "鍵を借りた。窓が開く"),
        ("break", "The strap broke", "Good breakfast"),
        ("late fee", "Late fees add up", "I was late. No fee"),
    ],
)
def test_a_word_is_met_in_all_its_forms(word, has, lacks):
    assert documents_of([has, lacks], word) == [0]


def test_a_passing_mention_in_a_long_document_does_not_count():
    filler = "The rules are simple. " * 200
    texts = [filler + "There is a sauna.", filler + "The sauna is hot. " * 10, "There is a sauna."]
    assert documents_of(texts, "sauna") == [1, 2]


def test_spellings_are_base_forms_that_give_their_keys_back():
    text = "更衣室が狭かった。通いやすかったので続けています。Opening hours changed."
    found = find_words(analyse([Document(text)]), UNLISTED)
    assert {"更衣室", "狭い", "通いやすい", "続ける", "Opening hours"} <= set(found.spellings)
    assert np.array_equal(word_keys(found.spellings, UNLISTED), found.distinct_keys)


def test_a_verb_joins_the_subject_that_it_is_said_of(gym):
    (music,) = [theme for theme in find_themes(gym, UNLISTED) if "聴く" in theme.words]
    assert music.name in ("音楽", "曲", "音量")


def shop_texts():
    with sample_path("shop").open(encoding="utf-8") as file:
        return [row["text"] for row in csv.DictReader(file)]


@pytest.fixture(scope="module")
def shop():
    return sample_of(shop_texts())


def owners_in(sample):
    return {word: theme.name for theme in find_themes(sample, UNLISTED) for word in theme.words}


@pytest.mark.parametrize(
    ("words", "has", "lacks"),
    [
        (("配送", "遅い"), ["配送が遅い", "とにかく遅かった", "商品が遅い"], ["返信が遅い"]),
        (("locker", "small"), ["The locker is small", "Far too small"], ["The towel is small"]),
        (("値段", "安い"), ["月謝が安い"], []),  # it means what the noun does
        (("遅い",), ["返信が遅い"], []),
        (("配送", "遅い", "遅延"), ["遅延があった", "配送が遅い"], ["返信が遅い"]),
        (("room", "loud", "noise"), ["The noise woke us"], ["The waiter is loud"]),
        (("量", "少ない"), ["量が少ない", "少なかった"], ["渋みが少ない"]),
        (("size", "large"), ["Far too large"], ["The bill is large"]),
    ],
)
def test_a_predicate_does_not_count_for_another_subject(words, has, lacks):
    assert documents_of(has + lacks, *words) == list(range(len(has)))


@pytest.mark.parametrize(
    ("subjects", "sentence", "pointing", "plain", "thing"),
    [
        (JAPANESE, "{}{}。", "この教室は駅前です。", "教室は駅前です。", "教室"),
        (ENGLISH, "The {} {}. ", "This museum is old. ", "The museum is old. ", "museum"),
    ],
)
def test_what_every_review_is_about_is_no_theme(subjects, sentence, pointing, plain, thing):
    texts = reviews(subjects, sentence)
    assert thing not in owners_in(sample_of([pointing + text for text in texts]))
    assert thing in owners_in(sample_of([plain + text for text in texts]))


def test_a_price_that_is_pointed_at_is_still_a_theme():
    texts = [f"Worth it at this price. {text}" for text in reviews(ENGLISH, "The {} {}. ")]
    assert "price" in owners_in(sample_of(texts))


def test_a_few_shared_sentences_do_not_make_one_subject(shop):
    owners = owners_in(shop)
    assert owners["食感"] != owners.get("コスパ")
    assert owners["賞味期限"] not in (owners.get("来客"), owners.get("便利"))
    assert {owners[word] for word in ("配送", "発送", "到着", "届く", "遅い")} == {"配送"}


def test_a_predicate_goes_to_the_subject_that_it_fits_before_the_commonest():
    owners = owners_in(sample_of(shop_texts()[:120]))  # 高い meets 味 as often as a price
    assert owners["高い"] in (owners["値段"], owners["送料"])


def test_common_nouns_that_only_the_table_takes_for_one_stay_apart():
    subjects = [
        (["カメラ"], ["のズームが便利です", "のピントが合いません", "で写真を撮ります"]),
        (["画面"], ["が割れました", "の輝度が高いです", "に写真が映ります"]),
        *JAPANESE,
    ]
    owners = owners_in(sample_of(reviews(subjects, "{}{}。")))
    assert owners["カメラ"] != owners["画面"]


def test_a_virtue_of_many_things_is_a_theme_apart_from_them():
    subjects = [(words, [*said, "は清潔です"]) for words, said in JAPANESE[1:]]
    subjects.append((["更衣室", "床"], ["は清潔です", "が滑ります", "を改装しました"]))
    assert owners_in(sample_of(reviews(subjects, "{}{}。")))["清潔"] == "清潔"


def test_a_name_that_is_never_spoken_of_gets_no_words(shop):
    texts = reviews([*JAPANESE, (["場所", "スポット"], ["が分かりにくいです", "を探しました"])], "{}{}。")
    assert complete_codebook(sample_of(texts), {"駐車場": []}, UNLISTED) == [Theme("駐車場", ("駐車場",))]
    assert complete_codebook(shop, {"接客": []}, UNLISTED) == [Theme("接客", ("接客",))]  # despite 来客


def test_a_name_that_writers_lack_takes_the_subject_nearest_to_it():
    staff = (["スタッフ"] * 5 + ["顧客"], ["への挨拶が丁寧です", "との会話に笑顔があります"])
    (theme,) = complete_codebook(sample_of(reviews([*JAPANESE, staff], "{}{}。")), {"接客": []}, UNLISTED)
    assert "スタッフ" in theme.words
