"""The kernel numbers terms as a dict does."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yomifuda.core.errors import InputError
from yomifuda.lda.corpus import encode, number_terms

TERMS = st.lists(st.sampled_from(["a", "語", "😀", "\ud83d", "\ude00"]), max_size=3).map("".join)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(TERMS, max_size=10), max_size=6))
def test_terms_are_numbered_in_order_of_first_use(documents):
    tokens = [term for terms in documents for term in terms]
    ids, terms = number_terms(documents, len(tokens))
    assert terms == list(dict.fromkeys(tokens))
    assert [terms[number] for number in ids] == tokens


@pytest.mark.parametrize("last", ["plain", "with\0separator"])
def test_a_large_vocabulary_keeps_every_term(last):
    terms = [*map(str, range(110_000)), last]
    corpus, found = encode([terms, [], terms])
    assert found == terms
    assert corpus.term_ids.tolist() == [*range(len(terms))] * 2


def test_a_bad_term_among_many_is_explained():
    with pytest.raises(InputError, match="strings, not int"):
        encode([["a"] * 300_000, [1]])
