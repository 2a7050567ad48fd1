import pickle
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from yomifuda.core.executor import Threads
from yomifuda.core.sharded import Sharded
from yomifuda.core.totals import Totals, summable


def cut_at_random(values, random):
    """Some partitions have no shard."""
    shards = np.split(values, np.sort(random.integers(0, len(values), 9)))
    bounds = [0, *np.sort(random.integers(0, len(shards), 5)), len(shards)]
    partitions = [shards[first:end] for first, end in pairwise(bounds)]
    return Sharded.of(Threads(2), [list(map(len, each)) for each in partitions], partitions)


@pytest.mark.parametrize("most", [50, 2**40])
@pytest.mark.parametrize("seed", range(5))
def test_totals_are_exact_wherever_the_cuts_fall(seed, most):
    random = np.random.default_rng(seed)
    keys, weights = random.choice(random.integers(0, most, 40), 500), summable(random.random(500))
    rows = cut_at_random(np.arange(500), random)
    totals = pickle.loads(pickle.dumps(rows.map(lambda at: Totals.of(keys[at], weights[at])).total()))
    assert dict(zip(totals.keys.tolist(), totals.sums[:, 0], strict=True)) == Counter(keys.tolist())
    assert totals.sums[:, 1].tolist() == [sum(weights[keys == key]) for key in np.unique(keys)]


@pytest.mark.parametrize("seed", range(5))
def test_a_sample_is_the_same_wherever_the_cuts_fall(seed):
    def sample(shards, share):
        return np.concatenate(list(shards.map(np.take, shards.sample(share, seed)))).tolist()

    values = np.arange(2000)
    shards = cut_at_random(values, np.random.default_rng(seed))
    assert sample(shards, 0.25) == sample(Sharded.whole(values, 2000), 0.25)
    assert 400 < len(sample(shards, 0.25)) < 600
    assert sample(shards, 1) == values.tolist()


def test_a_kept_step_runs_once_and_others_at_each_use():
    shards, calls, reports = cut_at_random(np.arange(100), np.random.default_rng(0)), [], []
    doubled = shards.map(lambda values: calls.append(values) or 2 * values)
    kept = doubled.kept(reports.append)
    assert kept.map(np.subtract, shards).map(sum).total() == kept.map(sum).total() // 2 == 4950
    assert len(calls) == 10 and reports[-1] == 100
    assert doubled.map(list).total() == [2 * number for span in shards.spans for number in span]
    assert len(calls) == 20
