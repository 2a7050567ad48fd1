import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from yomifuda.analytics.differences import excesses, wilson_interval


@given(st.integers(1, 5000), st.floats(0, 1))
def test_an_interval_is_scipys(size, share):
    count = round(size * share)
    expected = stats.binomtest(count, size).proportion_ci(method="wilson")
    assert wilson_interval(count / size, size) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("counts", "sizes"), [([9, 2], [12, 30]), ([130, 4000], [1000, 50_000])])
def test_the_chance_is_fishers_times_the_comparisons(counts, sizes):
    [found] = excesses(np.array([counts]), np.array(sizes), 2, is_ordered=False)
    table = [[count, size - count] for count, size in zip(counts, sizes, strict=True)]
    assert found.chance == pytest.approx(2 * stats.fisher_exact(table, "greater").pvalue, rel=1e-5)


@pytest.mark.parametrize("is_ordered", [False, True])
@pytest.mark.parametrize(("groups", "size"), [(2, 2000), (12, 300), (150, 20)])
def test_chance_alone_seldom_gives_a_table_any_excess(groups, size, is_ordered):
    random = np.random.default_rng(1)
    sizes, shares = random.integers(1, 2 * size, groups), random.uniform(0.005, 0.4, (20, 1))
    tables = [random.binomial(sizes, shares) for _ in range(100)]
    assert sum(bool(list(excesses(table, sizes, groups, is_ordered))) for table in tables) <= 8


@pytest.mark.parametrize("run", [(8, 12), (0, 3), (5, 6)])
def test_a_planted_run_is_found_in_its_place(run):
    sizes, shares = np.full(12, 1000), np.full((60, 12), 0.04)
    shares[7, slice(*run)] = 0.11
    found = excesses(np.random.default_rng(1).binomial(sizes, shares), sizes, 12, is_ordered=True)
    assert [excess[:3] for excess in found] == [(7, *run)]
