"""Bad input, progress and interruption."""

import threading

import numpy as np
import pytest

from yomifuda.core.errors import InputError, OptionError
from yomifuda.lda import MAX_TOPICS, Corpus, fit, fit_corpus
from yomifuda.lda.segment import WorkerPool

BAD_OPTIONS = {
    "topics": [0, -1, MAX_TOPICS + 1, 2.5, "3", None],
    "alpha": [0, -1, float("nan"), float("inf"), 1e-30, "0.1"],
    "beta": [0, float("nan"), 1e30, None],
    "iterations": [0, 1.5],
    "seed": [1.5, None],
    "workers": [0],
}


@pytest.mark.parametrize(
    ("name", "value"), [(name, v) for name, values in BAD_OPTIONS.items() for v in values]
)
def test_a_bad_option_is_named_in_one_line(name, value):
    with pytest.raises(OptionError, match=rf"\A{name} must [^\n]*\Z"):
        fit([["a"]], **{name: value})


@pytest.mark.parametrize(
    ("term_lists", "cause"),
    [
        ("a text", "list of lists of terms, not str"),
        (None, "not NoneType"),
        ([["a"], "a text"], "document 1 must be a list of terms, not str"),
        ([b"a text"], "document 0 .* not bytes"),
        ([["a"], None], "document 1 .* not NoneType"),
        ([["a", 1]], "strings, not int"),
        ([[["a"]]], "strings"),
    ],
)
def test_bad_term_lists_are_explained(term_lists, cause):
    with pytest.raises(InputError, match=cause):
        fit(term_lists)


@pytest.mark.parametrize(
    ("term_ids", "offsets", "vocabulary_size", "cause"),
    [
        ([0, 3], [0, 2], 3, "term ids"),
        ([-1], [0, 1], 3, "term ids"),
        ([2**32], [0, 1], 3, "term ids"),
        ([0.5], [0, 1], 3, "term_ids"),
        ([[0]], [0, 1], 3, "term_ids"),
        ([0], [], 3, "offsets"),
        ([0], [1, 1], 3, "offsets"),
        ([0], [0, 2], 3, "offsets"),
        ([0, 0], [0, 3, 2], 3, "offsets"),
        ([], [0], -1, "vocabulary_size"),
        ([], [0], 2**31, "at most"),
    ],
)
def test_an_inconsistent_corpus_is_refused(term_ids, offsets, vocabulary_size, cause):
    with pytest.raises(InputError, match=cause):
        Corpus(np.array(term_ids), np.array(offsets), vocabulary_size)


def test_generators_and_numpy_scalars_are_accepted():
    documents = [["a", "b"], ["b", "c", "c"]]
    plain = fit(documents, topics=3, alpha=0.5, beta=1.0, iterations=5)
    lazy = fit(map(iter, documents), topics=np.int64(3), alpha=np.float32(0.5), beta=1, iterations=np.int8(5))
    np.testing.assert_array_equal(lazy.term_topic_counts, plain.term_topic_counts)


def test_progress_counts_the_sweeps():
    reports = []
    fit([["a"]], iterations=3, progress=lambda *report: reports.append(report))
    assert reports == [("Finding topics", done, 3) for done in range(4)]


def test_an_interrupt_ends_the_fit_and_its_threads():
    others, helpers = set(threading.enumerate()), set()

    def interrupt(stage, done, total):
        if done == 2:
            helpers.update(set(threading.enumerate()) - others)
            raise KeyboardInterrupt

    corpus = Corpus(np.arange(200_000) % 100, np.arange(0, 200_001, 100), 100)
    with pytest.raises(KeyboardInterrupt):
        fit_corpus(corpus, iterations=10**9, workers=2, progress=interrupt)
    (helper,) = helpers
    helper.join(10)
    assert not helper.is_alive()


def test_an_error_in_a_helper_thread_reaches_the_caller():
    def work(task):
        if task == 1:
            raise MemoryError

    with WorkerPool(2) as pool, pytest.raises(MemoryError):
        pool.run(work, 2)
