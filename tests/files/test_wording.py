import pickle

import pytest

from yomifuda import InputError
from yomifuda.messages import translated


@pytest.mark.parametrize(
    ("name", "content", "english", "japanese"),
    [
        ("a.csv", "id,text\n1,a,b\n", "a.csv, line 2: the header has 2", "a.csv の2行目: 見出しは2列"),
        (
            "a.jsonl",
            '{"text": {}}',
            'line 1, column "text": expected text',
            "1行目、列「text」: テキストではなく",
        ),
        ("a.json", '["a" "b"]', "a.json, item 2: not valid JSON", "a.json の2件目: JSON として"),
        ("a.csv", "x,y\n1,2\n", 'the columns are "x", "y"', "列は「x」、「y」です"),
    ],
)
def test_an_error_is_worded_whole_in_each_language(table_of, name, content, english, japanese):
    with pytest.raises(InputError) as raised:
        list(table_of(name, content).documents())
    message = pickle.loads(pickle.dumps(raised.value)).message
    assert english in message and japanese in translated(message, "ja")


def test_a_notice_is_translated_with_its_place(table_of):
    (notice,) = table_of("a.csv", "調査\n\nid,text\n1,a\n").notices
    assert "a.csv の3行目を見出し行" in translated(notice, "ja")
