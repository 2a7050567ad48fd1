"""Score the knowledge models on people's own answers, overall and by how much they know."""

import random
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from yomifuda.core.errors import InputError
from yomifuda.core.executor import Progress, silent
from yomifuda.messages import Message
from yomifuda.readers.model import KNOWLEDGE_METHODS, Answers, KnowledgeModel, TechnicalTerms, keys_of

FOLDS = 5
GROUPS = ("know least", "middle", "know most")
FEWEST_ANSWERS = 3  # so that a third of them is at least one
ALONE = "default, no other readers"

MakeModel = Callable[[str, Sequence[Answers]], KnowledgeModel]


class ReaderScore(NamedTuple):
    """Means over people. `auc` is over those with both known and unknown terms to be scored on."""

    method: str
    group: str
    people: int
    known: float
    accuracy: float
    auc: float | None


class Trial(NamedTuple):
    """One person. No scored term can be asked, so asking the hard ones away earns nothing."""

    truth: Answers
    askable: list[str]
    scored: list[str]


class Outcome(NamedTuple):
    accuracy: float
    auc: float | None


def score_readers(
    make_model: MakeModel,
    people: Sequence[Answers],
    questions: int = 10,
    seed: int = 1,
    progress: Progress = silent,
) -> list[ReaderScore]:
    """The default learns from the people of the other folds, never from the one that it is scored on."""
    alone = make_model("default", [])
    trials = draw_trials(alone.terms, people, seed)
    if not trials:
        raise InputError("collection.too_few_answers", least=FEWEST_ANSWERS)
    outcomes: dict[str, list[Outcome]] = {}
    for method in (ALONE, *KNOWLEDGE_METHODS):
        if method == ALONE:
            models = [alone]
        elif method == "default":
            models = [make_model(method, _outside(trials, fold)) for fold in range(min(FOLDS, len(trials)))]
        else:
            models = [make_model(method, [])]
        outcomes[method] = []
        for number, trial in enumerate(trials):
            outcomes[method].append(run_trial(models[number % len(models)], trial, questions))
            progress(Message("collection.scoring", method=method), number + 1, len(trials))

    shares = [fmean(trial.truth.values()) for trial in trials]
    order = np.argsort(shares, kind="stable")
    groups = {"all": order}
    if len(trials) >= len(GROUPS):
        groups |= dict(zip(GROUPS, np.array_split(order, len(GROUPS)), strict=True))
    return [
        ReaderScore(method, group, len(who), fmean(shares[i] for i in who), *mean_of([found[i] for i in who]))
        for group, who in groups.items()
        for method, found in outcomes.items()
    ]


def draw_trials(terms: TechnicalTerms, people: Sequence[Answers], seed: int) -> list[Trial]:
    """In random order. Terms that the collection lacks are left out, and so are people with too few."""
    names = list({name: None for person in people for name in person})
    by_key = dict(zip(terms.keys.tolist(), terms.names, strict=True))
    spelled = dict(zip(names, map(by_key.get, keys_of(terms, names).tolist()), strict=True))
    rng, trials = random.Random(seed), []
    for person in rng.sample(people, len(people)):
        truth = {term: known for name, known in person.items() if (term := spelled[name])}
        if len(truth) >= FEWEST_ANSWERS:
            order = rng.sample(sorted(truth), len(truth))
            trials.append(Trial(truth, order[len(order) // 3 :], order[: len(order) // 3]))
    return trials


def run_trial(model: KnowledgeModel, trial: Trial, questions: int) -> Outcome:
    answers: dict[str, bool] = {}
    while len(answers) < questions and (term := model.next_question(answers, trial.askable)):
        answers[term] = trial.truth[term]
    chances = model.chances(answers)[model.terms.places(trial.scored)]
    known = np.array([trial.truth[term] for term in trial.scored], np.bool_)
    wins = np.sign(chances[known][:, None] - chances[~known])
    return Outcome(
        float(((chances >= 0.5) == known).mean()), float(wins.mean() + 1) / 2 if wins.size else None
    )


def mean_of(outcomes: Sequence[Outcome]) -> Outcome:
    areas = [outcome.auc for outcome in outcomes if outcome.auc is not None]
    return Outcome(fmean(outcome.accuracy for outcome in outcomes), fmean(areas) if areas else None)


def _outside(trials: Sequence[Trial], fold: int) -> list[Answers]:
    return [trial.truth for number, trial in enumerate(trials) if number % FOLDS != fold]
