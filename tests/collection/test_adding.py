import csv
import random
from datetime import datetime, timedelta

import pytest
from click.testing import CliRunner

import yomifuda
from yomifuda.cli.app import app

LONG = [
    f"{thing}の使い方が分かりにくく、説明書を何度も読み返しました。"
    for thing in "時計 電卓 財布 水筒 枕 傘 鞄 靴".split()
]


def build(rows, **options):
    return yomifuda.build(rows, topics=2, iterations=5, **options)


def rated(*texts):
    return [{"rating": 5, "text": text} for text in texts]


def saved(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    return path


@pytest.mark.parametrize("extension", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
def test_our_own_exports_add_nothing(tmp_path, extension):
    rows = [
        {
            "id": id_,
            "at": f"2026/1/{n + 1} 9:03:15",
            "price": "1,200",
            "ok": True,
            "tags": ["甲", "乙"],
            "text": text,
        }
        for n, (id_, text) in enumerate(
            [("007", "=高い"), ("", "- 安い\r\n軽い"), ("", ""), ("007", "なし"), ("", "なし")]
        )
    ]
    with build(rows) as built:
        built.export(path := tmp_path / f"own.{extension}")
        assert built.add(path)[:3] == (0, 0, 5)


def test_other_spellings_order_and_columns_add_nothing():
    rows = [
        {"date": f"2026-02-0{n} 09:03:15", "Price": 1200.0, "zip": "0600001", "text": "なし"} for n in (1, 3)
    ]
    again = [
        {"本文": "なし ", "ｐｒｉｃｅ ": "¥1,200", "zip": 600001, "date": f"0{n}/02/2026 9:03", "shop": "北"}
        for n in (3, 1, 4)
    ]
    with build([*rows, {"text": LONG[0]}]) as built:
        added = built.add(again)
        assert (added[:3], added.new_columns, added.missing_columns) == ((1, 0, 2), ["shop"], [])
        assert built.count(where={"Price": 1200}) == 3
        assert built.add(again, on_clash="replace")[:3] == (0, 2, 1)
        assert built.count(where={"shop": "北"}) == 3


def test_a_stock_answer_among_new_ones_is_new():
    with build(rated("満足です", "", *LONG[:3])) as built:
        assert built.add(rated("満足です", LONG[3], "", "満足です"))[:3] == (4, 0, 0)


def test_what_cannot_be_told_stops_until_chosen(tmp_path):
    with build(rated("満足です", *LONG[:4])) as built:
        assert built.add(rated(LONG[1]))[:3] == (0, 0, 1)
        for rows in (rated("満足です"), rated(LONG[0], LONG[5])):
            with pytest.raises(yomifuda.InputError, match="--on-repeat"):
                built.add(rows)
        assert built.add(rated("満足です"), on_repeat="skip")[:3] == (0, 0, 1)
        assert built.add(path := saved(tmp_path / "a.csv", rated("満足です")), on_repeat="add")[:3] == (
            1,
            0,
            0,
        )
        assert built.add(path)[:3] == (0, 0, 1)


def test_ids_that_start_again_keep_a_like_answer():
    def numbered(*texts):
        return [{"id": n, "text": text} for n, text in enumerate(texts)]

    with build(numbered(LONG[0], "なし", LONG[1])) as built:
        for counts in ((3, 0, 0), (0, 0, 3)):
            assert built.add(numbered(LONG[2], "なし", LONG[3]), on_clash="keep-both")[:3] == counts


def test_an_edited_row_without_an_id_is_a_clash():
    rows = [{"status": "open", "text": text} for text in LONG[:4]]
    with build(rows) as built:
        rows[1]["status"] = "closed"
        with pytest.raises(yomifuda.InputError, match="--on-clash"):
            built.add(rows)
        assert built.add(rows, on_clash="replace")[:3] == (0, 1, 3)


def test_missing_columns_are_named():
    row = {"番号": 1, "件名": "時計", "商品": "置き時計の大きいもの", "内容": LONG[0]}
    with build([row], id_column="番号", title_column="件名", text_column="内容") as built:
        assert built.add([{"番号": 1, "内容": LONG[0]}]).missing_columns == ["件名", "商品"]
        assert len(built) == 1
        with pytest.raises(yomifuda.InputError, match="内容"):
            built.add([{"番号": 2, "商品": row["商品"]}])


def test_a_dry_run_says_why_the_add_would_stop(tmp_path):
    with build(rated("満足です", LONG[0], LONG[1])) as built:
        built.save(store := tmp_path / "a.yomi")
    again = saved(tmp_path / "a.csv", [{"text": "満足です"}])
    done = CliRunner().invoke(app, ["add", str(store), str(again), "--dry-run"])
    assert done.exit_code == 0
    assert all(part in done.output for part in ('"rating"', "Either stored or new: 1 row", "--on-repeat"))


def test_a_preview_changes_nothing():
    with build([{"id": n, "text": LONG[n]} for n in (0, 1)]) as built:
        preview = built.preview_add(
            [{"id": 0, "text": LONG[0]}, {"id": 1, "text": "猫"}, {"id": 2, "text": "犬"}]
        )
        assert [sample.rows for sample in preview[:5]] == [1, 1, 0, 1, 0]
        assert preview.clashing.examples == [("1", "猫", "1", LONG[1])]
        assert "--on-clash" in preview.obstacle
        assert len(built) == 2


@pytest.mark.parametrize("seed", range(12))
def test_monthly_exports_lose_and_double_nothing(seed):
    """Separate, overlapping or cumulative; in either order; with or without row numbers and dates."""
    rng, answers = random.Random(seed), []
    for n in range(160):
        text = rng.choice(["満足です", "特になし", "", f"{n}番の色が好き", f"{n}番の{rng.choice(LONG)}"])
        answers.append(
            {"rating": rng.choice("45"), "text": text, "at": datetime(2026, 1, 1) + timedelta(hours=n * 12)}
        )
    back, counter = (0, 15, 999)[seed % 3], rng.choice(["No.", "id", None])
    form, step = rng.choice([None, None, "%Y/%m/%d", "%d-%b-%y %H:%M"]), rng.choice([1, -1])

    def export(end):
        return [
            {"rating": row["rating"], "text": row["text"]}
            | ({counter: number} if counter else {})
            | ({"at": row["at"].strftime(form)} if form else {})
            for number, row in enumerate(answers[max(0, end - 40 - back) : end][::step], 1)
        ]

    with build(export(40)) as built:
        for end in (80, 120, 160):
            assert built.add(export(end), on_clash="keep-both").added == 40
            assert built.add(export(end), on_clash="keep-both").added == 0
