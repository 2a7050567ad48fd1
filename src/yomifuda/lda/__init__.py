"""Latent Dirichlet allocation by collapsed Gibbs sampling."""

from typing import TYPE_CHECKING

from yomifuda.lda.chain import fit, fit_corpus
from yomifuda.lda.corpus import Corpus
from yomifuda.lda.folding import FixedTopics, fold_in
from yomifuda.lda.model import MAX_TOPICS, TopicModel, check_options

__all__ = [
    "MAX_TOPICS",
    "Corpus",
    "FixedTopics",
    "TopicModel",
    "check_options",
    "fit",
    "fit_corpus",
    "fold_in",
]

if TYPE_CHECKING:
    from yomifuda.lda.estimator import LDA as LDA
else:

    def __getattr__(name):
        """`LDA` needs scikit-learn, which is optional and slow to import."""
        if name != "LDA":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from yomifuda.lda.estimator import LDA

        return LDA
