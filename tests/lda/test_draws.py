"""The sampler draws from the right distribution."""

from copy import deepcopy

import numpy as np
import pytest
from scipy.stats import chisquare

from lda import reference
from yomifuda.lda import fit_corpus
from yomifuda.lda.blocks import shard_count
from yomifuda.lda.kernels import Priors, batch_size_for, scratch_for, sweep_tokens, unrolling_for
from yomifuda.lda.sparse import lists_of
from yomifuda.lda.vectors import padded

TINY = reference.corpus_of([[0, 0, 1], [1, 2]], 3)
ALPHA, BETA = 0.4, 0.3


def test_the_reference_sampler_reaches_the_exact_posterior():
    states = [reference.state_of(*tables) for tables in reference.plain_gibbs(TINY, 2, ALPHA, BETA, 20_000)]
    assert reference.total_variation(states, reference.exact_posterior(TINY, 2, ALPHA, BETA)) < 0.03


def test_fits_of_a_tiny_corpus_follow_the_exact_posterior():
    options = {"topics": 2, "alpha": ALPHA, "beta": BETA, "iterations": 12}
    models = (fit_corpus(TINY, seed=seed, **options) for seed in range(4000))
    states = [reference.state_of(model.term_topic_counts, model.document_topic_counts) for model in models]
    exact = reference.exact_posterior(TINY, 2, ALPHA, BETA)
    assert set(states) <= exact.keys()
    assert (
        chisquare([states.count(state) for state in exact], [p * 4000 for p in exact.values()]).pvalue > 1e-3
    )


@pytest.mark.parametrize(
    ("topics", "listed", "dtype", "other_tokens"),
    [
        *((topics, None, np.uint16, 1) for topics in (2, 15, 17, 30, 48, 100, 500)),
        (30, None, np.int32, 2**33),
        *((*shape, np.uint16, 1) for shape in ((3, 1), (16, 16), (40, 17), (300, 5), (300, 90))),
    ],
)
def test_batched_draws_follow_each_tokens_conditional(topics, listed, dtype, other_tokens):
    """With `listed`, each term is in about that many topics, and the sweep reads lists."""
    random = np.random.default_rng(topics)
    kinds, priors, batch_size = 3, Priors(ALPHA, BETA, 2.0), batch_size_for(topics)
    rows = (np.arange(batch_size - 4) % kinds).astype(np.uint32)  # ends within a vector
    owns = np.array([0, topics // 2, topics - 1])
    by_term, by_document = np.zeros((2, kinds, padded(topics)), dtype)
    by_document[:, :topics] = random.integers(0, 4, (kinds, topics))
    for row in by_term:
        row[random.choice(topics, listed or topics, replace=False)] = random.integers(1, 4, listed or topics)
    totals = by_term[:, :topics].sum(axis=0) + random.uniform(1, 3, topics).round() * other_tokens
    for table in by_term, by_document:
        table[range(kinds), owns] += 1
    np.add.at(totals, owns, 1)

    # The batch's tokens of a kind stand for one token, so each gets a copy of its term's row.
    terms, term_rows = np.arange(len(rows), dtype=np.uint32), by_term[rows]
    lists = listed and lists_of(term_rows, np.full(len(rows), topics), topics)
    tuning = scratch_for(topics), () if listed else unrolling_for(topics)
    drawn = np.tile(owns[rows].astype(np.uint16), (60_000 // len(rows), 1))
    for assigned, key in zip(drawn, random.integers(2**63, size=len(drawn)).tolist(), strict=True):
        counts = deepcopy((term_rows, lists, by_document, totals))
        sweep_tokens(terms, rows, assigned, *counts, priors, batch_size, key, *tuning)
    assert (counts[-1] - totals).tolist() == [
        (assigned == topic).sum() - (owns[rows] == topic).sum() for topic in range(topics)
    ]

    for kind, own in enumerate(owns):
        expected = reference.conditional(
            by_term[kind, :topics], by_document[kind, :topics], totals, own, *priors
        )
        seen = np.bincount(drawn[:, rows == kind].ravel(), minlength=topics)
        assert chisquare(seen, expected * seen.sum()).pvalue > 1e-4
    # Two tokens of one kind agree no more often than independent draws do.
    agreement = (drawn[:, kinds - 1 : -kinds : kinds] == drawn[:, 2 * kinds - 1 :: kinds]).mean()
    assert agreement == pytest.approx((expected**2).sum(), abs=0.012)


@pytest.mark.parametrize(("documents", "length"), [(1400, 100), (14_000, 10)], ids=["long", "short"])
def test_the_threaded_path_finds_planted_topics_as_well_as_the_reference(documents, length):
    corpus, phi = reference.planted(documents, length, topics=4)
    tokens = len(corpus.term_ids)
    assert shard_count(tokens) > 1
    model = fit_corpus(corpus, topics=4, alpha=0.2, beta=0.05, iterations=150, workers=2)
    *_, tables = reference.plain_gibbs(corpus, 4, 0.2, 0.05, 150)
    assert model.log_likelihood() == pytest.approx(
        reference.log_joint(*tables, 0.2, 0.05) / tokens, rel=0.002
    )
    assert reference.matched_distances(phi, model.topic_term_probabilities()).max() < 0.04


def test_many_shards_fit_as_well_as_one():
    corpus, phi = reference.planted(800, 100, topics=4)
    likelihoods = []
    for shards in (1, 16):
        with reference.grid_of(shards):
            model = fit_corpus(corpus, topics=4, alpha=0.2, beta=0.05, iterations=100)
        likelihoods.append(model.log_likelihood())
        assert reference.matched_distances(phi, model.topic_term_probabilities()).max() < 0.05
    assert likelihoods[1] == pytest.approx(likelihoods[0], rel=0.002)


def test_likelihood_and_phi_match_their_formulas():
    corpus, _ = reference.planted(50, 20)
    model = fit_corpus(corpus, topics=7, alpha=ALPHA, beta=BETA, iterations=5)
    expected = reference.log_joint(model.term_topic_counts, model.document_topic_counts, ALPHA, BETA)
    assert model.log_likelihood() == pytest.approx(expected / len(corpus.term_ids))
    smoothed = model.term_topic_counts.T + BETA
    np.testing.assert_allclose(
        model.topic_term_probabilities(), smoothed / smoothed.sum(axis=1, keepdims=True)
    )
