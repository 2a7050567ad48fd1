from itertools import permutations

import numpy as np
import pytest

import yomifuda
from tagging.running import candidates, given, run, tags
from yomifuda.core.documents import Document


def test_no_tag_is_part_of_another(texts):
    rows = tags(texts, n=8)
    assert sum(map(bool, rows)) > 0.8 * len(rows)
    for row in rows:
        # A single character may stand inside another word without meaning it.
        assert not [(a, b) for a, b in permutations(row, 2) if b.endswith(a) or (len(a) > 1 and a in b)]


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ("空気清浄機", "清浄機", 1),
        ("message queue", "queue", 1),
        ("Amazon Web Services", "AWS", 1),
        ("JavaScript", "Java", 2),
    ],
)
def test_overlap(first, second, count):
    assert len(tags([f"{first}、{second}"], want=[first, second])[0]) == count


def test_general_words_are_never_tags(texts):
    general = "私 方 気 購入 使用 場合 感じ 今 時 thing way".split()
    assert not candidates([*texts, *["、".join(general)] * 3]) & set(general)


def test_a_word_that_is_general_only_in_some_fields_is_left_to_the_ranker():
    words = "保証期間 合格 館内 症例 support order course".split()
    assert candidates(["、".join(words)] * 2) == set(words)


@pytest.mark.parametrize(("text", "part"), [("使い勝手が良い。", "勝手"), ("初期不良でした。", "初期")])
def test_half_of_a_fixed_compound_is_no_candidate(text, part):
    tagging = run([text, f"{part}が違う"] * 2)
    mentions, names = next(iter(tagging.shards)).mentions, tagging.tagger.model.vocabulary.spellings
    assert [names[term] for term in mentions.terms[mentions.documents == 0]] == [text[:4]]


def test_an_english_verb_or_adjective_must_be_used_as_a_noun():
    text = "It stopped working and froze. I called support. It is sturdy. The shipping was slow."
    text += " Good. It works well. We charge it. A great support."
    assert candidates([text] * 2) == {"support", "shipping"}


def test_a_noun_that_is_also_a_verb_needs_no_article():
    assert candidates(["pump and lid"] * 2) == {"pump", "lid"}


FOOTER = "\nこのメールの配信停止をご希望の方は、会員ページの設定画面からお手続きをお願いいたします。"


def test_boilerplate_gives_no_tag_even_to_a_later_document(texts):
    footer_terms = {"メール", "配信停止", "会員ページ", "設定画面"}
    with yomifuda.build([text + FOOTER * (i % 3 == 0) for i, text in enumerate(texts)], n=8) as built:
        later, about_it = built.tag(
            ["冷蔵庫がうるさい。" + FOOTER, "会員ページが重い。会員ページを直して。" + FOOTER]
        )
        assert built.count(tags="配信停止") == 0
    assert "冷蔵庫" in later and not footer_terms & set(later)
    assert footer_terms & set(about_it) == {"会員ページ"}


@pytest.mark.parametrize("answer", ["配送が遅い。", FOOTER])
def test_an_answer_that_many_give_whole_keeps_its_tags(texts, answer):
    assert tags([*texts, *[answer] * 30])[-1]


def test_a_general_word_can_be_wanted():
    assert "購入" in given(["購入の手続き", "電池の寿命"], want=["購入"])


def test_parts_and_phrases_are_candidates():
    assert {"message queue", "queue"} <= candidates(["The message queue is full."] * 2)
    tagging = run(["電池交換の費用", "電池"])
    mentions, names = next(iter(tagging.shards)).mentions, tagging.tagger.model.vocabulary.spellings
    assert {"電池交換", "電池"} <= {names[term] for term in mentions.terms[mentions.documents == 0]}


@pytest.mark.parametrize(
    ("text", "word", "counts"),
    [
        ("冷蔵庫は故障しなかった。", "故障", False),
        ("冷蔵庫は汚れもなく届いた。", "汚れ", False),
        ("The kettle has no leaks.", "leaks", False),
        ("冷蔵庫が故障した。", "故障", True),
        ("イヤホンが充電できない。", "充電", True),
        ("The speaker has no sound.", "sound", True),
    ],
)
def test_negation(text, word, counts):
    assert (word in candidates([text] * 2)) == counts
    assert (word in given([text] * 2, want=[word])) == counts
    assert word in candidates([text] * 2, method="tf-idf")


def test_markup_is_never_a_tag():
    text = '<div class="kettle">電池</div> https://example.com/shop taro@example.jp #AB12345\n```\nlid\n```'
    assert candidates([text] * 2) == {"電池"}


def test_both_languages_are_tagged(texts):
    english = [Document("The kettle is loud. I returned the kettle.", "Kettle")] * 3
    mixed = [Document("Dockerでコンテナを作る。Dockerはコンテナを動かす。", "Dockerとコンテナ")] * 3
    rows = tags([*texts, *english, *mixed], n=5)
    assert "kettle" in rows[-4]
    assert {"Docker", "コンテナ"} <= set(rows[-1])


def test_reasons(texts):
    for result in run(texts, why=True):
        assert [reason.tag for reason in result.details] == result.tags
        scores = [reason.score for reason in result.details]
        assert scores == sorted(scores, reverse=True)
        assert all(0 <= reason.score <= 1 and reason.reasons for reason in result.details)


def test_the_topic_count_follows_the_data(texts):
    assert len(run(texts[:3], iterations=None).all_topics) == 1
    assert 1 < len(run(texts).all_topics) < len(texts) ** 0.5 + 1


@pytest.mark.parametrize(
    ("method", "own"), [("default", ()), ("default", ("家電",)), ("term-score", ()), ("tf-idf", ())]
)
def test_a_document_ranks_alone_as_in_a_batch(texts, method, own):
    tagging = run([Document(text, tags=own * (i % 4 == 0)) for i, text in enumerate(texts)], method=method)
    mentions, tagger = next(iter(tagging.shards)).mentions, tagging.tagger
    counts = np.random.default_rng(1).integers(0, 5, (len(texts), len(tagging.all_topics)))
    batch = tagger.ranker.rank(mentions, counts, tagger.selector)
    for i in range(0, len(texts), 7):
        one = mentions.select(mentions.documents == i)
        one = type(one)(one.offsets[i : i + 2], one.terms, one.counts, one.evidence, one.is_blank[i : i + 1])
        alone, row = (
            tagger.ranker.rank(one, counts[i : i + 1], tagger.selector),
            slice(*batch.offsets[i : i + 2]),
        )
        np.testing.assert_array_equal(alone.terms, batch.terms[row])
        np.testing.assert_array_equal(alone.scores, batch.scores[row])
