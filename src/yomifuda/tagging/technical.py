"""Which of a collection's terms are technical ones."""

import numpy as np

from yomifuda.core.arrays import Floats
from yomifuda.tagging.reading import Reading
from yomifuda.tagging.tagger import Tagger


def technical_scores(tagger: Tagger, reading: Reading) -> Floats:
    """By term: 0 for a general word or a fragment. Above 0 it is technical, and from 1 it is fit to ask about."""
    return (tagger.spread > 4).astype(np.float32)
