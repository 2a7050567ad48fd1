"""Latent Dirichlet allocation by collapsed Gibbs sampling."""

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
