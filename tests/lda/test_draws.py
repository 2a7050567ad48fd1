"""The sampler draws from the right distribution."""

import numpy as np
import pytest
from scipy.stats import chisquare

from lda import reference
from yomifuda.core.executor import Threads
from yomifuda.lda import fit_corpus
from yomifuda.lda.blocks import shard_count
from yomifuda.lda.chain import Chain
from yomifuda.lda.kernels import MAX_BATCH, scratch_for, sweep_tokens, unrolling_for
from yomifuda.lda.segment import Priors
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


@pytest.mark.parametrize("topics", [2, 15, 16, 17, 30, 48, 100, 500])
def test_batched_draws_follow_each_tokens_conditional(topics):
    random = np.random.default_rng(topics)
    kinds, repeats, beta_sum = 3, 1200, 2.0
    size = MAX_BATCH - 4  # ends within a vector
    rows = (np.arange(size) % kinds).astype(np.uint32)
    owns = np.array([0, topics // 2, topics - 1])
    by_term, by_document = np.zeros((2, kinds, padded(topics)), np.uint16)
    for table in by_term, by_document:
        table[:, :topics] = random.integers(0, 4, (kinds, topics))
        table[range(kinds), owns] += 1
    totals = by_term[:, :topics].sum(axis=0) + 1.0

    drawn = np.tile(owns[rows].astype(np.uint16), (repeats, 1))
    for assigned in drawn:
        counts = by_term.copy(), by_document.copy(), totals.copy()
        key = int(random.integers(2**63))
        sweep_tokens(
            rows,
            rows,
            assigned,
            *counts,
            ALPHA,
            BETA,
            beta_sum,
            MAX_BATCH,
            key,
            scratch_for(topics),
            unrolling_for(topics),
        )

    for kind, own in enumerate(owns):
        tables = by_term[kind, :topics], by_document[kind, :topics], totals
        expected = reference.conditional(*tables, own, ALPHA, BETA, beta_sum)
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
        chain = Chain(corpus, shards, 4, Priors(0.2, 0.05, 0.05 * corpus.vocabulary_size), 1, Threads(2))
        with chain:
            for _ in range(100):
                chain.sweep()
            model = chain.into_model()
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
