import pytest

from yomifuda import InputError
from yomifuda.files.wordlists import load_answers, load_answers_by_person, load_glossary


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode(encoding))
        return path

    return save


@pytest.mark.parametrize("encoding", ["cp932", "utf-8-sig", "utf-16", "euc-jp"])
@pytest.mark.parametrize(("yes", "no"), [("1", "0"), ("Yes", "no"), ("はい", "いいえ"), ("○", "×")])
def test_answers_in_any_spelling(saved, encoding, yes, no):
    path = saved(f"term,known\n公開鍵,{yes}\n暗号,{no}\n署名,\n", encoding)
    assert load_answers(path) == {"公開鍵": True, "暗号": False}


def test_answers_of_several_people(saved):
    path = saved("Person;Term;Known\n甲;Elm;1\n乙;Elm;0\n")
    assert load_answers_by_person(path) == {"甲": {"Elm": True}, "乙": {"Elm": False}}
    with pytest.raises(InputError, match="2 people"):
        load_answers(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("term,known\nElm,maybe\n", 'line 2: known must be.*"maybe"'),
        ("term,known\nElm,1\nElm,0\n", "line 3.*both"),
        ("Elm,1\nGo,0\n", 'no column "term"'),
        ("Elm,1\n", "no answers"),
    ],
)
def test_unclear_answers_are_refused(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        load_answers(saved(content))


def test_a_glossary_keeps_every_definition(saved):
    path = saved("用語集,\n,\nterm,definition\n鍵,秘密の値\n鍵,錠を開ける道具\n署名,\n", "cp932")
    assert load_glossary(path) == {"鍵": "秘密の値\n錠を開ける道具"}


@pytest.mark.parametrize(
    "header", ["", "単語,意味\n", "Word,Meaning\n", "略語,訳\n", "用語集,\n,\n語,解説\n"]
)
def test_a_glossary_is_any_table_of_two_columns(saved, header):
    entries = {"鍵": "暗号を解くための秘密の値", "署名": "書いた人を確かめるための値"}
    assert (
        load_glossary(saved(header + "".join(f"{term},{text}\n" for term, text in entries.items())))
        == entries
    )


def test_a_glossary_of_records_may_have_any_two_fields(tmp_path):
    (tmp_path / "g.jsonl").write_text('{"word": "key", "sense": "A secret."}')
    assert load_glossary(tmp_path / "g.jsonl") == {"key": "A secret."}


@pytest.mark.parametrize("content", ["term,known\nElm,yes\n", "word,count\nElm,3\nGo,12\n"])
def test_answers_and_counts_are_no_glossary(saved, content):
    with pytest.raises(InputError, match="no column"):
        load_glossary(saved(content))


@pytest.mark.parametrize("content", ["term,definition\n鍵,\n署名, \n", "term,definition,pages\n鍵,,3\n"])
def test_an_unfilled_glossary_is_said_to_be_blank(saved, content):
    with pytest.raises(InputError, match="every definition is blank"):
        load_glossary(saved(content))
