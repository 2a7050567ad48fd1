"""What a team needs explained."""

import numpy as np

from yomifuda.collection.readers import model_for, technical_terms
from yomifuda.core.results import Gap
from yomifuda.search.bm25 import best_matches
from yomifuda.store import answers as stored
from yomifuda.store.snapshot import Snapshot

_MOST_SAMPLED_READERS = 50


def team_gaps(snapshot: Snapshot, limit: int) -> list[Gap]:
    """The terms that the most readers lack and the most documents use."""
    everyone, terms = (
        [each for each in stored.all_answers(snapshot.connection).values() if each],
        technical_terms(snapshot),
    )
    if not everyone:
        return []
    model = model_for(snapshot, "")
    sampled = everyone[:: (len(everyone) - 1) // _MOST_SAMPLED_READERS + 1]
    lacking = 1 - np.mean([model.chances(answers) for answers in sampled], axis=0)
    places = terms.places([term for answers in everyone for term, known in answers.items() if not known])
    said_unknown = np.bincount(places[places >= 0], minlength=len(terms))
    worth = lacking**2 * np.log1p(terms.document_frequency) * (terms.is_askable | (said_unknown > 0))
    return [
        Gap(
            terms.names[place],
            round(float(lacking[place]), 3),
            int(said_unknown[place]),
            int(terms.document_frequency[place]),
        )
        for place in best_matches(worth, limit).tolist()
    ]
