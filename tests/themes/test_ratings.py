import json
import random

import pytest

import yomifuda

# No list knows whether foam is wanted.
SAID = {1: ["洗剤が泡立たない。", "箱が汚い。"], 5: ["洗剤が泡立つ。", "香りが良い。"]}


def rows(heading, label=lambda rating: rating, shuffled=False):
    chance = random.Random(0)
    ratings = [chance.choice([1, 5]) for _ in range(200)]
    texts = ["先週注文した。" + chance.choice(SAID[rating]) for rating in ratings]
    if shuffled:
        chance.shuffle(ratings)
    return [{"text": text, heading: label(rating)} for text, rating in zip(texts, ratings, strict=True)]


def tones_of_added(given, tmp_path):
    texts = ["石けんが泡立つ。", "石けんが泡立たない。", "洗剤を注文した。"]
    with yomifuda.build(given, topics=2, iterations=5) as collection:
        collection.add([{"text": text} for text in texts])
        collection.export(tmp_path / "rows.jsonl")
    lines = (tmp_path / "rows.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line)["auto_tone"] for line in lines[-3:]]


@pytest.mark.parametrize(
    "given",
    [rows("rating"), rows("評価", lambda rating: 6 - rating), rows("満足度", {1: "不満", 5: "満足"}.get)],
    ids=["numbers", "best is 1", "words"],
)
def test_ratings_teach_the_tone_of_later_documents(given, tmp_path):
    assert tones_of_added(given, tmp_path) == ["positive", "negative", "neutral"]


@pytest.mark.parametrize(
    "given",
    [
        rows("rating", shuffled=True),
        rows("rating", lambda rating: 3),
        rows("age"),
        [row | {"score": row["score"] * 1000 + number} for number, row in enumerate(rows("score"))],
    ],
    ids=["shuffled", "all alike", "another heading", "a long scale"],
)
def test_other_columns_teach_nothing(given, tmp_path):
    assert tones_of_added(given, tmp_path) == ["neutral"] * 3
