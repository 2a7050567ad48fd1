"""The default method against the model-labelled tags of the bundled reviews."""

import csv
from pathlib import Path

import pytest

from tagging.running import tags
from yomifuda.core.documents import Document
from yomifuda.tagging.default.method import DefaultMethod
from yomifuda.tagging.tagger import METHODS

FLOOR = 0.54


@pytest.fixture
def precision(reviews):
    with (Path(__file__).parents[2] / "fitting/labels/reviews.csv").open(
        encoding="utf-8", newline=""
    ) as file:
        labels = {row["id"]: set(row["tags"].split("|")) - {""} for row in csv.DictReader(file)}

    def measure():
        given = tags([Document(row["text"], row["title"]) for row in reviews], iterations=None)
        hits = [len(labels[row["id"]] & set(ours)) for row, ours in zip(reviews, given, strict=True)]
        return sum(hits) / 3 / sum(map(bool, labels.values()))

    return measure


def test_precision_stays_above_the_floor(precision):
    assert precision() >= FLOOR


def test_the_floor_needs_the_trees(precision, monkeypatch):
    monkeypatch.setitem(METHODS, "default", DefaultMethod(trees=[["uses", 0, 0.0, 0.0]]))
    assert precision() < FLOOR
