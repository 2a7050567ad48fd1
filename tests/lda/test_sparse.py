"""The sparse sweep draws from the right distribution, and keeps its lists true."""

import numpy as np
import pytest
from scipy.stats import chisquare

from lda import reference
from lda.test_counts import assert_counts_fit
from yomifuda.lda import fit_corpus, segment
from yomifuda.lda.kernels import Priors, batch_size_for, scratch_for, sweep_tokens
from yomifuda.lda.sparse import lists_of, sparse_is_faster, write_back
from yomifuda.lda.vectors import padded

ALPHA, BETA = 0.4, 0.3


@pytest.fixture
def always_sparse(monkeypatch):
    monkeypatch.setattr(segment, "sparse_is_faster", lambda *_: True)


def test_a_chain_on_a_tiny_corpus_follows_the_exact_posterior(always_sparse):
    corpus = reference.corpus_of([[0, 0, 1], [1, 2]], 3)
    options = {"topics": 2, "alpha": ALPHA, "beta": BETA, "iterations": 12}
    models = (fit_corpus(corpus, seed=seed, **options) for seed in range(2000))
    states = [reference.state_of(model.term_topic_counts, model.document_topic_counts) for model in models]
    exact = reference.exact_posterior(corpus, 2, ALPHA, BETA)
    assert (
        chisquare([states.count(state) for state in exact], [p * 2000 for p in exact.values()]).pvalue > 1e-3
    )


@pytest.mark.parametrize("topics", [1, 16, 70])
def test_lists_stay_equal_to_the_table(topics):
    corpus, _ = reference.planted(60, 50)
    assigned = np.random.default_rng(0).integers(topics, size=len(corpus.term_ids)).astype(np.uint16)
    by_term, by_document = (
        table.astype(np.uint16) for table in reference.count_tables(corpus, assigned, padded(topics))
    )
    lists = lists_of(by_term, by_term.sum(axis=1, dtype=int), topics)
    tokens = corpus.term_ids.astype(np.uint32), reference.document_of_each(corpus).astype(np.uint32), assigned
    totals = by_term.sum(axis=0, dtype=float)[:topics]
    settings = Priors(ALPHA, BETA, 600 * BETA), batch_size_for(topics)
    for key in range(10):
        sweep_tokens(*tokens, by_term, lists, by_document, totals, *settings, key, scratch_for(topics), ())

    write_back(lists, by_term)
    np.testing.assert_array_equal(by_term, reference.count_tables(corpus, assigned, padded(topics))[0])
    np.testing.assert_equal(lists, lists_of(by_term, by_term.sum(axis=1, dtype=int), topics))


@pytest.mark.parametrize("seed", range(3))
def test_reused_sums_give_the_draws_that_fresh_ones_do(seed):
    random, topics, steps = np.random.default_rng(seed), 300, 600
    slots, width = batch_size_for(topics), padded(topics)
    # Each slot has documents of its own, with runs of a few terms that all slots share.
    terms = np.sort(random.integers(12, size=(steps // 60, 60, slots)), axis=1).astype(np.uint32).ravel()
    documents = (np.arange(steps)[:, None] // 60 * slots + np.arange(slots)).astype(np.uint32).ravel()
    keys = random.integers(2**63, size=2).tolist()
    first = ((terms * 7 + documents % 20) % topics).astype(np.uint16)

    def swept(scratch):
        assigned, by_term = first.copy(), np.zeros((12, width), np.uint16)
        by_document = np.zeros((documents.max() + 1, width), np.uint16)
        np.add.at(by_term, (terms, assigned), 1)
        np.add.at(by_document, (documents, assigned), 1)
        lists = lists_of(by_term, by_term.sum(axis=1, dtype=int), topics)
        counts = by_term, lists, by_document, by_term.sum(axis=0, dtype=float)[:topics]
        for key in keys:
            sweep_tokens(
                terms, documents, assigned, *counts, Priors(0.05, 0.01, 1.0), slots, key, scratch, ()
            )
        return assigned

    reusing = swept(scratch_for(topics))
    assert 0.1 < (reusing == first).mean() < 0.9
    no_room_to_keep_sums = np.zeros((4, (slots + 2) * width), np.float32)
    np.testing.assert_array_equal(reusing, swept(no_room_to_keep_sums))


def test_hundreds_of_topics_fit_as_well_as_the_reference():
    corpus, _ = reference.planted(400, 100, topics=40, vocabulary_size=2000)
    assert sparse_is_faster(np.bincount(corpus.term_ids), 400, 0.1, 0.01)
    with reference.grid_of(4):
        model = fit_corpus(corpus, topics=400, alpha=0.1, beta=0.01, iterations=30)
    assert_counts_fit(model, corpus)
    *_, tables = reference.plain_gibbs(corpus, 400, 0.1, 0.01, 30)
    expected = reference.log_joint(*tables, 0.1, 0.01) / len(corpus.term_ids)
    assert model.log_likelihood() == pytest.approx(expected, rel=0.005)


def test_the_choice_follows_the_data():
    rare, common = np.full(1000, 30), np.full(1000, 1_000_000)
    assert sparse_is_faster(rare, 500, 0.1, 0.01)
    assert not sparse_is_faster(rare, 100, 0.1, 0.01)
    assert not sparse_is_faster(rare, 500, 1e-10, 0.01)
    assert not sparse_is_faster(common, 500, 0.1, 0.01)
    assert not sparse_is_faster(np.array([2**17]), 10_000, 0.1, 0.01)  # too many for an entry's bits
