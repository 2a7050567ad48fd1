from tagging.running import given, run, tags
from yomifuda.core.documents import Document

KITCHEN = "炊飯器で玄米を炊いた。内釜と蓋が洗いやすい。"
AUDIO = "イヤホンの音質が良い。低音とケースも良い。"


def test_a_tag_is_given_where_its_word_is_absent():
    tagged = [Document(KITCHEN, tags=("台所",)), Document(AUDIO, tags=("オーディオ",))] * 10
    *_, kitchen, audio = run([*tagged, "炊飯器の内釜と玄米。", "イヤホンの低音と音質。"], why=True)
    assert "台所" in kitchen.tags and "台所" not in audio.tags
    assert "オーディオ" in audio.tags and "オーディオ" not in kitchen.tags
    assert kitchen.details[kitchen.tags.index("台所")].reasons == ["you gave this tag to similar documents"]


def test_a_code_is_given_about_as_often_as_it_applies(reviews):
    codes = [row["product"] for row in reviews]
    rows = tags([Document(row["text"], tags=(row["product"],) * (i % 2)) for i, row in enumerate(reviews)])
    given_codes = [tag for row in rows[::2] for tag in row if tag in codes]
    assert 0.7 < len(given_codes) / len(rows[::2]) < 1.3


def test_the_users_spelling_is_reused():
    rows = tags([*[Document(AUDIO, tags=("イヤフォン",))] * 4, *[KITCHEN] * 5, AUDIO])
    assert "イヤフォン" in rows[-1]
    assert "イヤホン" not in rows[-1]


def test_one_tagged_document(texts):
    rows = tags([Document(AUDIO, tags=("オーディオ",)), *texts])
    assert sum(map(bool, rows)) > 0.8 * len(rows)
    assert sum("オーディオ" in row for row in rows) < 5


def test_a_ban_outweighs_own_tags():
    assert "台所" not in given([Document(KITCHEN, tags=("台所",)), AUDIO] * 10, ban=["台所"])


def test_published_methods_ignore_own_tags():
    tagged = [Document(KITCHEN, tags=("台所",)), AUDIO] * 3
    assert tags(tagged, method="term-score") == tags([KITCHEN, AUDIO] * 3, method="term-score")
