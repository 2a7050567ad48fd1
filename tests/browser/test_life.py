"""A collection from its first file to its replacement, on the Japanese page."""

import csv
import os
import re
import shutil
import subprocess

import openpyxl
import pytest
from playwright.sync_api import expect

from yomifuda.samples import sample_path

with sample_path("shop").open(encoding="utf-8-sig", newline="") as sample:
    TEXTS = [row["text"] for row in csv.DictReader(sample)]
HEADER = ["id", "日付", "評価", "タイトル", "本文"]
ROWS = [
    [f"r{n}", f"0{n % 3 + 1}/0{n % 7 + 1}/2026", n % 5 + 1, f"題{n}", text]
    for n, text in enumerate(TEXTS[:60])
]
FORMULA = '=1+1&"配送"'
BUILD = {"timeout": 300_000}  # a first build compiles the kernels


@pytest.fixture
def open_page(visit):
    return lambda address: visit(address, locale="ja-JP", refusals=[400])


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def write_csv(path, rows, encoding="utf-8"):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def drop(page, *paths):
    """Through the browser's own input, as from a file manager, so that the event is a trusted one."""
    box = page.locator(".drop").bounding_box()
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send(
            "Input.dispatchDragEvent", {"type": kind, "x": box["x"] + 9, "y": box["y"] + 9, "data": data}
        )


def choose(page, name, path):
    with page.expect_file_chooser() as chooser:
        button(page, name).click()
    chooser.value.set_files(path)


def build(page):
    button(page, "この内容で作成").click()
    expect(page.locator(".setup")).to_have_count(0, **BUILD)


def to_data(page):
    page.get_by_role("link", name="データ", exact=True).click()
    page.locator(".tasks").wait_for()


def downloaded(page, name, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def api(page, path):
    return page.request.get(f"{page.url.partition('#')[0]}api/{path}").json()


@pytest.fixture(scope="module")
def reviews(serve, visit_once, tmp_path_factory):
    """Built from a workbook's second table, with no titles, while another tab had another file."""
    folder, address = tmp_path_factory.mktemp("life"), serve()
    book = openpyxl.Workbook()
    book.active.title, book.active["A1"] = "表紙", "お客様の声"
    for name, rows in [
        ("試行", [["本文"], [TEXTS[70]]]),
        ("回答", [["2026年 調査"], HEADER, *ROWS, ["f", None, 3, "", FORMULA]]),
    ]:
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    sheet.cell(sheet.max_row, 5).data_type = "s"
    book.save(folder / "声.xlsx")
    page, other = (visit_once(address, locale="ja-JP", refusals=[400]) for _ in range(2))
    drop(page, folder / "声.xlsx")
    page.get_by_label("シート").select_option("回答")
    expect(page.get_by_role("checkbox", name="評価")).to_be_visible()
    page.get_by_label("見出し行").fill("99")
    page.get_by_label("見出し行").press("Tab")
    expect(page.get_by_role("alert")).to_contain_text("「見出し行」の番号を確認してください")
    page.get_by_label("見出し行").fill("2")
    page.get_by_label("見出し行").press("Tab")
    expect(page.get_by_role("checkbox", name="本文")).to_be_checked()

    button(other, "コンピューターの記事").click()
    expect(other.get_by_role("checkbox", name="level")).to_be_visible()
    page.get_by_role("checkbox", name="評価").check()
    expect(page.locator("main")).to_contain_text("「評価」は文章ではなく")
    expect(button(page, "それでも作成する")).to_be_visible()
    page.get_by_role("checkbox", name="評価").uncheck()
    page.get_by_label("タイトルの列").select_option("")
    build(page)
    expect(page.locator(".outcome")).to_contain_text("61件の文書で")
    return address


def test_the_first_tabs_file_was_built_with_no_titles(reviews, open_page):
    entry = api(open_page(reviews), "document?id=r0")
    assert (entry["title"], entry["text"]) == ("", TEXTS[0])


def test_ambiguous_dates_are_settled(reviews, open_page):
    page = open_page(f"{reviews}#/data")
    page.get_by_label("月・日・年の順").check()
    button(page, "この読み方にする").click()
    page.get_by_label("比べる列").select_option("日付")
    groups = api(page, "summary?by=日付")["groups"]
    assert [group["size"] for group in groups][:3] == [20, 20, 20]


@pytest.fixture(scope="module")
def opened_in_calc(tmp_path_factory):
    """Gives the rows of each sheet of a file, as LibreOffice shows them."""
    if (program := shutil.which("localc")) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("this needs LibreOffice's localc on PATH")
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"
    every_sheet = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,false,false,false,-1"

    def opened(path):
        folder = tmp_path_factory.mktemp("sheets")
        command = [program, profile, "--headless", "--convert-to", every_sheet, "--outdir", folder, path]
        command += ["--infilter=CSV:44,34,76"] if path.suffix == ".csv" else []  # commas, quotes and UTF-8
        subprocess.run(command, check=True, capture_output=True, timeout=300)
        return [list(csv.reader(each.read_text("utf-8").splitlines())) for each in folder.iterdir()]

    return opened


@pytest.mark.parametrize("kind", ["Excel", "CSV"])
def test_a_search_downloads_in_the_screens_order(reviews, open_page, opened_in_calc, tmp_path, kind):
    page = open_page(f"{reviews}#/browse?q=配送 香り 箱")
    ((header, *rows),) = opened_in_calc(downloaded(page, f"{kind} でダウンロード", tmp_path))
    shown = [hit["id"] for hit in api(page, "search?q=配送 香り 箱&limit=100")["hits"]]
    assert header[:5] == HEADER
    assert [row[0] for row in rows] == shown != sorted(shown, key=lambda id_: int(id_[1:] or 99))
    assert rows[shown.index("f")][4].removeprefix("'") == FORMULA


def test_the_report_and_the_workbook_download(reviews, open_page, opened_in_calc, tmp_path):
    page = open_page(f"{reviews}#/data")
    page.get_by_label("比べる列").select_option("評価")
    report = downloaded(page, "レポート", tmp_path).read_text("utf-8")
    assert 'lang="ja"' in report and "評価" in report
    sheets = opened_in_calc(downloaded(page, "集計ブック", tmp_path))
    (coded,) = (rows for rows in sheets if rows and rows[0][:5] == HEADER)
    assert [row[4] for row in coded[1:]] == [*TEXTS[:60], FORMULA]
    assert not any(re.match(r"#[A-Z/0]+[!?]|Err:", cell) for rows in sheets for row in rows for cell in row)


def test_a_file_is_added_once_its_clash_is_settled(reviews, open_page, tmp_path):
    page = open_page(reviews)
    to_data(page)
    page.get_by_role("link", name="ファイルを追加").click()
    changed, long = [*ROWS[0][:4], TEXTS[80]], ["long", "", 1, "", "とても長い感想です。" * 3300]
    drop(page, write_csv(tmp_path / "続き.csv", [HEADER, changed, *ROWS[1:], long], "cp932"))
    for kind, count in [("new", "1件"), ("known", "59件"), ("clashing", "1件")]:
        expect(page.locator(f"[data-kind={kind}] b")).to_have_text(count)
    expect(button(page, "先に上の扱いを選んでください")).to_be_disabled()
    page.get_by_label("文字コード").select_option("utf-8")
    expect(page.get_by_role("alert")).to_contain_text("別の文字コードを選ぶ")
    page.get_by_label("文字コード").select_option("cp932")
    page.get_by_label("新しい内容で置き換える").check()
    button(page, "2件を取り込む").click()
    expect(page.locator(".outcome")).to_contain_text(
        "1件を追加しました（置き換え1件、保存済み59件）", **BUILD
    )
    assert api(page, "document?id=r0")["text"] == TEXTS[80]

    button(page, "↓ Excel").click()
    expect(page.get_by_role("dialog")).to_contain_text(
        re.compile("文書「long」.*33,000文字.*CSV でダウンロード")
    )
    button(page, "閉じる").click()
    page.get_by_label("トピックの数").fill("2")
    button(page, "学習し直す").click()
    expect(page.locator(".outcome")).to_contain_text("62件の文書から学習し直しました", **BUILD)


def test_bad_files_are_refused_in_japanese(serve, open_page, tmp_path):
    page = open_page(serve())
    for name, content, advice in [
        ("a.pdf", b"%PDF-1.4", "フォルダーごと選ぶ"),
        ("b.xlsx", b"", "空です"),
        ("c.xlsx", b"PK\x03\x04 cut short", "保存し直してください"),
        ("d.csv", '本文,評価\n"閉じない,5\nよい"です,4\n'.encode(), "その行を直して"),
    ]:
        (tmp_path / name).write_bytes(content)
        drop(page, tmp_path / name)
        expect(page.get_by_role("alert")).to_contain_text(re.compile(f"{name}.*{advice}"))
    button(page, "別のファイル").click()
    expect(page.locator(".drop")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_sample_gives_way_to_a_folder_with_a_glossary_and_comes_back(serve, open_page, tmp_path):
    notes = {
        "経路/ルーター.md": "ルーターは DNS に問い合わせる。",
        "b.txt": "DNS の設定を見直す。",
        ".git/c.md": "隠す",
        "d.png": "",
    }
    for name, text in notes.items():
        (path := tmp_path / "手引き" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    glossary = write_csv(tmp_path / "用語.csv", [["用語", "定義"], ["DNS", "名前を住所に直す仕組み"]])
    page = open_page(serve())
    button(page, "ネットショップのレビュー").click()
    expect(page.locator("main")).to_contain_text("これはサンプルです")
    build(page)

    to_data(page)
    page.get_by_role("link", name="ファイルを選んで作り直す").click()
    choose(page, "ノートやマニュアルのフォルダーを選ぶ", tmp_path / "手引き")
    expect(page.locator("tbody td:first-child")).to_have_text(["b.txt", "経路/ルーター.md"])
    button(page, "別のファイル").click()
    drop(page, tmp_path / "手引き")
    expect(page.locator("tbody td:first-child")).to_have_text(["b.txt", "経路/ルーター.md"])
    choose(page, "用語集を選ぶ", glossary)
    expect(page.locator("main")).to_contain_text("用語.csv（1語）")
    build(page)
    expect(page.locator(".outcome")).to_contain_text(re.compile("2件の文書で.*残してあります"))
    address = page.url.partition("#")[0]
    page.request.post(f"{address}api/answer?reader=aki", data={"term": "DNS", "known": False})
    assert "名前を住所に" in str(
        page.request.post(f"{address}api/explain?reader=aki", data={"text": "DNS とは"}).json()
    )

    button(page, "これに戻す").click()
    expect(page.locator(".outcome")).to_contain_text("（240件）に戻しました")
    choose(page, "用語集を選ぶ", glossary)
    expect(page.locator(".outcome")).to_contain_text("1語の定義を登録しました")


def test_a_build_that_fails_late_leaves_the_form_as_it_was(serve, open_page, tmp_path):
    page = open_page(serve())
    drop(page, write_csv(tmp_path / "a.csv", [HEADER, *ROWS * 5, [*ROWS[0], "余分"]]))
    page.get_by_label("タイトルの列").select_option("")
    button(page, "この内容で作成").click()
    expect(page.get_by_role("alert")).to_contain_text(re.compile("a.csv の302行目.*余分なカンマ"), **BUILD)
    expect(page.get_by_label("タイトルの列")).to_have_value("")


def test_rows_that_may_be_new_answers_are_asked_about(serve, open_page, tmp_path):
    page = open_page(serve())
    drop(page, write_csv(tmp_path / "a.csv", [["本文"], *([text] for text in TEXTS[:20]), ["特になし"]]))
    build(page)
    to_data(page)
    page.get_by_role("link", name="ファイルを追加").click()
    drop(page, write_csv(tmp_path / "b.csv", [["本文"], ["特になし"]]))
    page.get_by_label("保存済みの行なので追加しない").check()
    expect(button(page, "追加する行はありません")).to_be_disabled()
    page.get_by_label("新しい回答として追加する").check()
    button(page, "1件を取り込む").click()
    expect(page.locator(".outcome")).to_contain_text("1件を追加しました", **BUILD)
