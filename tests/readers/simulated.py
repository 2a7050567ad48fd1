"""A simulation: a made-up collection, and readers who know some of its topics and not others."""

import numpy as np

from yomifuda.readers.model import TechnicalTerms
from yomifuda.text.listed import ListedTerms

TOPICS, TERMS_EACH = 4, 20
NAMES = [f"Zq{topic}{letter}x" for topic in "abcd" for letter in "abcdefghijklmnopqrst"]
TOPIC_OF = np.repeat(np.arange(TOPICS), TERMS_EACH)
DOCUMENT_FREQUENCY = np.tile(np.geomspace(60, 8, TERMS_EACH).astype(np.int64), TOPICS)
ALIAS = "Otherspelling"  # of the first term


def simulated_terms():
    """The last term is not askable."""
    listed = ListedTerms({**dict.fromkeys(NAMES, ()), NAMES[0]: [ALIAS]})
    return TechnicalTerms(
        names=NAMES,
        keys=listed.keys,
        numbers=np.arange(len(NAMES)),
        document_frequency=DOCUMENT_FREQUENCY,
        uses=DOCUMENT_FREQUENCY,
        topic_documents=np.eye(TOPICS)[TOPIC_OF] * DOCUMENT_FREQUENCY[:, None],
        familiarity=np.full(len(NAMES), 1.0),
        is_of_field=np.ones(len(NAMES), np.bool_),
        is_askable=np.arange(len(NAMES)) < len(NAMES) - 1,
        topic_labels=[f"topic {topic}" for topic in range(TOPICS)],
        document_count=400,
        listed=listed,
    )


def simulated_documents():
    rng, weights = (
        np.random.default_rng(0),
        DOCUMENT_FREQUENCY[:TERMS_EACH] / DOCUMENT_FREQUENCY[:TERMS_EACH].sum(),
    )
    return [
        "と".join(NAMES[topic * TERMS_EACH + term] for term in rng.choice(TERMS_EACH, 20, p=weights)) + "。"
        for topic in list(range(TOPICS)) * 40
    ]


def specialists(count, seed=0):
    """Each knows two topics of the four, and gives one answer in twenty the other way."""
    rng = np.random.default_rng(seed)
    known = [
        np.isin(TOPIC_OF, rng.permutation(TOPICS)[:2]) ^ (rng.random(len(NAMES)) < 0.05) for _ in range(count)
    ]
    return [dict(zip(NAMES, row.tolist(), strict=True)) for row in known]


def quiz(model, truth, questions=10):
    answers = {}
    for _ in range(questions):
        term = model.next_question(answers)
        answers[term] = truth[term]
    return answers


def held_out(model, readers):
    """The chances of the terms that were not asked, and the truth."""
    pairs = []
    for truth in readers:
        answers = quiz(model, truth)
        pairs += [
            (chance, truth[term]) for term, chance in model.estimate(answers).items() if term not in answers
        ]
    return np.array(pairs).T


def accuracy(model, readers):
    chances, known = held_out(model, readers)
    return ((chances >= 0.5) == known).mean()
