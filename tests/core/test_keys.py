from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from yomifuda.core.arrays import offsets_of
from yomifuda.core.keys import KeyChain, KeyIndex, salted


def keys_of(strings):
    bounds = offsets_of([len(string) for string in strings])
    codes = np.array([*map(ord, "".join(strings))], np.int64)
    return KeyChain.of_characters(codes).between(bounds[:-1], bounds[1:])


@given(st.lists(st.text(max_size=6), max_size=5))
def test_the_key_of_joined_strings_follows_from_their_keys(strings):
    chain = KeyChain(keys_of(strings), np.array([*map(len, strings)], np.int64))
    starts, ends = np.triu_indices(len(strings) + 1)
    joined = ["".join(strings[start:end]) for start, end in zip(starts, ends, strict=True)]
    assert chain.between(starts, ends).tolist() == [keys_of([string])[0] for string in joined]


@pytest.mark.parametrize("length", [4095, 4096, 4097, 2**21 - 1, 2**21])
def test_a_key_is_the_same_at_the_end_of_a_long_text(length):
    chain = KeyChain.of_characters(np.full(length, ord("あ"), np.uint32))
    found = chain.between(np.array([length - 2, length]), np.array([length, length]))
    assert found.tolist() == keys_of(["ああ", ""]).tolist()


def test_strings_and_salts_give_distinct_keys():
    keys = keys_of(["".join(letters) for size in range(7) for letters in product("abあ亜", repeat=size)])
    all_keys = np.concatenate([salted(keys, np.full(len(keys), salt)) for salt in range(4)])
    assert len(np.unique(all_keys)) == len(all_keys)


@given(st.lists(st.sets(st.integers(0, 60) | st.integers(2**64 - 30, 2**64 - 1), max_size=40), max_size=10))
def test_the_index_behaves_like_a_dict(batches):
    index, expected = KeyIndex(), {}
    for batch in map(sorted, batches):
        keys = np.array(batch, np.uint64)
        assert index.find(keys[::-1]).tolist() == [expected.get(key, -1) for key in batch[::-1]]
        numbers, new = index.number(keys)
        assert keys[new].tolist() == [key for key in batch if key not in expected]
        assert numbers.tolist() == [expected.setdefault(key, len(expected)) for key in batch]
        assert len(index) == len(expected)
