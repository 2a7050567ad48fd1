"""The term-score method of Kato, Yoshikawa and Furuhashi, and the two baselines of their paper."""

import numpy as np

from yomifuda.core.arrays import Floats, Ints
from yomifuda.text.mentions import Mentions

SAMPLING = {"topics": 30, "alpha": 0.01, "beta": 0.01, "iterations": 300}


def term_scores(phi: Floats) -> Floats:
    """How far each topic's use of a term stands out. Both tables are topics x terms."""
    logs = np.log(phi)
    scores: Floats = phi * (logs - logs.mean(axis=0))
    return scores


def by_main_topic(mentions: Mentions, weights: Floats, topic_counts: Floats) -> Floats:
    """Each entry's weight in its most probable topic. The weights are phi or the term-scores."""
    scores: Floats = weights[topic_counts.argmax(axis=1)[mentions.documents], mentions.terms]
    return scores


def tf_idf(mentions: Mentions, spread: Ints, document_count: int) -> Floats:
    """`spread` is the number of the collection's documents that have each term."""
    documents = mentions.documents
    lengths = np.bincount(documents, mentions.counts)
    scores: Floats = mentions.counts / lengths[documents] * np.log(document_count / spread[mentions.terms])
    return scores
