from itertools import accumulate, groupby

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from yomifuda.core import arrays

small = st.lists(st.integers(0, 6), max_size=20)


def ints(values):
    return np.array(values, np.int64)


@given(small)
def test_offsets_and_rows(lengths):
    offsets = arrays.offsets_of(lengths)
    assert offsets.tolist() == [0, *accumulate(lengths)]
    assert arrays.row_of_each(offsets).tolist() == [row for row, n in enumerate(lengths) for _ in range(n)]


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(0, 4))))
def test_ranges(pairs):
    expected = [start + step for start, length in pairs for step in range(length)]
    assert arrays.ranges(*ints(pairs).reshape(-1, 2).T).tolist() == expected


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 9))), st.integers(1, 4))
def test_cut_up(pairs, longest):
    starts, lengths = ints(pairs).reshape(-1, 2).T
    expected = [
        (first, min(first + longest, start + length))
        for start, length in pairs
        for first in range(start, start + length, longest)
    ]
    assert list(zip(*arrays.cut_up(starts, starts + lengths, longest), strict=True)) == expected


@given(small, small)
def test_among(values, options):
    assert arrays.among(ints(values), options).tolist() == [value in options for value in values]


@given(small, st.integers(1, 4))
def test_shifts(values, steps):
    assert arrays.before(ints(values), -1, steps).tolist() == ([-1] * steps + values)[: len(values)]
    assert arrays.after(ints(values), -1, steps).tolist() == (values + [-1] * steps)[steps:]


@given(small)
def test_group_starts(values):
    expected = [next(run)[0] for _, run in groupby(enumerate(values), lambda pair: pair[1])]
    assert arrays.group_starts(ints(values)).tolist() == expected


@given(
    st.lists(st.tuples(st.sampled_from([0, 2**40, 2**63 - 9, 2**63, 2**64 - 9]), st.integers(0, 8)).map(sum)),
    st.sampled_from([np.uint64, np.int64, np.int32, np.uint8]),
)
def test_sort_order_is_a_stable_argsort(values, dtype):
    values = np.array(values, np.uint64).astype(dtype)
    assert arrays.sort_order(values).tolist() == np.argsort(values, kind="stable").tolist()


@given(small)
def test_distinct(values):
    found, examples, places = arrays.distinct(ints(values))
    assert found.tolist() == ints(values)[examples].tolist() == sorted(set(values))
    assert found[places].tolist() == values


@given(small, small)
def test_locate(known, wanted):
    known = sorted(set(known))
    expected = [known.index(value) if value in known else -1 for value in wanted]
    assert arrays.locate(ints(known), ints(wanted)).tolist() == expected


@given(st.lists(st.integers(0, 90), max_size=8))
def test_growing_keeps_earlier_views(sizes):
    growing, expected, views = arrays.Growing(np.int32), [], []
    for size in sizes:
        growing.extend(list(range(size)))
        growing.pad_to(len(growing) + 2)
        expected += [*range(size), 0, 0]
        views.append((growing.values, list(expected)))
    assert all(view.tolist() == then for view, then in views)


@given(st.lists(st.lists(st.floats(allow_nan=False, width=32), max_size=6), max_size=5), st.integers(0, 4))
def test_best_of_each_row(rows, most):
    offsets = arrays.offsets_of([len(row) for row in rows])
    scores = [score for row in rows for score in row]
    best, best_offsets = arrays.best_of_each_row(offsets, np.array(scores, np.float32), most)
    for row in range(len(rows)):
        expected = sorted(range(offsets[row], offsets[row + 1]), key=lambda place: -scores[place])[:most]
        assert best[best_offsets[row] : best_offsets[row + 1]].tolist() == expected
