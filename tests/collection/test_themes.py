"""What a collection does with themes. They come from a codebook here, not from finding them."""

import csv
import json
import random
import shutil
from zipfile import ZipFile

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import yomifuda
from yomifuda import InputError, OptionError, OutputError
from yomifuda.core.findings import MEASURES
from yomifuda.messages import percent, translated
from yomifuda.samples import sample_path
from yomifuda.text import mentions

CODEBOOK = {
    "配送": ["配送", "発送", "到着", "届く", "配達"],
    "価格": ["価格", "値段", "送料"],
    "味": ["味", "風味"],
    "香り": ["香り"],
}
with sample_path("shop").open(encoding="utf-8") as file:
    SHOP = list(csv.DictReader(file))
LATE = "s020"  # 配送が遅くて、新年会に間に合いませんでした。


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("themes") / "shop.yomi"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mentions, "_SHARD_CHARACTERS", 2000)  # several batches
        with yomifuda.build(SHOP, codebook=CODEBOOK) as collection:
            collection.save(path)
    return path


@pytest.fixture
def shop(saved, tmp_path):
    with yomifuda.load(shutil.copy(saved, tmp_path)) as collection:
        yield collection


@pytest.fixture(scope="module")
def edited(saved, tmp_path_factory):
    with yomifuda.load(shutil.copy(saved, tmp_path_factory.mktemp("edited"))) as collection:
        collection.remove(["s001", "s161"])
        collection.add([{"id": "n1", "text": "配送は早いが、到着が遅い日もある。"}, {"id": "n2", "text": ""}])
        collection.edit_document(LATE, drop_themes="配送", add_themes="味", tone="mixed")
        collection.edit_document("s164", tone="positive")
        collection.edit_document("s166", add_themes="配送", tone="neutral")
        yield collection


def rows_of(collection, **only):
    with collection.rows(**only) as (_, read, _):
        return {row.fields()["id"]: result for row, result in read()}


def test_each_batch_numbers_its_own_words_with_the_same_result(shop):
    with yomifuda.build(SHOP, codebook=CODEBOOK) as whole:
        assert whole.themes("date") == shop.themes("date")
        assert whole.suggest_themes().missed.keys() == shop.suggest_themes().missed.keys()


@settings(max_examples=20)
@given(
    st.sampled_from([(None, None), ("product", None), ("rating", None), ("date", "quarter"), ("date", None)]),
    st.sampled_from([{}, {"product": ["紅茶", "ケーキ"]}, {"rating": "1..2"}, {"product": "なし"}]),
)
def test_every_count_opens_to_exactly_its_documents(edited, grouping, where):
    by, period = grouping
    result, rows = edited.themes(by, period=period, where=where), rows_of(edited, where=where)
    assert result.documents == len(rows) == sum(result.tones.values())
    for tone, count in result.tones.items():
        ids = {id_ for id_, row in rows.items() if row.themes.tone == tone}
        assert len(ids) == count and rows_of(edited, tone=tone, where=where).keys() == ids
    for theme in result.themes:
        for place, (measure, tone) in enumerate(MEASURES.items()):
            ids = {id_ for id_, row in rows.items() if theme.name in row.themes[place]}
            assert len(ids) == getattr(theme, measure)
            assert rows_of(edited, theme=theme.name, tone=tone, where=where).keys() == ids
    unthemed = [t for *_, t in rows.values() if t.tone in ("negative", "mixed") and not t.complaints]
    assert result.other.documents == len(unthemed) == edited.count(theme="（その他）", where=where)

    for theme in result.rows:
        for said in theme.said:
            assert edited.count(theme=theme.name, said=said.phrase, where=where) == said.documents
        for quote in theme.quotes:
            assert quote.id in rows_of(edited, theme=theme.name, where=where)
            assert quote.text in edited.get(quote.id).text
        for group, cell in zip(result.groups, theme.cells, strict=True):
            for share, tone in zip(cell, MEASURES.values(), strict=True):
                narrowed = where | {by: group.values}
                assert edited.count(theme=theme.name, tone=tone, where=narrowed) == share.documents
                assert share.low <= share.share <= share.high
    for found in result.findings:
        assert edited.count(theme=found.theme, tone=found.tone, where=where | found.where) == found.documents


def test_the_rise_in_the_sample_is_found_and_worded_in_both_languages(shop):
    [found] = shop.themes("date").findings
    assert found[1:5] == ("rose", "配送", "negative", {"date": ["2026-05", "2026-06"]})
    low, high = percent(found.share_elsewhere), percent(found.share)
    assert found.text.startswith(f'Complaints about "配送" rose from {low} to {high}')
    assert f"{low}から{high}へ増えました" in translated(found.text, "ja")


def test_shuffled_columns_give_almost_no_finding():
    chance, rows = random.Random(1), [dict(row) for row in SHOP]
    names = [f"{name}{number}" for name in ("date", "product", "rating") for number in range(20)]
    for name in names:
        for row, other in zip(rows, chance.sample(SHOP, len(SHOP)), strict=True):
            row[name] = other[name.rstrip("0123456789")]
    with yomifuda.build(rows) as collection:
        assert sum(len(collection.themes(name).findings) for name in names) <= 2


@pytest.mark.parametrize(
    ("months", "kind", "named"), [((1, 2), "fell", "since 2026-04"), ((4,), "peaked", "in 2026-04")]
)
def test_a_fall_and_a_peak_are_told_apart_despite_gaps(months, kind, named):
    rows = [
        {"date": f"2026-0{month}-10", "text": "配送が遅い。" if month in months and n % 2 else "箱を開けた。"}
        for month in (1, 2, 4, 5, 6)
        for n in range(40)
    ]
    with yomifuda.build(
        [*rows, *[{"date": "", "text": "配送が遅い。"}] * 30], codebook=CODEBOOK
    ) as collection:
        [found] = collection.themes("date").findings
    assert (found.kind, found.share, found.share_elsewhere) == (kind, 0.5, 0) and named in found.text


def test_editing_a_theme_counts_the_documents_that_changed(shop):
    before = shop.count(theme="配送")
    lost = shop.edit_theme("配送", drop="届いた")
    assert "届く" not in shop.codebook()["配送"] and lost >= before - shop.count(theme="配送") > 0
    assert shop.edit_theme("配送", add=["届く", "発送"]) == lost
    assert shop.edit_theme("配送", rename="お届け") == 0
    assert shop.edit_theme("梱包", add="包装") == shop.count(theme="梱包") > 0
    assert shop.edit_theme("対応") == shop.count(theme="対応") > 0
    assert shop.edit_theme("香り", rename="味") > 0 and "香り" in shop.codebook()["味"]
    assert shop.delete_theme("お届け") == before
    assert list(shop.codebook()) == ["価格", "味", "梱包", "対応"]


def test_corrected_tags_obey_counts_filters_and_rules(shop):
    dropped = shop.get(LATE).tags[0]
    count = shop.count(tags=dropped)
    assert shop.edit_document(LATE, add="要確認", drop=dropped) == 1
    assert shop.edit_document(LATE, add="要確認") == 0
    assert shop.count(tags=dropped) == count - 1 and list(rows_of(shop, tags="要確認")) == [LATE]
    assert [each.tag for each in shop.why(LATE)] == shop.get(LATE).tags == rows_of(shop)[LATE].tags
    assert ("要確認", 1) in [tag[:2] for tag in shop.summary(limit=1000).tags]
    shop.merge("確認", "要確認")
    assert shop.get(LATE).tags[-1] == "確認"
    shop.ban("確認")
    assert "確認" not in shop.get(LATE).tags


def test_a_corrected_tone_shows_in_the_document_and_its_clauses(shop):
    assert shop.themes_of(LATE) == (["配送"], [], ["配送"], "negative")
    first = shop.clauses(LATE)[0]
    assert (first.themes, first.tone) == (["配送"], "negative")
    assert shop.get(LATE).text[first.start : first.end] == first.text
    shop.edit_document(LATE, add_themes="配送", tone="positive")
    assert shop.themes_of(LATE)[:3] == (["配送"], ["配送"], []) and shop.clauses(LATE)[0].tone == "positive"
    shop.edit_document(LATE, tone="neutral")
    assert shop.themes_of(LATE) == (["配送"], [], [], "neutral")
    shop.edit_document(LATE, reset=True, drop_themes="配送")
    assert LATE in rows_of(shop, theme="(other)") and not shop.clauses(LATE)[0].themes


def test_themes_and_corrections_stay_through_add_and_refit(shop):
    shop.edit_document(LATE, add="要確認", add_themes="味", tone="negative")
    shop.edit_theme("味", rename="おいしさ")
    codebook = shop.codebook()
    shop.remove("s001")
    shop.add([{"id": "new", "text": "発送が遅い。"}])
    shop.refit(seed=2)
    assert shop.codebook() == codebook and shop.themes_of("new").complaints == ["配送"]
    assert "おいしさ" in shop.themes_of(LATE).complaints and "要確認" in shop.get(LATE).tags
    shop.refit(codebook=["梱包"])
    assert list(shop.codebook()) == ["梱包"]
    shop.refit(new_themes=True)
    assert len(shop.codebook()) > 3


def test_a_removed_documents_corrections_go_with_it(shop):
    shop.edit_document(LATE, add="要確認")
    shop.remove(LATE)
    shop.add([{"id": LATE, "text": "香りが良い。"}])
    assert not shop.count(tags="要確認")


def test_undo_goes_back_through_edits_of_every_kind(shop):
    edits = [
        ("document", lambda: shop.edit_document(LATE, add="要確認", add_themes="味")),
        ("theme", lambda: shop.edit_theme("味", rename="香り")),
        ("tag", lambda: shop.ban("配送")),
        ("topic", lambda: shop.rename_topic(1, "一番")),
        ("theme", lambda: shop.delete_theme("配送")),
    ]
    states = []
    for _, edit in edits:
        states.append((rows_of(shop), shop.codebook()))
        edit()
    shop.edit_theme("価格", add="値段")  # it changes nothing, so there is nothing of it to undo
    for kind, _ in reversed(edits):
        assert shop.undo().kind == kind and (rows_of(shop), shop.codebook()) == states.pop()
    with pytest.raises(InputError, match="no edit"):
        shop.undo()


@pytest.mark.parametrize(
    "call",
    [
        lambda shop: shop.count(theme="なし"),
        lambda shop: shop.count(tone="angry"),
        lambda shop: shop.themes(period="month"),
        lambda shop: shop.edit_theme("なし", rename="あり"),
        lambda shop: shop.edit_theme("配送", drop="なし", add="追加"),
        lambda shop: shop.edit_theme("配送", rename="(other)"),
        lambda shop: shop.edit_theme("配送", add=[" "]),
        lambda shop: shop.edit_theme(""),
        lambda shop: shop.edit_document(LATE, drop="なし", add="追加"),
        lambda shop: shop.edit_document(LATE, add_themes="なし"),
        lambda shop: shop.edit_document(LATE, tone="angry"),
    ],
)
def test_a_mistake_is_refused_and_changes_nothing(shop, call):
    before = rows_of(shop), shop.codebook()
    with pytest.raises(OptionError):
        call(shop)
    assert (rows_of(shop), shop.codebook()) == before


def test_a_readers_link_sees_no_unshared_column(shop, tmp_path):
    shop.share_columns("product")
    limited = shop.for_readers()
    assert limited.themes("product") == shop.themes("product")
    for call in (
        lambda: limited.themes("rating"),
        lambda: limited.themes("rating", codebook=["味"]),
        lambda: limited.themes(where={"rating": 1}),
        lambda: limited.export_themes(tmp_path / "out.xlsx"),
    ):
        with pytest.raises(OptionError):
            call()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "配送\n\n価格\n"),
        ("a.csv", "theme,words\n配送,届く|発送\n価格,\n"),
        ("a.txt", "theme,words\n配送,届く｜発送\n価格,\n"),
    ],
)
def test_a_codebook_can_be_tried_from_a_file(shop, tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    tried = shop.with_codebook(tmp_path / name).codebook()
    assert list(tried) == ["配送", "価格"] and all(tried.values())
    assert "," not in text or {"届く", "発送"} <= set(tried["配送"])
    assert list(shop.codebook()) == list(CODEBOOK)


def test_the_written_table_is_a_codebook(shop, tmp_path):
    written = shop.export_themes(tmp_path / "themes.csv")
    assert shop.themes(codebook=tmp_path / "themes.csv") == written
    assert list(written.to_frame().theme) == [theme.name for theme in written.rows]
    assert len(shop.themes("rating").to_frame()) == 5 * len(written.rows)
    json.dumps(shop.themes("date").as_dict())


@pytest.mark.parametrize("ending", ["csv", "xlsx", "jsonl", "parquet"])
def test_exported_fields_are_no_input_columns(shop, tmp_path, ending):
    shop.export(path := tmp_path / f"rows.{ending}")
    with yomifuda.build(path, codebook=CODEBOOK) as again:
        assert list(again.get(LATE).fields) == list(SHOP[0])
        again.export(tmp_path / "again.parquet")
    row = pyarrow.parquet.read_table(tmp_path / "again.parquet").to_pylist()[19]
    assert list(row.values())[-4:] == [["配送"], [], ["配送"], "negative"]


def test_the_workbook_has_findings_charts_and_coded_rows(shop, tmp_path):
    shop.edit_theme("価格", rename="=1+1")
    shop.add([{"id": "=A1", "date": "2026-01-05", "text": "=HYPERLINK(1) 値段が高い"}])
    result = shop.export_themes(path := tmp_path / "out.xlsx", "date", language="en")
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["Findings", "Themes", "Cross-table", "Intervals", "Quotes", "Rows"]
    assert result.findings[0].text in [cell.value for cell in book["Findings"]["A"]]
    assert sum(name.startswith("xl/charts/chart") for name in ZipFile(path).namelist()) == 2
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
    coded = {column[0]: column[1:] for column in zip(*book["Rows"].values, strict=True)}
    for theme in result.themes:
        sums = [sum(coded[theme.name + end]) for end in ("", ": praise", ": complaint")]
        assert sums == [theme.documents, theme.praise, theme.complaints]
    assert book["Rows"]["A1"].font.b and str(coded["date"][0]).startswith(SHOP[0]["date"])


@pytest.mark.parametrize("ending", ["xlsx", "html", "csv"])
def test_an_empty_selection_is_written_too(shop, tmp_path, ending):
    path = tmp_path / f"out.{ending}"
    assert not shop.export_themes(path, "date", where={"product": "なし"}).documents and path.stat().st_size


def test_the_report_leads_with_the_findings(shop, tmp_path):
    shop.edit_theme("味", rename="<b>味")
    shop.report(tmp_path / "out.html", by=["date", "product"], language="ja")
    page = (tmp_path / "out.html").read_text("utf-8")
    assert page.index(translated(shop.themes("date").findings[0].text, "ja")) < page.index("トピックの地図")
    assert "<b>味" not in page and LATE not in page
    with pytest.raises(OutputError, match="xlsx"):
        shop.export_themes(tmp_path / "out.pdf")


def test_a_value_off_the_scale_counts_as_elsewhere():
    texts = {
        "1": "配送が遅い。",
        "2": "箱を開けた。",
        "3": "箱を開けた。",
        "4": "箱を開けた。",
        "不明": "配送が遅い。",
    }
    rows = [{"rating": rating, "text": text} for rating, text in texts.items()] * 30
    with yomifuda.build(rows, codebook=CODEBOOK) as collection:
        [found] = collection.themes("rating").findings
    assert (found.where, found.share, found.share_elsewhere) == ({"rating": ["1"]}, 1, 0.25)


@pytest.mark.parametrize(
    "texts", [[""], ["😀", "x\0y が遅い\ud800"], ["word " * 8000]], ids=["blank", "odd", "long"]
)
def test_awkward_documents_go_all_the_way_through(texts, tmp_path):
    with yomifuda.build(texts) as collection:
        assert collection.export_themes(tmp_path / "out.xlsx").documents == len(texts)
        collection.remove([hit.id for hit in collection.search()])
        assert collection.edit_theme("配送") == 0 and not collection.suggest_themes().missed
