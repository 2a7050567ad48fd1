from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from yomifuda.core.memo import Memo, once


def test_threads_that_want_one_value_make_it_once():
    memo, together, made = Memo(2), Barrier(8), []

    def make():
        made.append(memo.get("part", lambda: sum(range(500_000))))
        return object()

    def want(_):
        together.wait()
        return memo.get("whole", make)

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(want, range(8)))) == len(made) == 1


def test_a_failure_is_not_kept_and_the_least_recently_wanted_value_goes():
    memo = Memo(2)
    with pytest.raises(ZeroDivisionError):
        memo.get("a", lambda: 1 / 0)
    assert [memo.get(key, lambda at=at: at) for at, key in enumerate("abacab")] == [0, 1, 0, 3, 0, 5]


def test_threads_that_start_together_share_one_call():
    together = Barrier(8)
    value = once(lambda: [sum(range(500_000))])

    def want(_):
        together.wait()
        return value()

    with ThreadPoolExecutor(8) as pool:
        assert all(found is value() for found in pool.map(want, range(8)))
