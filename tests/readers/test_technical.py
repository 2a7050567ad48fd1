import pytest

from yomifuda import pipeline
from yomifuda.core.documents import Document
from yomifuda.core.settings import Settings
from yomifuda.readers.familiarity import familiarity
from yomifuda.readers.technical import EVERYDAY, find_jargon
from yomifuda.text.listed import term_keys

JAPANESE = """kubeletは会社の設定を読みます。kubeletが止まる可能性があります。
東京の会社で持ち直しが見られます。
間質性肺炎を疑います。間質性肺炎の治療は時間がかかります。可能性の高い本例を調べます。config.jsonを開きます。"""
ENGLISH = """The webhook sends a letter to the company. A webhook is slow,
and the webhook of the company uses TLS.
People like the simplest letter about TLS. The people wrote to Orla Quennell about the TLS."""


def scores_of(texts, method="default"):
    settings = Settings(method=method, topics=2, iterations=2, workers=1)
    tagging = pipeline.tag_documents(map(Document, texts), settings)
    vocabulary, mentions = tagging.tagger.model.vocabulary, [shard.mentions for shard in tagging.shards]
    return dict(
        zip(vocabulary.spellings, find_jargon(vocabulary, mentions, term_keys([])).scores, strict=True)
    )


@pytest.mark.parametrize("method", ["default", "term-score"])
@pytest.mark.parametrize(
    ("text", "asked"),
    [(JAPANESE, {"kubelet", "間質性肺炎"}), (ENGLISH, {"webhook", "TLS"})],
    ids=["ja", "en"],
)
def test_only_technical_terms_are_fit_to_ask_about(text, asked, method):
    scores = scores_of([text] * 6, method)
    assert {term for term, score in scores.items() if score >= 1} == asked


def test_general_words_and_fragments_score_nothing():
    scores = scores_of([JAPANESE] * 6)
    assert [
        term for term in ("会社", "可能性", "東京", "持ち直し", "本例", "間質性") if scores.get(term)
    ] == []


def test_a_term_of_one_document_is_explained_but_not_asked_about():
    assert 0 < scores_of([JAPANESE] * 3 + ["etcdを止めます。etcdが戻ります。"])["etcd"] < 1


def test_a_rare_word_of_many_compounds_is_a_term():
    words = ["肝膿瘍", "皮下膿瘍", "腹腔内膿瘍", "骨盤内膿瘍", "脳内膿瘍", "膿瘍"]
    assert scores_of([f"{word}を認めた。" for word in words])["膿瘍"] > 0


def test_a_word_shortened_by_a_number_is_not_as_familiar_as_its_letters():
    assert familiarity(["i18n", "k8s"], "ja").max() < 3


def test_a_polite_prefix_makes_no_word_rare():
    assert familiarity(["お店", "お部屋", "ご注文"], "ja").min() > EVERYDAY


def test_a_collection_may_have_no_technical_term():
    assert not any(scores_of(["猫と犬。", "犬と猫。"]).values())


def test_people_and_typos_are_no_terms():
    text = "The Grafana is up. Ask the Grafana of Rebecca Thornquist. Rebecca Thornquist is here."
    scores = scores_of([text] * 30 + ["The Grafanna is up. The Grafanna is down."])
    assert scores["Grafana"] >= 1
    assert not scores["Grafanna"] and not scores["Rebecca Thornquist"]
