"""Whether added text has moved so far from the fitted text that a refit would help."""

from dataclasses import dataclass

import numpy as np

from yomifuda.core.arrays import Ints
from yomifuda.messages import Message
from yomifuda.text.mentions import Mentions

_GROWTH = 0.5  # of the fitted documents
_NOTICEABLE, _LEAST_NOTICEABLE, _LESS_FAMILIAR = 0.03, 10, 0.75


@dataclass
class Familiarity:
    """How many of some documents' terms the model knows from at least two other documents."""

    documents: int = 0
    terms: int = 0
    familiar: int = 0

    def count_familiar(self, learned: Mentions, document_frequency: Ints) -> None:
        self.familiar += int(np.count_nonzero((learned.counts > 0) & (document_frequency[learned.terms] > 1)))

    @property
    def share(self) -> float:
        return self.familiar / max(self.terms, 1)


def refit_advice(fitted: Familiarity, added: Familiarity) -> str:
    """Empty while there is no reason to refit. `added` covers everything since the last fit."""
    is_noticeable = added.documents >= min(max(_NOTICEABLE * fitted.documents, _LEAST_NOTICEABLE), 1000)
    if is_noticeable and added.share < _LESS_FAMILIAR * fitted.share:
        return Message("collection.unfamiliar_terms", added=added.share, usual=fitted.share)
    if added.documents > _GROWTH * fitted.documents:
        return Message("collection.grown", fitted=fitted.documents, added=added.documents)
    return ""
