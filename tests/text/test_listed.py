import pytest

from text.reading import counted, terms, uses
from yomifuda.core.documents import Document
from yomifuda.text.listed import term_keys


def test_plurals_and_aliases_are_shown_as_listed():
    found = counted(["Message queues, a message queue, MQ"], listed={"message queue": ["MQ"]})
    assert found == [{"message queue": 3}]


def test_a_listed_term_is_cut_out_of_a_compound():
    assert terms("電池交換費用", {"電池": []}) == ["電池", "交換費用"]


def test_the_leftmost_then_the_longest_wins():
    listed = {"message": [], "message queue": [], "queue depth": []}
    assert terms("message queue depth", listed) == ["message queue", "depth"]


@pytest.mark.parametrize("term", ["Yahoo! JAPAN", "St. Louis", "モーニング娘。", "進撃の巨人", "The Who"])
def test_a_term_may_hold_punctuation_and_grammar(term):
    assert counted([f"「{term}」"], listed={term: []}) == [{term: 1}]


def test_grammar_is_not_mistaken_for_a_listed_term():
    assert terms("I go with Go, as it is for IT.", {"Go": [], "IT": []}) == ["Go", "IT"]
    assert terms("They saw me at the meat counter.", {"meat": []}) == ["meat", "counter"]


def test_a_term_spans_no_fields_lines_or_markup():
    documents = [
        Document("queue", title="message"),
        Document("message\n\nqueue"),
        Document("```message queue```"),
    ]
    found = uses(documents, {"message queue": []})
    assert [[use[0] for use in row] for row in found] == [["message", "queue"], ["message", "queue"], []]


def test_blank_entries_match_nothing():
    assert terms("電池\0画面", {" ": [], "\u200b": [""]}) == ["電池", "画面"]


def test_a_stop_word_has_the_key_of_its_other_spellings():
    found = uses([Document("ｻｰﾊﾞｰ、batteries、空気清浄機")])[0]
    assert term_keys(["サーバ", " Battery", "空気清浄機"]).tolist() == [key for _, _, key in found]
