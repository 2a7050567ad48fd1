import json

import pytest
from click.testing import CliRunner
from readers.simulated import NAMES, simulated_documents, simulated_terms, specialists

import yomifuda
from yomifuda.cli.app import app
from yomifuda.core.errors import InputError
from yomifuda.evaluation.readers import score_readers
from yomifuda.readers.bayesian import BayesianModel


def test_the_command_scores_every_method_for_every_group(tmp_path):
    store, table = tmp_path / "simulated.db", tmp_path / "answers.csv"
    with yomifuda.build(simulated_documents(), terms=NAMES, iterations=20) as collection:
        collection.save(store)
    rows = [f"{n},{term},{known:d}" for n, one in enumerate(specialists(9)) for term, known in one.items()]
    table.write_text("\n".join(["person,term,known", *rows, "late,未収録語,1"]), encoding="utf-8")

    def run(*options):
        return CliRunner().invoke(app, ["evaluate", "readers", str(store), str(table), *options])

    result = run("--json")
    scores = [json.loads(line) for line in result.stdout.splitlines()]
    assert [score["people"] for score in scores] == [9] * 4 + [3] * 12
    assert scores[4]["known"] < scores[8]["known"] < scores[12]["known"]
    overall = {score["method"]: score["accuracy"] for score in scores[:4]}
    assert overall["default"] > overall["frequency"]
    assert "9 of 10 people" in result.stderr and "Left out 1 of 81" in result.stderr
    assert "know most" in run().stdout


def test_nobody_calibrates_the_model_that_scores_them():
    terms, people, folds = simulated_terms(), specialists(6), []

    class Checking(BayesianModel):
        def __init__(self, others):
            super().__init__(terms)
            self.others = others
            folds.append(len(others))

        def chances(self, answers):
            assert not any(answers.items() <= other.items() for other in self.others)
            return super().chances(answers)

    score_readers(lambda method, others: Checking(others), people, questions=50)
    assert [size for size in folds if size] == [4, 5, 5, 5, 5]


def test_too_few_answers_are_refused():
    with pytest.raises(InputError, match="3 or more"):
        score_readers(lambda method, others: BayesianModel(simulated_terms()), [{NAMES[0]: True}])
