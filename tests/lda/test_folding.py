"""Fold-in, with phi fixed."""

import itertools

import numpy as np
import pytest
from scipy.special import gammaln

from lda import reference
from yomifuda.core.errors import InputError, OptionError
from yomifuda.lda import FixedTopics, fit_corpus, fold_in

PRIORS = {"alpha": 0.3, "beta": 0.2}


def random_counts(terms, topics):
    return np.random.default_rng(0).integers(0, 4, (terms, topics)) ** 3


def exact_mean_counts(counts, terms, alpha, beta):
    phi = (counts + beta) / (counts + beta).sum(axis=0)
    topics = counts.shape[1]
    assignments = np.array(list(itertools.product(range(topics), repeat=len(terms))))
    tables = (assignments[:, :, None] == np.arange(topics)).sum(axis=1)
    weights = phi[terms, assignments].prod(axis=1) * np.exp(gammaln(tables + alpha).sum(axis=1))
    return weights @ tables / weights.sum()


@pytest.mark.parametrize("topics", [1, 3, 16, 35])
def test_averages_reach_the_exact_posterior_mean(topics):
    counts, documents = random_counts(4, topics), [[2], [0, 1, 1], [3, 0]]
    folded = fold_in(counts, reference.corpus_of(documents, 4), iterations=200_000, **PRIORS)
    expected = [exact_mean_counts(counts, terms, **PRIORS) for terms in documents]
    np.testing.assert_allclose(folded, expected, atol=0.015)


def test_a_document_does_not_depend_on_its_place_or_company():
    corpus, _ = reference.planted(700, 40)
    documents = [*np.split(corpus.term_ids, corpus.offsets[1:-1]), []]
    topics = FixedTopics(random_counts(600, 20), **PRIORS)

    def fold(documents, **options):
        return topics.fold_in(reference.corpus_of(documents, 600), **options)

    together = fold(documents, workers=2)
    np.testing.assert_array_equal(fold(documents[::-1], workers=1)[::-1], together)
    for index in (0, 333, 700):
        np.testing.assert_array_equal(fold([documents[index]])[0], together[index])
    assert not np.array_equal(fold(documents[:1], seed=2)[0], together[0])


@pytest.mark.parametrize("iterations", [1, 2, 7])
@pytest.mark.parametrize("documents", [[], [[]], [[0], [], [1, 1, 2] * 30]])
def test_rows_add_up_to_the_documents_lengths(documents, iterations):
    folded = fold_in(random_counts(3, 5), reference.corpus_of(documents, 3), iterations=iterations, **PRIORS)
    assert (folded.dtype, folded.shape) == (np.float32, (len(documents), 5))
    np.testing.assert_allclose(folded.sum(axis=1), [len(terms) for terms in documents], rtol=1e-6)


def test_training_documents_get_their_fitted_topics_back():
    corpus, _ = reference.planted(300, 80)
    model = fit_corpus(corpus, topics=6, iterations=100, **PRIORS)
    reports = []
    folded = fold_in(
        model.term_topic_counts, corpus, progress=lambda *report: reports.append(report), **PRIORS
    )
    assert np.abs(folded - model.document_topic_counts).sum() / len(corpus.term_ids) < 0.1
    assert reports[-1] == ("Assigning topics", 300, 300)


@pytest.mark.parametrize(
    "counts", [np.ones(5, int), np.ones((5, 2)), -np.ones((5, 2), int), np.ones((4, 2), int)]
)
def test_a_table_that_does_not_fit_is_refused(counts):
    with pytest.raises(InputError):
        fold_in(counts, reference.corpus_of([[4]], 5), **PRIORS)


@pytest.mark.parametrize("option", ["alpha", "beta", "iterations", "workers"])
def test_bad_options_are_refused(option):
    with pytest.raises(OptionError, match=option):
        fold_in(random_counts(3, 2), reference.corpus_of([[0]], 3), **PRIORS | {option: 0})
