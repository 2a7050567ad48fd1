import math
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from readers.simulated import (
    ALIAS,
    NAMES,
    TERMS_EACH,
    TOPIC_OF,
    accuracy,
    held_out,
    quiz,
    simulated_terms,
    specialists,
)

from yomifuda.readers.bayesian import BayesianModel
from yomifuda.readers.probit import cdf

TERMS = simulated_terms()
ALONE = BayesianModel(TERMS)
any_answers = st.dictionaries(
    st.sampled_from([*NAMES[:30], ALIAS, "未収録語", ""]), st.booleans(), max_size=15
)


def test_the_normal_distribution_function_holds_in_the_tails():
    z = np.linspace(-9, 9, 73)
    assert cdf(z) == pytest.approx([math.erfc(-value / math.sqrt(2)) / 2 for value in z], rel=1e-6, abs=0)


@settings(max_examples=30)
@given(any_answers, st.lists(any_answers, max_size=4))
def test_any_answers_give_chances_that_keep_them(answers, others):
    model = BayesianModel(TERMS, others)
    estimate = model.estimate(answers)
    assert estimate.keys() == {*NAMES, *answers}
    assert all(0 <= chance <= 1 for chance in estimate.values())
    assert {term: estimate[term] for term in answers} == answers
    assert model.next_question(answers) not in answers
    assert all(0 <= row.low <= row.known <= row.high <= 1 for row in model.profile(answers))
    assert BayesianModel(TERMS, others).estimate(answers) == estimate


def test_spellings_are_one_term():
    assert ALONE.estimate({ALIAS: False})[NAMES[0]] == 0
    assert ALONE.next_question({ALIAS: True}, among=[NAMES[0], NAMES[0].upper()]) is None


def test_only_askable_terms_are_asked_unless_others_are_offered():
    answers = dict.fromkeys(NAMES[:-1], True)
    assert ALONE.next_question(answers) is None
    assert ALONE.next_question(answers, among=NAMES) == NAMES[-1]
    assert ALONE.next_question({}, among=["未収録語"]) == "未収録語"
    assert ALONE.next_question({}, among=[]) is None


def test_a_collection_without_terms_asks_nothing():
    names = ("names", "keys", "numbers", "document_frequency", "uses", "topic_documents", "is_askable")
    names += ("familiarity", "is_of_field")
    model = BayesianModel(
        replace(TERMS, **{name: getattr(TERMS, name)[:0] for name in names}), [{"語": True}]
    )
    assert (model.next_question({}), model.profile({}), model.to_learn({}, 5)) == (None, [], [])
    assert model.estimate({"語": False}) == {"語": 0}


@pytest.mark.parametrize("known", [True, False])
def test_ten_equal_answers_move_every_chance_and_settle_none(known):
    answers = quiz(ALONE, dict.fromkeys(NAMES, known))
    chances = np.delete(ALONE.chances(answers), TERMS.places(list(answers)))
    agreement = chances if known else 1 - chances
    assert agreement.min() > 0.5 and agreement.mean() > 0.75 and agreement.max() < 0.999


def test_ten_questions_cover_the_topics():
    assert set(TOPIC_OF[TERMS.places(list(quiz(ALONE, specialists(1)[0])))]) == {0, 1, 2, 3}


def test_the_profile_and_the_terms_to_learn_follow_the_answers():
    answers = dict.fromkeys(NAMES[5:10], True) | dict.fromkeys(NAMES[25:30], False)
    best, *unasked, worst = ALONE.profile(answers)
    assert (best.topic, worst.topic, best.terms) == ("topic 0", "topic 1", TERMS_EACH)
    assert all(row.high - row.low > best.high - best.low for row in unasked)
    assert set(ALONE.to_learn(answers, 3)) <= set(NAMES[20:40])
    assert len(ALONE.to_learn(answers, 3)) == 3


def test_in_simulation_topics_are_used_alone_and_sharpened_by_other_readers():
    readers = specialists(30)
    alone = accuracy(ALONE, readers)
    assert alone > 0.75
    assert accuracy(BayesianModel(TERMS, specialists(60, seed=1)), readers) > max(alone, 0.88)


def test_in_simulation_ten_answers_each_teach_calibrated_chances():
    rng = np.random.default_rng(0)
    values = (
        rng.normal(-0.5, 1.2, len(NAMES)) + rng.normal(size=(460, 1)) + rng.normal(size=(460, len(NAMES)))
    )
    people = [dict(zip(NAMES, row, strict=True)) for row in (values > 0).tolist()]
    others = [
        dict(random.Random(seed).sample(sorted(one.items()), 10)) for seed, one in enumerate(people[60:])
    ]
    model = BayesianModel(TERMS, others)
    assert accuracy(model, people[:60]) > accuracy(ALONE, people[:60]) + 0.08
    chances, known = held_out(model, people[:60])
    for band in np.array_split(np.argsort(chances), 5):
        assert known[band].mean() == pytest.approx(chances[band].mean(), abs=0.06)


def test_the_default_loads_neither_numba_nor_scipy():
    code = "import sys, yomifuda.collection; print({'numba', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
