"""The published `topic-adaptation` method and its `frequency` baseline."""

from collections.abc import Callable

import numpy as np

from yomifuda.core.arrays import Bools, Floats
from yomifuda.core.keys import Keys
from yomifuda.knowledge.model import KeyedAnswers, KnowledgeModel, answered_keys
from yomifuda.knowledge.terms import TechnicalTerms

Ease = Callable[[Keys, Keys], Floats]  # of some terms, given the known ones


class PublishedModel(KnowledgeModel):
    """Random questions, and a boundary in the order of ease.

    The methods only say yes or no. A chance here is `ease / (ease + boundary)`, which keeps both the
    verdict and the order, and is not calibrated.
    """

    def __init__(self, terms: TechnicalTerms, ease: Ease, seed: int) -> None:
        super().__init__(terms)
        self._ease, self._seed = ease, seed

    def _choose(self, answers: KeyedAnswers, candidates: Keys) -> int:
        entropy = [self._seed % 2**64, len(answers), *answers, *map(int, answers.values())]
        return int(np.random.default_rng(entropy).integers(len(candidates)))

    def _predict(self, answers: KeyedAnswers) -> Floats:
        asked, known = answered_keys(answers), np.array(list(answers.values()), np.bool_)
        of_asked, ease = np.split(
            self._ease(np.concatenate([asked, self.terms.keys]), asked[known]), [len(asked)]
        )
        if not len(ease):
            return np.empty(0)
        limit = boundary(of_asked, known) if answers else float(ease.max() + ease.min()) / 2
        chances = ease / np.maximum(ease + limit, np.finfo(np.float64).tiny)
        result: Floats = np.where(ease > limit, chances, np.minimum(chances, np.nextafter(0.5, 0)))
        return result


def boundary(ease: Floats, known: Bools) -> float:
    """Midway between where the unknown terms begin from the easy end, and the known from the hard end."""
    order = np.argsort(-ease, kind="stable")
    ease, known = ease[order], known[order]
    unknown_runs = np.flatnonzero(~known[:-1] & ~known[1:])
    known_runs = np.flatnonzero(known[:-1] & known[1:])
    first_unknown = unknown_runs[0] if len(unknown_runs) else -1
    last_known = known_runs[-1] + 1 if len(known_runs) else 0
    return float(ease[first_unknown] + ease[last_known]) / 2
