"""Array types, and helpers for ragged data kept as flat values with row offsets."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def offsets_of(lengths: Any) -> Ints:
    """Row offsets for rows of these lengths: row i is `values[offsets[i]:offsets[i + 1]]`."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def row_of_each(offsets: Ints) -> Ints:
    """The row that each value belongs to."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))
