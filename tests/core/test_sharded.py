import pickle
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from yomifuda.core.executor import Threads
from yomifuda.core.sharded import Sharded
from yomifuda.core.totals import KeyTotals, Totals, summable


def cut_at_random(values, random):
    """Some partitions have no shard."""
    shards = np.split(values, np.sort(random.integers(0, len(values), 9)))
    bounds = [0, *np.sort(random.integers(0, len(shards), 5)), len(shards)]
    partitions = [shards[first:end] for first, end in pairwise(bounds)]
    return Sharded.of(Threads(2), [list(map(len, each)) for each in partitions], partitions)


def sent(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("size", [50, 50_000])
@pytest.mark.parametrize("seed", range(5))
def test_totals_are_exact_wherever_the_cuts_fall(seed, size):
    random = np.random.default_rng(seed)
    terms, weights = random.choice(random.integers(0, size, 40), 500), summable(random.random(500))
    rows = cut_at_random(np.arange(500), random)
    totals = sent(rows.map(lambda at: Totals.of(terms[at], weights[at])).total())
    assert totals.table(size).T.tolist() == [
        np.bincount(terms, each, size).tolist() for each in (None, weights)
    ]


@pytest.mark.parametrize("seed", range(5))
def test_totals_by_key(seed):
    def counted(keys):
        keys, counts = np.unique(keys, return_counts=True)
        return KeyTotals(keys, counts[:, None])

    random = np.random.default_rng(seed)
    keys = random.choice(random.integers(0, 2**64, 200, np.uint64), 500)
    totals = sent(cut_at_random(keys, random).map(counted).total())
    assert list(zip(totals.keys, totals.sums[:, 0], strict=True)) == sorted(Counter(keys).items())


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
