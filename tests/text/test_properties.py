from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

from hypothesis import example, given, settings
from hypothesis import strategies as st

from text.reading import counted, uses
from yomifuda.core.documents import Document
from yomifuda.text import lexicon
from yomifuda.text.characters import decode, normalise
from yomifuda.text.tokens import analyse

FRAGMENTS = [
    *"電池 交換 した 空気清浄機 サーバー ｶﾞｽ の を が お 年 線".split(),
    *"3 Go C++ .NET queues it's e ``` <b> :// @".split(),
    *"\0\ud800\udfff\u0301\u3099\u200b\ufe0f\r\n .。、/+#-'ー々ﾞ①㈱㍿…😀ßİ",
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=20).map("".join)
batches = st.lists(st.builds(Document, texts, texts), max_size=4)


def fresh_lexicon():
    return patch.object(lexicon, "_shared", lexicon.Lexicon())


@settings(max_examples=60)
@given(st.lists(texts, max_size=4), st.lists(texts, max_size=2))
def test_any_text_is_counted(batch, names):
    listed = dict.fromkeys(names, ())
    totals = [sum(row.values()) for row in counted(batch, listed=listed)]
    assert totals == [len(row) for row in uses([*map(Document, batch)], listed)]


@settings(max_examples=60)
@given(batches)
def test_the_original_at_a_terms_offsets_holds_the_term(batch):
    def normal(text):
        return decode(normalise([text]).codes)[:-1]

    for document, found in zip(batch, uses(batch), strict=True):
        for written, _, _ in found:
            assert written
            assert written == written.strip()
            assert any(normal(written) in normal(field) for field in (document.title, document.text))


@settings(max_examples=60)
@given(batches)
def test_tokens_are_in_order_and_never_empty(batch):
    tokens = analyse(batch)
    assert tokens.document_count == len(batch)
    assert (tokens.starts < tokens.ends).all()
    assert (tokens.ends[:-1] <= tokens.starts[1:]).all()


@settings(max_examples=60)
@given(batches)
@example([Document("x" * 500 + "\u0301"), Document("\u0301")])
def test_terms_depend_on_neither_the_batch_nor_the_lexicon(batch):
    together = uses(batch)
    for document, expected in zip(batch, together, strict=True):
        with fresh_lexicon():
            assert uses([document]) == [expected]


def test_threads_that_fill_one_lexicon_agree_with_one_thread(reviews):
    documents = [Document("\n".join(review.values())) for review in reviews]
    overlapping = [documents[start : start + 20] for start in range(0, len(documents), 5)]
    with fresh_lexicon():
        expected = [*map(uses, overlapping)]
    with fresh_lexicon(), ThreadPoolExecutor(4) as pool:
        assert list(pool.map(uses, overlapping)) == expected


def test_a_full_lexicon_is_replaced():
    documents = [Document("電池と画面。The battery.")]
    with fresh_lexicon(), patch.object(lexicon, "_MOST_PIECES", 1):
        assert analyse(documents).lexicon is not analyse(documents).lexicon
        assert [use[0] for use in uses(documents)[0]] == ["電池", "画面", "battery"]
