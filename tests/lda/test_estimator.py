import pickle
import subprocess
import sys

import numpy as np
import pytest

import yomifuda

pytest.importorskip("sklearn", "1.6")

from scipy import sparse
from scipy.special import logsumexp
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from yomifuda.lda import LDA


@pytest.fixture(scope="module")
def counts():
    """Three topics, each with ten terms of its own. Document i is of topic i % 3."""
    return np.random.default_rng(1).poisson(np.kron(np.eye(3), np.ones(10))[np.arange(90) % 3])


@parametrize_with_checks([LDA(3, max_iter=10)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_it_finds_planted_topics(counts):
    model = LDA(3, random_state=1)
    shares = model.fit_transform(counts)
    assert shares.sum(axis=1) == pytest.approx(1)
    assert (model.components_[shares.argmax(axis=1)].argmax(axis=1) // 10 == np.arange(90) % 3).all()
    assert (model.components_ - 1 / 3).sum(axis=0) == pytest.approx(counts.sum(axis=0))
    assert model.transform(np.zeros((1, 30))) == pytest.approx(1 / 3)


@pytest.mark.parametrize("layout", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array, np.float32])
def test_every_layout_and_number_of_jobs_gives_one_result(counts, layout):
    expected = LDA(3, max_iter=5, random_state=1).fit_transform(counts)
    assert (LDA(3, max_iter=5, random_state=1, n_jobs=-1).fit_transform(layout(counts)) == expected).all()


def test_the_score_is_a_close_lower_bound_on_the_likelihood(counts):
    model, held_out = LDA(3, random_state=1).fit(counts[:80]), counts[80:]
    phi = model.components_ / model.components_.sum(axis=1, keepdims=True)
    thetas = np.random.default_rng(1).dirichlet([model.doc_topic_prior_] * 3, 50_000)
    likelihood = (logsumexp(held_out @ np.log(thetas @ phi).T, axis=1) - np.log(len(thetas))).sum()
    assert 1.02 * likelihood < model.score(held_out) < likelihood
    assert model.perplexity(held_out) == pytest.approx(np.exp(-model.score(held_out) / held_out.sum()))


def test_a_grid_search_finds_the_number_of_topics(counts):
    search = GridSearchCV(LDA(max_iter=50, random_state=1), {"n_components": [1, 3, 12]}, cv=2)
    assert search.fit(counts).best_params_ == {"n_components": 3}


def test_a_pipeline_is_cloned_and_pickled_and_gives_frames():
    texts = ["kettle boils water", "quiet kettle", "pump leaks water", "loud pump"]
    pipeline = clone(make_pipeline(CountVectorizer(), LDA(2, random_state=1).set_output(transform="pandas")))
    frame = pipeline.fit_transform(texts)
    assert list(frame) == list(pipeline.get_feature_names_out()) == ["lda0", "lda1"]
    assert pickle.loads(pickle.dumps(pipeline)).transform(texts).equals(frame)


@pytest.mark.parametrize("options", [{"n_components": 0}, {"doc_topic_prior": -1}, {"max_iter": 0}])
def test_bad_options_are_refused(counts, options):
    with pytest.raises(yomifuda.OptionError):
        LDA(**options).fit(counts)


def test_without_scikit_learn_only_the_estimator_is_missing():
    script = """
import sys
sys.modules["sklearn"] = None
from yomifuda.lda import *
try:
    from yomifuda.lda import LDA
except ImportError as error:
    print(error)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert 'pip install ".[sklearn]"' in run.stdout
