"""The seed alone decides the result."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lda import reference
from yomifuda.core.executor import Threads
from yomifuda.core.sharded import Sharded
from yomifuda.lda import Corpus, fit_corpus, fold_in
from yomifuda.lda.blocks import shard_count
from yomifuda.lda.chain import fit_shards
from yomifuda.lda.sparse import sparse_is_faster

ON_ANOTHER_CPU = """
import sys
import numpy as np
from yomifuda.lda import Corpus, fit_corpus, fold_in

given = np.load(sys.argv[1])
corpus = Corpus(given["term_ids"], given["offsets"], 500)
counts = fit_corpus(corpus, topics=37, iterations=10).term_topic_counts
sparse = fit_corpus(corpus, topics=900, iterations=3).term_topic_counts
folded = fold_in(counts, corpus, alpha=0.1, beta=0.01, iterations=4)
np.savez(sys.argv[2], counts=counts, sparse=sparse, folded=folded)
"""


def random_corpus(tokens):
    term_ids = np.random.default_rng(0).zipf(1.3, tokens) % 500
    return Corpus(term_ids, np.arange(0, tokens + 1, 50), 500)


@pytest.mark.parametrize("workers", [2, 3, 8])
def test_any_worker_count_gives_the_same_counts(workers):
    corpus = random_corpus(2_100_000)
    assert shard_count(len(corpus.term_ids)) == 8
    alone, together = (fit_corpus(corpus, iterations=3, workers=count) for count in (1, workers))
    np.testing.assert_array_equal(alone.term_topic_counts, together.term_topic_counts)
    np.testing.assert_array_equal(alone.document_topic_counts, together.document_topic_counts)


@settings(derandomize=True, deadline=None, database=None)
@given(
    parts=st.lists(st.lists(st.lists(st.integers(0, 9), max_size=8), max_size=6), min_size=1, max_size=5),
    shards=st.sampled_from([1, 2, 8]),
)
def test_the_cuts_of_a_collection_change_nothing(parts, shards):
    tokens = Sharded.of(Threads(2), [[len(p)] for p in parts], [[reference.corpus_of(p, 12)] for p in parts])
    options = {"topics": 3, "alpha": 0.1, "beta": 0.1, "iterations": 3, "seed": 1}
    with reference.grid_of(shards):
        cut, whole = fit_shards(tokens, **options), fit_corpus(Corpus.joined(list(tokens)), **options)
    np.testing.assert_array_equal(cut.term_topic_counts, whole.term_topic_counts)
    np.testing.assert_array_equal(np.vstack(list(cut.document_topic_counts)), whole.document_topic_counts)
    assert list(map(len, cut.document_topic_counts)) == list(map(len, parts))


def test_every_integer_is_a_seed_of_its_own():
    corpus = random_corpus(500)
    seeds = [0, 1, -1, 2**64, 2**64 + 1, -(10**5000), np.int32(1)]
    results = [fit_corpus(corpus, iterations=2, seed=seed).term_topic_counts.tobytes() for seed in seeds]
    assert len(set(results)) == len(seeds) - 1
    assert results[1] == results[-1]


def test_a_generic_cpu_draws_the_same(tmp_path):
    corpus = random_corpus(140_000)
    given, result = tmp_path / "given.npz", tmp_path / "result.npz"
    np.savez(given, term_ids=corpus.term_ids, offsets=corpus.offsets)
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run(
        [sys.executable, "-c", ON_ANOTHER_CPU, given, result], env=os.environ | generic, check=True
    )

    counts = fit_corpus(corpus, topics=37, iterations=10).term_topic_counts
    with np.load(result) as theirs:
        np.testing.assert_array_equal(theirs["counts"], counts)
        assert sparse_is_faster(np.bincount(corpus.term_ids), 900, 0.01, 0.01)
        sparse = fit_corpus(corpus, topics=900, iterations=3).term_topic_counts
        np.testing.assert_array_equal(theirs["sparse"], sparse)
        folded = fold_in(counts, corpus, alpha=0.1, beta=0.01, iterations=4)
        np.testing.assert_array_equal(theirs["folded"], folded)
