"""Measure the default knowledge model: by the number of other readers, and for speed.

python benchmarks/readers.py STORE ANSWERS.csv
"""

import argparse
import random
import time
from dataclasses import fields, replace
from pathlib import Path
from statistics import median

import numpy as np
from common import cpu_name, markdown_header, markdown_row

import yomifuda
from yomifuda.evaluation.readers import draw_trials, mean_of, run_trial
from yomifuda.files.wordlists import load_answers_by_person
from yomifuda.readers.bayesian import BayesianModel
from yomifuda.readers.model import TechnicalTerms

QUESTIONS, SCORED, DRAWS = 10, 200, 3
SETTINGS = [(0, None), (5, None), (20, None), (100, QUESTIONS), (400, None)]
TIMED_TERMS, TIMED_READERS = 5000, 1000


def accuracy(terms: TechnicalTerms, people: list[dict[str, bool]]) -> None:
    print(markdown_header(["other readers", "answers each", "accuracy", "AUC"]))
    for count, each in SETTINGS:
        outcomes = []
        for draw in range(DRAWS):
            trials, rng = draw_trials(terms, people, draw), random.Random(draw)
            others = [trial.truth for trial in trials[SCORED:][:count]]
            if each:
                others = [dict(rng.sample(sorted(one.items()), min(each, len(one)))) for one in others]
            model = BayesianModel(terms, others)
            outcomes += [run_trial(model, trial, QUESTIONS) for trial in trials[:SCORED]]
        mean = mean_of(outcomes)
        print(
            markdown_row([len(others), each or "all", f"{mean.accuracy:.1%}", f"{mean.auc:.3f}"]), flush=True
        )


def speed(terms: TechnicalTerms) -> None:
    """The collection's terms, repeated under new names, and readers who answer at random."""
    rng, rows = random.Random(0), np.arange(TIMED_TERMS) % len(terms)
    arrays = {field.name: getattr(terms, field.name) for field in fields(terms)}
    repeated = {name: values[rows] for name, values in arrays.items() if isinstance(values, np.ndarray)}
    terms = replace(
        replace(terms, **repeated),
        names=[f"term{number}" for number in range(TIMED_TERMS)],
        keys=np.arange(1, TIMED_TERMS + 1, dtype=np.uint64),
        is_askable=np.ones(TIMED_TERMS, np.bool_),
    )
    others = [
        {name: rng.random() < 0.5 for name in rng.sample(terms.names, QUESTIONS)}
        for _ in range(TIMED_READERS)
    ]
    start = time.process_time()
    model = BayesianModel(terms, others)
    fitting, times = time.process_time() - start, []
    for answers in others[:50]:
        start = time.process_time()
        model.next_question(answers)
        times.append(time.process_time() - start)
    print(f"\nCPU time with {TIMED_TERMS:,} terms and {TIMED_READERS:,} readers, on {cpu_name()}:")
    print(f"fit {fitting:.2f} s; question {1000 * median(times):.0f} ms, at most {1000 * max(times):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("answers", type=Path, help=f"person,term,known, of over {SCORED} people")
    args = parser.parse_args()
    with yomifuda.load(args.store) as collection:
        terms = collection.knowledge_model().terms
    accuracy(terms, list(load_answers_by_person(args.answers).values()))
    speed(terms)


if __name__ == "__main__":
    main()
