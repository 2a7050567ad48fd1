"""The sampler as a scikit-learn transformer, with the names of `LatentDirichletAllocation`."""

from typing import Any, Self

import numpy as np

from yomifuda.core.arrays import Floats, offsets_of, row_of_each
from yomifuda.core.errors import needs_extra
from yomifuda.lda.chain import fit_corpus
from yomifuda.lda.corpus import MAX_COUNT, Corpus, check_counts
from yomifuda.lda.folding import FixedTopics
from yomifuda.lda.model import check_options, term_probabilities, topic_shares

with needs_extra("sklearn"):
    from joblib import effective_n_jobs
    from scipy.sparse import csr_array
    from scipy.special import digamma, gammaln, logsumexp
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils.validation import (
        check_is_fitted,
        check_non_negative,
        check_random_state,
        validate_data,
    )

_CELLS_AT_ONCE = 2_000_000


class LDA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Latent Dirichlet allocation by collapsed Gibbs sampling, over documents x terms counts.

    Counts may be sparse or dense, and fractions are rounded up. Each prior is 1 / n_components unless given.
    `max_iter` and `max_doc_update_iter` are the sweeps of `fit` and of `transform`: a sweep is far cheaper
    than a variational pass, and hundreds are needed. The result does not depend on `n_jobs`.

    `components_` is topics x terms: the counts after the last sweep, plus `topic_word_prior_`.
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        doc_topic_prior: float | None = None,
        topic_word_prior: float | None = None,
        max_iter: int = 300,
        max_doc_update_iter: int = 100,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_components = n_components
        self.doc_topic_prior = doc_topic_prior
        self.topic_word_prior = topic_word_prior
        self.max_iter = max_iter
        self.max_doc_update_iter = max_doc_update_iter
        self.n_jobs = n_jobs
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: object = None) -> Self:
        check_options(topics=self.n_components, iterations=self.max_doc_update_iter)
        alpha, beta = (
            1 / self.n_components if prior is None else prior
            for prior in (self.doc_topic_prior, self.topic_word_prior)
        )
        self._seed = int(check_random_state(self.random_state).randint(MAX_COUNT))
        model = fit_corpus(
            _corpus_of(self._counts(X, reset=True)),
            topics=self.n_components,
            alpha=alpha,
            beta=beta,
            iterations=self.max_iter,
            seed=self._seed,
            workers=effective_n_jobs(self.n_jobs),
        )
        self._term_topic_counts, self._n_features_out = model.term_topic_counts, self.n_components
        self.doc_topic_prior_, self.topic_word_prior_, self.n_iter_ = model.alpha, model.beta, self.max_iter
        self.components_ = model.term_topic_counts.T + model.beta
        return self

    def transform(self, X: Any) -> Floats:
        """Documents x topics. Each row sums to 1, and depends on that document alone."""
        return topic_shares(self._topic_counts(self._counts(X)), self.doc_topic_prior_)

    def score(self, X: Any, y: object = None) -> float:
        """The variational lower bound on the log-likelihood of X, given the fitted topics."""
        return self._bound(self._counts(X))

    def perplexity(self, X: Any) -> float:
        """exp(-score per token). Lower is better."""
        counts = self._counts(X)
        return float(np.exp(-self._bound(counts) / max(counts.sum(), 1)))

    def _counts(self, X: Any, reset: bool = False) -> csr_array:
        if not reset:
            check_is_fitted(self, "components_")
        X = validate_data(self, X, reset=reset, accept_sparse="csr")
        check_non_negative(X, type(self).__name__)
        counts = csr_array(X, dtype=np.float64, copy=True)
        counts.sum_duplicates()  # also sorts, so that every layout gives the same tokens
        counts = counts.ceil()
        check_counts(counts.sum(axis=0), counts.sum(axis=1))
        return counts

    def _topic_counts(self, counts: csr_array) -> Floats:
        topics = FixedTopics(
            self._term_topic_counts, alpha=self.doc_topic_prior_, beta=self.topic_word_prior_
        )
        sweeps, workers = self.max_doc_update_iter, effective_n_jobs(self.n_jobs)
        return topics.fold_in(_corpus_of(counts), iterations=sweeps, seed=self._seed, workers=workers)

    def _bound(self, counts: csr_array) -> float:
        """Each document's sampled topic counts, plus the prior, stand for its variational Dirichlet."""
        alpha, topics = self.doc_topic_prior_, self._n_features_out
        gamma = self._topic_counts(counts).astype(np.float64) + alpha
        log_theta = digamma(gamma) - digamma(gamma.sum(axis=1, keepdims=True))
        log_phi = np.log(term_probabilities(self._term_topic_counts, self.topic_word_prior_))
        bound = ((alpha - gamma) * log_theta + gammaln(gamma) - gammaln(alpha)).sum()
        bound += (gammaln(topics * alpha) - gammaln(gamma.sum(axis=1))).sum()
        documents, step = row_of_each(counts.indptr), _CELLS_AT_ONCE // topics
        for first in range(0, counts.nnz, step):
            part = slice(first, first + step)
            joint = log_theta[documents[part]] + log_phi[counts.indices[part]]
            bound += counts.data[part] @ logsumexp(joint, axis=1)
        return float(bound)


def _corpus_of(counts: csr_array) -> Corpus:
    repeats = counts.data.astype(np.int64)
    return Corpus(np.repeat(counts.indices, repeats), offsets_of(repeats)[counts.indptr], counts.shape[1])
