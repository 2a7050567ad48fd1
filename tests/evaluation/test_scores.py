import pytest
from scipy.stats import binomtest

import yomifuda
from yomifuda.core.executor import silent
from yomifuda.core.settings import METHODS, Settings
from yomifuda.evaluation.tags import MethodScore, draw_questions, grouped_interval, score, score_answers
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.tables import file_table


def test_figures_on_a_worked_example():
    given = [["Wi-Fi", "音"], ["音"], [], ["風"]]
    references = {0: ["ＷＩＦＩ", "wi fi", "a", "b"], 1: ["c"], 2: ["d"]}
    assert score("m", given, references, Settings(n=2)) == MethodScore(
        "m", 1 / 3, 1 / 6, 1 / 5, 3, 2 / 4, 3 / 4, 3, 4
    )


def test_a_method_that_gives_nothing_scores_zero():
    assert score("m", [[]], {0: ["a"]}, Settings()) == MethodScore("m", 0, 0, 0, 0, 0, 0, 1, 1)


def test_the_users_tags_are_hidden_from_every_method(reviews):
    scores = yomifuda.evaluate_tags([row | {"tags": ["zzzz"]} for row in reviews])
    assert [(each.method, each.recall) for each in scores] == [(method, 0) for method in METHODS]


def test_merges_apply_to_the_users_tags(reviews):
    rows = [row | {"tags": ["zzzz"]} for row in reviews]
    assert all(each.recall for each in yomifuda.evaluate_tags(rows, n=20, merge={"掃除機": ["zzzz"]}))


@pytest.mark.parametrize("fitting", [0, 7, 20])
def test_independent_trials_get_about_the_wilson_interval(fitting):
    _, *ends = grouped_interval([[trial < fitting] for trial in range(20)])
    assert ends == pytest.approx(list(binomtest(fitting, 20).proportion_ci(method="wilson")), abs=0.01)


def test_answers_that_repeat_within_a_document_add_no_certainty():
    answers = [True, False] * 5
    once, thrice = (grouped_interval([[answer] * repeats for answer in answers]) for repeats in (1, 3))
    assert thrice == pytest.approx(once)


def test_questions_pool_and_shuffle_every_methods_tags(reviews_file, reviews):
    questions = draw_questions(file_table(reviews_file, ColumnChoice()), Settings(), 25, silent)
    asked = [(question.number, question.tag) for question in questions]
    assert len(set(asked)) == len(asked)
    firsts = {question.number: question for question in reversed(questions)}
    assert len(firsts) == 25
    assert not all("default" in question.methods for question in firsts.values())

    given = dict(zip((row["text"] for row in reviews), yomifuda.tag(reviews, method="tf-idf"), strict=True))
    answers = [question.tag in given[question.document.text] for question in questions]
    precisions = {each.method: each.precision for each in score_answers(questions, answers)}
    assert precisions["probability"] < precisions["tf-idf"] == 1
