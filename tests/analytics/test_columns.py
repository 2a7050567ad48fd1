import random
from datetime import datetime, timedelta

import numpy as np
import pytest

from yomifuda.analytics.column_types import column_type
from yomifuda.analytics.columns import grouped, typed_column, with_value
from yomifuda.core.errors import OptionError


def column(cells, name="x"):
    return typed_column(name, np.arange(len(cells)), cells, len(cells))


SPELLINGS = """2026-01-25|2026/1/25|2026.1.25|20260125|20260125150400|２０２６／１／２５|2026年1月25日(日)
2026年 1月25日 日曜日|2026年1月25日15:04|2026年1月25日（日） 午後3時4分
2026/01/25 3:04:05 午後 GMT+9|2026/01/25 3:04:05 PM GMT+9|2026/1/25 15時|令和8年1月25日
令和八年一月二十五日|二〇二六年一月二十五日|R8.1.25|R08/01/25|令8.1.25|㋿8年1月25日
2026(令和8)年1月25日|2026-01-25T23:30:00.123-08:00|2026-01-25T01:00:00Z|2026-01-25 09:00:00 UTC
2026-01-25 09:00:00 +0900|2026/1/25(日) 9:03|1/25/2026 9:03|1/25/26|1/25/2026, 9:03:00 AM
25/01/2026|25.01.2026|25-01-2026|25-Jan-26|25 January 2026|25JAN2026|Jan 25, 2026
January 25th, 2026 at 3:04 pm|Sunday, January 25, 2026|Sun, 25 Jan 2026 09:03:00 GMT
2026-Jan-25|Jan. 25, 2026|Sun Jan 25 09:03:00 +0000 2026|Sun Jan 25 09:03:00 JST 2026
Sun Jan 25 2026 09:03:00 GMT+0900 (日本標準時)|26年1月25日|2026. 1. 25.
2026年01月25日 15時04分05秒"""


@pytest.mark.parametrize("cell", SPELLINGS.replace("\n", "|").split("|"))
def test_spellings_of_one_day(cell):
    assert column([cell]).values == ["2026-01-25"]


@pytest.mark.parametrize(
    ("name", "cells", "kind", "values"),
    [
        ("回答日", "46047|46048.5", "date", "2026-01-25|2026-01-26"),
        ("price", "46047|46048.5", "number", "46047|46048.5"),
        ("monthly income", "46047|52000", "number", "46047|52000"),
        ("x", "2026-01-25|9999-12-31", "date", "2026-01-25|9999-12-31"),
        ("created_at", "1769299200|1769385600000", "date", "2026-01-25|2026-01-26"),
        ("年月", "202601|2026.2", "date", "2026-01|2026-02"),
        (
            "x",
            "Jan-26|2026年2月|March 2026|2026/4|05/2026|令和元年5月",
            "date",
            "2019-05|2026-01|2026-02|2026-03|2026-04|2026-05",
        ),
        ("x", "26/01/05|26/02/13", "date", "2026-01-05|2026-02-13"),
        ("x", "13/01/26|24/02/26", "date", "2026-01-13|2026-02-24"),
        ("x", "01/02/2026|01/13/2026|不明", "date", "2026-01-02|2026-01-13|不明"),
        ("x", "¥1,200|900円|1.5万円|▲50|N/A|無回答", "number", "-50|900|1200|15000|N/A|無回答"),
        ("x", "★5|5.0|★★★★☆|3点|2 stars|5つ星のうち1.0|4/5", "number", "1|2|3|4|5"),
        ("x", "1.234,50 €|9,90 €|1.200 €", "number", "9.9|1200|1234.5"),
        ("x", "0.00001|-0|1.50|1.5", "number", "0|0.00001|1.5"),
        ("x", "1.10|1.1|1.9", "text", "1.1|1.9|1.10"),
        ("App Version", "2.11|2.9", "text", "2.9|2.11"),
        ("x", "1.2.10|1.2.11|1.3.12", "text", "1.2.10|1.2.11|1.3.12"),
        ("x", "2001-1|2001-2|2001-3", "text", "2001-1|2001-2|2001-3"),
        ("郵便番号", "1500001|5300001", "text", "1500001|5300001"),
        ("x", "090-1234-5678|090-2222-3333", "text", "090-1234-5678|090-2222-3333"),
    ],
)
def test_the_whole_column_decides(name, cells, kind, values):
    found = column(cells.split("|"), name)
    assert (found.kind, found.values) == (kind, values.split("|"))


@pytest.mark.parametrize("cells", ["$5|¥5", "007|123", "819012340001|819012340002", "1,2|1,3|2"])
def test_what_is_no_number(cells):
    assert column(cells.split("|")).kind not in ("number", "date")


@pytest.mark.parametrize(
    "labels",
    [
        "第一回|第二回|第九回|第十回|第二十一回",
        "非常に不満|不満|やや不満|どちらともいえない|やや満足|満足|とても満足|わからない",
        "まったくそう思わない|あまりそう思わない|ややそう思う|そう思う",
        "Strongly disagree|Disagree|Neither agree nor disagree|Somewhat agree|Strongly agree|N/A",
        "Poor|Fair|Good|Very good|Excellent",
        "月曜日|火曜日|水曜日|土曜日|日曜日",
        "Mon|Tues|Thursday|Sun",
        "January|Feb|April|Sept|December",
        "20歳未満|20〜29歳|30〜39歳|100歳以上",
        "300万円未満|300〜500万円|1000万円以上",
        "平成30年|令和元年|令和2年",
        "Low|Medium|High",
    ],
)
def test_labels_come_in_order(labels):
    labels = labels.split("|")
    found = column(sorted(labels))
    assert (found.kind, found.values) == ("ordered", labels)
    assert with_value(found, f"..{labels[1]}").sum() == 2


def test_numbered_labels_are_found_by_number():
    found = column(["1 - Poor", "4 - Good", "5 - Best"])
    assert with_value(found, "4..5").tolist() == [False, True, True]
    assert with_value(found, 1).tolist() == [True, False, False]


@pytest.mark.parametrize("cells", [["01/02/2026"], ["01/02/03"], ["13/01/2026", "01/14/2026"]])
def test_dates_of_no_evident_order(cells):
    with pytest.raises(OptionError, match="more than one order"):
        grouped(column(cells), np.ones(len(cells), bool))


def test_months_have_no_days():
    months = column(["2026-01", "2026-03"])
    for ask in (lambda: grouped(months, np.ones(2, bool), "week"), lambda: with_value(months, "2026-01-05")):
        with pytest.raises(OptionError, match="whole months"):
            ask()


@pytest.mark.parametrize("form", ["%m/%d/%y %I:%M:%S %p", "%d.%m.%Y %H:%M:%S", "%y/%m/%d %H:%M:%S", "%c"])
def test_random_moments_come_back_and_fall_in_their_periods(form):
    rng = random.Random(form)
    moments = [datetime(2023, 12, 1) + timedelta(seconds=rng.randrange(3 * 10**7)) for _ in range(200)]
    cells = [moment.strftime(form) for moment in moments]
    assert list(map(column_type("x", cells).spreadsheet_value, cells)) == moments
    found = column(cells)
    for period in ("day", "week", "month", "quarter", "year"):
        grouping = grouped(found, np.ones(200, bool), period)
        for number, values in enumerate(grouping.values):
            assert (with_value(found, values) == (grouping.of_slots == number)).all()
