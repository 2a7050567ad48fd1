"""What a text says of its terms: 配送 is 遅い."""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Ints
from yomifuda.core.keys import Keys
from yomifuda.text.listed import ListedTerms
from yomifuda.text.tokens import Tokens


class Remarks(NamedTuple):
    """One row for each distinct document, term and phrase."""

    documents: Ints
    terms: Keys
    phrases: Keys  # `key_of` each text in `texts`
    texts: dict[int, str]


def find_remarks(tokens: Tokens, listed: ListedTerms) -> Remarks:
    return Remarks(np.empty(0, np.int32), np.empty(0, np.uint64), np.empty(0, np.uint64), {})
