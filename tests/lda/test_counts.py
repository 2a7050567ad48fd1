"""No token is ever lost, doubled or moved to another document or term."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lda import reference
from yomifuda.core.errors import InputError
from yomifuda.lda import MAX_TOPICS, Corpus, fit, fit_corpus
from yomifuda.lda.blocks import MAX_SHARDS, blocks_of, shard_count, split_terms
from yomifuda.lda.model import MAX_PRIOR, MIN_PRIOR
from yomifuda.lda.segment import Segment

repeatable = settings(derandomize=True, deadline=None, database=None)
priors = st.sampled_from([MIN_PRIOR, 0.01, 1, MAX_PRIOR])


def assert_counts_fit(model, corpus):
    by_term, by_document = model.term_topic_counts, model.document_topic_counts
    assert by_term.dtype == by_document.dtype == np.int32
    assert (by_term >= 0).all() and (by_document >= 0).all()
    np.testing.assert_array_equal(by_document.sum(axis=1), corpus.lengths)
    uses = np.bincount(corpus.term_ids, minlength=corpus.vocabulary_size)
    np.testing.assert_array_equal(by_term.sum(axis=1), uses)
    np.testing.assert_array_equal(by_term.sum(axis=0), by_document.sum(axis=0))


@repeatable
@given(
    documents=st.lists(st.lists(st.integers(0, 24), max_size=20), max_size=12),
    repeats=st.sampled_from([1, 7, 400]),
    shards=st.sampled_from([1, 2, 3, 8]),
    topics=st.integers(1, 70),
    alpha=priors,
    beta=priors,
    seed=st.integers(),
)
def test_counts_add_up_on_any_grid(documents, repeats, shards, topics, alpha, beta, seed):
    corpus = reference.corpus_of(documents * repeats, 30)
    with reference.grid_of(shards):
        model = fit_corpus(corpus, topics=topics, alpha=alpha, beta=beta, iterations=3, seed=seed, workers=2)
    assert_counts_fit(model, corpus)
    assert np.isfinite(model.log_likelihood())


@repeatable
@given(st.lists(st.lists(st.text(max_size=2), max_size=10), max_size=10))
def test_fit_keeps_every_term_in_order_of_first_use(documents):
    model = fit(documents, topics=3, iterations=2)
    uses = Counter(term for terms in documents for term in terms)
    assert list(zip(model.terms, model.term_topic_counts.sum(axis=1), strict=True)) == list(uses.items())
    assert model.document_topic_counts.sum(axis=1).tolist() == [len(terms) for terms in documents]


def test_blocks_hold_each_token_once_and_spread_a_document_over_batches():
    corpus, _ = reference.planted(1500, 60)
    terms = split_terms(np.bincount(corpus.term_ids, minlength=corpus.vocabulary_size), 4)
    found = Counter()
    for ids, block in zip(terms.ids, blocks_of(corpus, terms, 64), strict=True):
        found.update(zip(block.documents.tolist(), ids[block.terms].tolist(), strict=True))
        batches = np.split(block.documents, range(block.batch_size, len(block.terms), block.batch_size))
        assert block.batch_size > 16
        assert all(len(set(batch)) == len(batch) for batch in batches)
        assert len(block.terms) == pytest.approx(len(corpus.term_ids) / 4, rel=0.1)
    assert found == Counter(zip(reference.document_of_each(corpus), corpus.term_ids, strict=True))


def test_shards_grow_with_the_corpus():
    assert [shard_count(10**power) for power in (0, 5, 6, 7, 9)] == [1, 1, 4, 16, MAX_SHARDS]


@pytest.mark.parametrize("documents", [[], [[], []]])
def test_an_empty_corpus_gives_empty_counts(documents):
    model = fit(documents, topics=4)
    assert model.term_topic_counts.shape == model.topic_term_probabilities().T.shape == (0, 4)
    assert model.document_topic_counts.tolist() == [[0] * 4] * len(documents)
    assert model.log_likelihood() == 0


def test_the_most_topics_allowed():
    corpus, _ = reference.planted(10, 20)
    assert_counts_fit(fit_corpus(corpus, topics=MAX_TOPICS, iterations=2), corpus)


def test_cells_and_totals_stay_exact_past_float32(monkeypatch):
    totals, sample = [], Segment.sample

    def watched(segment, round_number, before):
        change = sample(segment, round_number, before)
        totals.append((before + change).tolist())
        return change

    monkeypatch.setattr(Segment, "sample", watched)
    tokens = 2**25 + 2**18 + 1
    corpus = Corpus(np.zeros(tokens, np.int32), np.array([0, tokens]), 1)
    with reference.grid_of(1):
        model = fit_corpus(corpus, topics=2, alpha=0.1, beta=0.1, iterations=2)
    assert model.term_topic_counts.min() > 2**24
    assert totals[-1] == model.term_topic_counts[0].tolist() != totals[-2]
    assert_counts_fit(model, corpus)


@pytest.mark.parametrize("tokens", [2**16 - 1, 2**16])
def test_a_cell_may_hold_its_whole_row(tokens):
    corpus = Corpus(np.zeros(tokens, np.int32), np.array([0, tokens]), 1)
    assert_counts_fit(fit_corpus(corpus, topics=1, iterations=1), corpus)


def test_only_a_term_or_document_with_too_many_tokens_is_refused(monkeypatch):
    monkeypatch.setattr("yomifuda.lda.corpus.MAX_COUNT", 10)
    corpus = reference.corpus_of([range(10)] * 10, 10)
    assert_counts_fit(fit_corpus(corpus, iterations=2), corpus)
    for documents in [[*range(10), 0]], [[0] * 6] * 2, [[]] * 11:
        with pytest.raises(InputError, match="at most 10 "):
            fit_corpus(reference.corpus_of(documents, 10))
