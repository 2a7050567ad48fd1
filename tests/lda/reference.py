"""Plain LDA to compare with, and corpora with known topics. Nothing here shares code with the sampler."""

import itertools
from collections import Counter, defaultdict
from unittest import mock

import numba
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import gammaln

from yomifuda.lda import Corpus


def corpus_of(documents, vocabulary_size):
    offsets = np.cumsum([0, *map(len, documents)])
    return Corpus(np.array([term for terms in documents for term in terms], int), offsets, vocabulary_size)


def document_of_each(corpus):
    return np.repeat(np.arange(corpus.document_count), corpus.lengths)


def count_tables(corpus, assigned, topics):
    by_term = np.zeros((corpus.vocabulary_size, topics), int)
    by_document = np.zeros((corpus.document_count, topics), int)
    np.add.at(by_term, (corpus.term_ids, assigned), 1)
    np.add.at(by_document, (document_of_each(corpus), assigned), 1)
    return by_term, by_document


def log_joint(by_term, by_document, alpha, beta):
    """Griffiths and Steyvers's equations 2 and 3."""
    total = 0.0
    for table, prior in ((by_term.T, beta), (by_document, alpha)):
        mass = table.shape[1] * prior
        total += (gammaln(table + prior) - gammaln(prior)).sum()
        total += (gammaln(mass) - gammaln(table.sum(axis=1) + mass)).sum()
    return total


def state_of(by_term, by_document):
    return tuple(by_term.ravel().tolist() + by_document.ravel().tolist())


def exact_posterior(corpus, topics, alpha, beta):
    """The probability of each pair of count tables, by trying every assignment."""
    weights = defaultdict(float)
    for assigned in itertools.product(range(topics), repeat=len(corpus.term_ids)):
        tables = count_tables(corpus, list(assigned), topics)
        weights[state_of(*tables)] += np.exp(log_joint(*tables, alpha, beta))
    total = sum(weights.values())
    return {state: weight / total for state, weight in weights.items()}


def total_variation(states, probabilities):
    seen = Counter(states)
    every_state = seen.keys() | probabilities.keys()
    return sum(abs(seen[state] / len(states) - probabilities.get(state, 0)) for state in every_state) / 2


def conditional(term_row, document_row, totals, own, alpha, beta, beta_sum):
    """The distribution of one token's topic, given all the others."""
    itself = np.arange(len(totals)) == own
    weights = (term_row - itself + beta) * (document_row - itself + alpha) / (totals - itself + beta_sum)
    return weights / weights.sum()


@numba.njit
def _sweep(terms, documents, assigned, by_term, by_document, totals, alpha, beta, fractions):
    running = np.zeros(len(totals))
    for token in range(len(terms)):
        term, document, topic = terms[token], documents[token], assigned[token]
        by_term[term, topic] -= 1
        by_document[document, topic] -= 1
        totals[topic] -= 1
        weight = 0.0
        for k in range(len(totals)):
            phi = (by_term[term, k] + beta) / (totals[k] + len(by_term) * beta)
            weight += phi * (by_document[document, k] + alpha)
            running[k] = weight
        topic = 0
        while running[topic] < fractions[token] * weight:
            topic += 1
        assigned[token] = topic
        by_term[term, topic] += 1
        by_document[document, topic] += 1
        totals[topic] += 1


def plain_gibbs(corpus, topics, alpha, beta, sweeps, seed=0):
    """One token after another, in float64. Yields the count tables after each sweep."""
    random = np.random.default_rng(seed)
    assigned = random.integers(topics, size=len(corpus.term_ids))
    by_term, by_document = count_tables(corpus, assigned, topics)
    state = corpus.term_ids, document_of_each(corpus), assigned, by_term, by_document, by_term.sum(axis=0)
    for _ in range(sweeps):
        _sweep(*state, alpha, beta, random.random(len(assigned)))
        yield by_term, by_document


def planted(documents, length, topics=6, vocabulary_size=600, seed=0):
    """A corpus drawn from the LDA model, and its topics x terms probabilities."""
    random = np.random.default_rng(seed)
    phi = random.dirichlet(np.full(vocabulary_size, 0.05), topics)
    mixes = random.dirichlet(np.full(topics, 0.2), documents)
    lengths = random.poisson(length, documents)
    rows = [random.choice(vocabulary_size, n, p=mix @ phi) for mix, n in zip(mixes, lengths, strict=True)]
    return corpus_of(rows, vocabulary_size), phi


def matched_distances(phi, found):
    """The total variation between each planted topic and the found topic paired with it."""
    distances = np.abs(phi[:, None] - found[None]).sum(axis=2) / 2
    return distances[linear_sum_assignment(distances)]


def grid_of(shards):
    """Within this context, a chain has that many shards, however small its corpus."""
    return mock.patch("yomifuda.lda.chain.shard_count", lambda tokens: shards)
