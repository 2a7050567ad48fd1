import math

import numpy as np
import pytest

from yomifuda.search.bm25 import Bm25, best_matches


def test_scores_agree_with_the_formula_over_living_documents():
    rng = np.random.default_rng(1)
    counts, alive = rng.poisson(0.6, (40, 8)).astype(np.uint8), rng.random(40) < 0.7
    lengths, weights = counts.sum(1).astype(np.int32), {0: 1, 3: 0.4, 7: 1}
    bm25 = Bm25(lambda key: (np.flatnonzero(counts[:, key]), counts[counts[:, key] > 0, key]), lengths, alive)
    expected = np.zeros(40)
    for document in np.flatnonzero(alive):
        for key, weight in weights.items():
            count, spread = int(counts[document, key]), np.count_nonzero(counts[alive, key])
            rarity = math.log(1 + (alive.sum() - spread + 0.5) / (spread + 0.5))
            damping = 0.6 * (0.3 + 0.7 * lengths[document] / lengths[alive].mean())
            expected[document] += weight * rarity * count * 1.6 / (count + damping)
    assert bm25.scores(weights) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("size", [0, 3, 20_000])
@pytest.mark.parametrize("most", [1, 10, 10**6])
def test_best_matches_agree_with_a_full_sort(size, most):
    scores = np.random.default_rng(1).poisson(0.5, size).astype(np.float32)
    expected = sorted(np.flatnonzero(scores).tolist(), key=lambda place: -scores[place])[:most]
    assert best_matches(scores, most).tolist() == expected
