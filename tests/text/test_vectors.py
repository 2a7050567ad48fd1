import numpy as np
import pytest

from yomifuda.text.vectors import TABLE, cosines, unit, word_vectors


@pytest.mark.parametrize(
    ("word", "near", "far"),
    [
        ("医者", "医師", "野菜"),
        ("teacher", "instructor", "volcano"),
        ("犬", "dog", "tax"),
        ("Bicycles", "自転車", "法律"),
        ("走りました", "走る", "眠る"),
        ("税金の申告", "tax return", "花の香り"),
    ],
)
def test_a_word_is_nearest_to_its_like(word, near, far):
    vectors, found = word_vectors([word, near, far])
    assert found.all()
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2


def test_an_unknown_word_has_no_vector():
    vectors, found = word_vectors(["qzxjv", "", "qzxjv river", "river"])
    assert found.tolist() == [False, False, False, True]
    assert not vectors[:3].any()
    assert len(word_vectors([])[0]) == 0


def test_cosines_do_not_depend_on_the_order_of_adding():
    random = np.random.default_rng(0)
    vectors, order = unit(random.normal(size=(50, 300))), random.permutation(300)
    assert np.array_equal(cosines(vectors, vectors), cosines(vectors[:, order], vectors[:, order]))
    assert np.allclose(cosines(vectors, vectors), vectors @ vectors.T, atol=0.002)


def test_the_table_stays_small():
    assert TABLE.stat().st_size <= 10_000_000
