import csv
import re

import pytest
from playwright.sync_api import expect

from yomifuda.samples import sample_path

TOKEN = "the-owners-own-token"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
LONG_NAME = "【公式】数量限定・送料無料の詰め合わせギフトセット（化粧箱入り・のし対応）"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def figure(locator):
    return int(re.findall(r"\d+", locator.inner_text())[-1])


def expect_total(page, count):
    expect(page.locator(".total b")).to_have_text(f"{count}件")


def facet(page, name):
    return page.locator(".facet", has=page.get_by_role("heading", name=name, exact=True))


def write_reviews(path):
    """The sample, with the awkward columns of a real export. Some of the worst reviews ask for a refund."""
    with sample_path("shop").open(encoding="utf-8-sig", newline="") as sample:
        rows = list(csv.DictReader(sample))
    for row in [row for row in rows if int(row["rating"]) <= 2][:14]:
        row |= {"rating": "1", "text": row["text"] + "結局返金してもらいました。"}
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["No.", "id", "日付", "評価", "店舗", "商品", "期限", "tags", "text"])
        for n, row in enumerate(rows):
            made_up = [f"支店{n % 60}", f"{LONG_NAME}{n % 130}", f"0{n % 3 + 1}/04/2026", "要確認" * (n % 2)]
            writer.writerow([n + 1, row["id"], row["date"], row["rating"], *made_up, row["text"]])
    return path


@pytest.fixture(scope="module")
def address(serve, visit_once, tmp_path_factory):
    address = serve(TOKEN)
    page = visit_once(f"{address}#token={TOKEN}", locale="ja-JP")
    page.locator("[type=file]").first.set_input_files(write_reviews(tmp_path_factory.mktemp("in") / "声.csv"))
    button(page, "この内容で作成").click()
    page.get_by_role("link", name="結果を見る").click(timeout=300_000)  # a first build compiles the kernels
    page.locator(".balance").first.wait_for()
    page.close()
    return address


@pytest.fixture
def open_page(address, visit):
    def open_page(route="", token=TOKEN, **options):
        page = visit(f"{address}#token={token}", locale="ja-JP", **options)
        page.locator("#masthead nav").wait_for()
        return go(page, route) if route else page

    return open_page


@pytest.fixture
def api(address, visit):
    requests, headers = (
        visit(f"{address}#token={TOKEN}").request,
        {"Authorization": f"Bearer {TOKEN}", "Accept-Language": "ja"},
    )
    return lambda path, body=None: requests.fetch(
        f"{address}api/{path}", method="POST" if body else "GET", data=body, headers=headers
    )


def go(page, route):
    page.evaluate("route => { location.hash = '#/' + route }", route)
    return page


def undo(page):
    page.locator("main .undo").click()
    expect(page.locator("#toast")).to_contain_text("取り消しました")


@pytest.mark.parametrize(
    "part", [".wing.negative", ".wing.positive", ".balance .name", ".findings a", ".voices .chip", ".tones a"]
)
def test_every_figure_opens_its_documents_with_the_clause_marked(open_page, part):
    page = open_page()
    count = figure(page.locator(part).first)
    page.locator(part).first.click()
    expect_total(page, count)
    expect(page.locator(".hit:has(mark)")).to_have_count(min(count, 20))
    marked = page.locator(".hit").first.locator("mark").all_inner_texts()
    page.locator(".hit .open").first.click()
    expect(page.locator(".prose mark").first).to_be_visible()
    assert "".join(page.locator(".prose mark").all_inner_texts()) == "".join(marked)


def test_the_trend_and_the_quotes_open_their_documents(open_page):
    page = open_page()
    page.get_by_role("link", name="四半期").click()
    page.get_by_text("表で見る").click()
    row = page.get_by_role("row", name="2026-Q2")
    size, share = (figure(row.get_by_role("link").nth(place)) for place in (0, 1))
    row.get_by_role("link").nth(1).click()
    assert 100 * figure(page.locator(".total b")) / size == pytest.approx(share, abs=0.5)
    page.go_back()
    expect(row).to_be_visible()
    quote = page.locator(".quotes a").first.inner_text()
    page.locator(".quotes a").first.click()
    assert any(mark.strip("、") in quote for mark in marks_of(page))


def marks_of(page):
    page.locator(".prose mark").first.wait_for()
    return page.locator(".prose mark").all_inner_texts()


def test_a_theme_is_made_changed_and_deleted_and_every_step_undone(open_page, api):
    before, page = api("codebook").json(), open_page()
    page.get_by_role("link", name="テーマを編集").click()
    box, mentions, title = (
        page.get_by_role("dialog"),
        page.locator(".counts b").first,
        page.locator(".editor h2"),
    )
    button(page, "新しいテーマ").click()
    box.get_by_label("名前").fill(before[0]["name"])
    page.keyboard.press("Enter")
    expect(box.get_by_role("alert")).to_contain_text("すでにあります")
    box.get_by_label("名前").fill("払い戻し")
    box.get_by_label("テーマの語").fill("返金")
    page.keyboard.press("Enter")
    expect(title).to_have_text("払い戻し")
    refunds = api("search?q=返金").json()["total"]
    expect(mentions).to_have_text(str(refunds))
    expect(page.locator("#toast")).to_contain_text(f"コレクション全体で{refunds}件")

    page.get_by_label("追加する語").fill("香り、値段")
    page.keyboard.press("Enter")
    expect(mentions).not_to_have_text(str(refunds))
    button(page, "名前を変更").click()
    box.get_by_label("名前").fill("お金")
    page.keyboard.press("Enter")
    expect(title).to_have_text("お金")
    button(page, "ほかのテーマに統合").click()
    box.get_by_label("統合先のテーマ").select_option(before[0]["name"])
    button(box, "統合する").click()
    expect(title).to_have_text(before[0]["name"])
    count = figure(mentions)
    button(page, "削除").click()
    expect(box).to_contain_text(f"{count}件")
    button(box, "削除する").click()
    expect(title).not_to_have_text(before[0]["name"])

    for name in (before[0]["name"], "お金", "払い戻し", "払い戻し", "払い戻し"):
        shown = page.locator("main .undo").element_handle()
        assert name in shown.inner_text()
        shown.click()
        shown.wait_for_element_state("hidden")
    assert api("codebook").json() == before


def test_suggested_words_are_accepted_or_rejected_for_good(open_page, api):
    theme, (taken, refused, *_) = max(
        api("themes/suggestions").json()["words"].items(), key=lambda e: len(e[1])
    )
    page = open_page(f"codebook?theme={theme}")
    button(page, f"「{refused}」を却下").click()
    expect(page.locator("main .undo")).to_be_visible()
    page.reload()
    button(page, f"「{taken}」を採用").wait_for()
    expect(button(page, f"「{refused}」を却下")).to_have_count(0)
    undo(page)
    expect(button(page, f"「{refused}」を却下")).to_be_visible()
    button(page, f"「{taken}」を採用").click()
    expect(button(page, f"「{taken}」を外す")).to_be_focused()
    assert figure(page.locator(".counts b").first) == api(f"search?theme={theme}").json()["total"]
    undo(page)


def test_a_correction_on_one_review_changes_no_other(open_page, api):
    tag, count = api("overview").json()["tags"][1].values()
    page = open_page(f"browse?tag={tag}")
    page.locator(".hit .open").first.click()
    box, coded = page.get_by_role("dialog"), page.locator(".coded")
    button(page, f"タグ「{tag}」を修正").click()
    button(box, "この文書から外す").click()
    expect(button(page, f"タグ「{tag}」を修正")).to_have_count(0)
    assert api(f"search?tag={tag}").json()["total"] == count - 1
    button(page, "タグを追加").click()
    box.get_by_label("タグ").fill("至急")
    page.keyboard.press("Enter")
    expect(page.locator(".why", has_text="至急")).to_be_visible()

    button(page, "テーマを追加").click()
    theme = box.get_by_label("テーマ").first.input_value()
    box.get_by_label("論調").select_option("negative")
    button(box, "追加").click()
    line = coded.locator("li", has=page.get_by_role("link", name=theme, exact=True))
    expect(line).to_contain_text("不満")
    button(page, "「文書全体」を修正").click()
    box.get_by_label("論調").select_option("neutral")
    button(box, "保存").click()
    expect(coded.locator(".tallied:not(.neutral)")).to_have_count(0)
    button(page, "この文書の修正をすべて消す").click()
    expect(line).to_have_count(0)
    assert api(f"search?tag={tag}").json()["total"] == count


def test_a_ban_says_how_far_it_reaches_and_needs_a_real_tag(open_page, api):
    tag, count = api("overview").json()["tags"][1].values()
    page = open_page("tags", refusals=[400])
    page.get_by_label("ほかのタグ").fill("存在しない語")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("というタグはありません")
    assert api("tags/ban", {"tag": "存在しない語"}).status == 400
    assert api("tags/merge", {"tag": "存在しない語", "into": tag}).status == 400

    page.locator(f"[data-key='{tag}']").click()
    box = page.get_by_role("dialog")
    expect(box).to_contain_text(f"コレクション全体が変わります。このタグは{count}件")
    box.get_by_role("combobox").fill("存在しない語")
    button(box, "統合する").click()
    expect(box.get_by_role("alert")).to_contain_text("というタグはありません")
    button(box, "このタグを除外").click()
    expect(page.locator("#toast")).to_contain_text(f"コレクション全体で{count}件")
    page.locator("#toast button").click()
    expect(page.locator(f"[data-key='{tag}'] .count")).to_have_text(str(count))


def test_a_topic_opened_from_a_document_outlasts_its_renaming(open_page):
    page = open_page("document?id=s002")
    expect(page.locator(".facts dt")).to_contain_text(
        ["トピック", "日付", "評価", "店舗", "商品", "No.", "期限"]
    )
    expect(page.locator("aside")).to_contain_text("要確認")
    page.locator(".facts a").first.click()
    count, box = figure(page.locator(".total b")), page.get_by_role("dialog")
    button(page, "トピック名を変更").click()
    box.get_by_label("名前").fill("贈り物")
    page.keyboard.press("Enter")
    expect(page.locator(".chip.on")).to_contain_text("贈り物")
    expect_total(page, count)


def test_compare_opens_on_the_rating_lists_words_and_explains_other_columns(open_page, api):
    page = open_page("compare")
    expect(page.get_by_role("heading", name="「評価」で比べる")).to_be_visible()
    expect(page.locator(".groups > li").first).to_contain_text("返金")
    expect(page.locator(".segments a")).to_contain_text(["日付", "評価", "店舗", "商品"])
    expect(page.locator(".unused")).to_contain_text("「No.」は通し番号です")

    page.get_by_label("グラフに加える語").fill("存在しない語")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("文書はありません")
    page.get_by_label("グラフに加える語").fill("遅い")
    page.keyboard.press("Enter")
    page.get_by_text("表で見る").click()
    expect(page.get_by_role("columnheader").last).to_have_text("遅い")

    expect(page.locator(".unused")).to_contain_text("「期限」の日付は、年月日の順序を決められません")
    assert api("columns/read", {"column": "期限", "reading": "dmy"}).ok
    page.reload()
    expect(page.locator(".segments a").last).to_have_text("期限")
    assert api("columns/read", {"column": "期限", "reading": "auto"}).ok


def test_every_shop_and_product_can_be_chosen(open_page):
    page = open_page("browse")
    expect(facet(page, "店舗").locator("a")).to_have_count(60)
    expect(facet(page, "商品").locator("a")).to_have_count(130)
    facet(page, "店舗").locator("summary").click()
    page.get_by_label("店舗を名前で探す").fill("59")
    facet(page, "店舗").get_by_role("link").click()
    expect_total(page, 4)
    expect(page.locator(".hit .cells").first).to_contain_text("支店59")
    expect(page.locator(".hit .chip.own")).to_have_text(["要確認"] * 4)


def test_search_takes_all_words_phrases_and_related_words_and_keeps_a_failed_query(open_page, api):
    page = open_page("browse?q=香り 値段", refusals=[400])
    some, every = (api(f"search?q=香り 値段&match={match}").json()["total"] for match in ("any", "all"))
    assert some > every
    expect_total(page, some)
    page.get_by_role("link", name="すべての語").click()
    expect_total(page, every)
    page.get_by_role("searchbox").fill('"結局返金して"')
    expect_total(page, 14)
    page.get_by_role("searchbox").fill("価格")
    count = figure(page.locator(".related a").first)
    page.locator(".related a").first.click()
    expect_total(page, count)

    go(page, "browse?q=香り&theme=ないテーマ")
    expect(page.get_by_role("alert")).to_contain_text("というテーマはありません")
    page.get_by_role("link", name="条件をすべて解除").click()
    expect(page.locator(".hit mark").first).to_have_text("香り")
    expect(page.get_by_role("searchbox")).to_have_value("香り")


def test_back_returns_to_the_same_place_and_the_download_is_a_few_tabs_away(open_page):
    page = open_page("browse", **PHONE)
    page.get_by_role("searchbox").focus()
    for _ in range(4):
        page.keyboard.press("Tab")
    expect(button(page, "Excel でダウンロード")).to_be_focused()
    page.get_by_text("絞り込む").click()
    hit = page.locator(".hit .open").nth(7)
    hit.focus()
    top = hit.bounding_box()["y"]
    page.keyboard.press("Enter")
    page.locator(".prose").wait_for()
    page.go_back()
    expect(hit).to_be_focused()
    assert hit.bounding_box()["y"] == pytest.approx(top, abs=1)


def test_long_names_fit_a_phone_and_a_reader_gets_no_editor(open_page, api):
    assert api("readers/add", {"name": "あき"}).ok and api("columns/share", {"columns": ["商品"]}).ok
    assert api("document/edit", {"id": "s001", "add": [LONG_NAME]}).ok
    [reader] = api("team").json()["readers"]
    page = open_page("themes", reader["token"], **PHONE)
    page.locator(".balance").first.wait_for()
    expect(page.get_by_role("link", name="テーマを編集")).to_have_count(0)
    for route, part in [
        ("compare", ".groups"),
        ("browse", ".hits"),
        ("themes", ".balance"),
        ("document?id=s001", ".prose"),
    ]:
        go(page, route).locator(part).first.wait_for(state="attached")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), route
        if route == "compare":
            ticks = page.evaluate("Chart.getChart(document.querySelector('canvas')).scales.y.ticks")
            assert len({tick["label"] for tick in ticks}) == 40 and all(len(t["label"]) < 12 for t in ticks)
    expect(page.locator(".facts dt")).to_have_text(["トピック", "商品"])
    expect(page.get_by_role("button", name=re.compile("修正|追加"))).to_have_count(0)
    expect(go(page, "codebook").get_by_role("heading", name="ページがありません")).to_be_visible()


def test_the_report_has_the_figures_of_the_app(open_page, api):
    def rows(page, selector, *parts):
        page.locator(selector).first.wait_for()
        script = """(rows, parts) => rows.map(row => parts.map(part =>
            [...row.querySelectorAll(part)].map(node => node.textContent.trim()).join(' ')))"""
        return page.locator(selector).evaluate_all(script, list(parts))

    def figures(text):
        return re.findall(r"[<>]?\d+%?|†", text)

    page = open_page()
    report = page.context.new_page()
    report.set_content(api("export/report?by=評価").text())

    assert [
        (name, figures(rest)) for name, rest in rows(page, ".balance li", ".name :first-child", ".count")
    ] == [
        (title.rpartition(" ")[0], [sides.split()[0], *figures(size), sides.split()[1]])
        for title, size, sides in rows(report, ".theme:has(.positive)", "h3", "h3 small", "p b")
    ]
    topics = rows(go(page, "overview"), ".topic", ".number", "footer span b, footer .note")
    assert [figures(" ".join(each)) for each in topics] == [
        figures(" ".join(each)) for each in rows(report, ".topic", "h3 .badge", "h3 small")
    ]
    assert [int(number) for number, _ in topics] != list(range(1, len(topics) + 1))

    shown = rows(go(page, "compare?by=評価"), ".contrast", ".name", ".count")
    printed = rows(report, ".card li", ":scope > :first-child", ".said", ".figure")
    assert [(name, figures(shares)) for name, shares in shown] == [
        (name.removesuffix(said), figures(shares)) for name, said, shares in printed
    ]
    assert any("†" in name for name, _ in shown)


def test_no_theme_is_charted_in_the_colour_of_praise_or_complaints(open_page):
    page = open_page()
    page.locator("canvas[width]").wait_for()
    lines = page.evaluate(
        "Chart.getChart(document.querySelector('canvas')).data.datasets.map((d) => d.borderColor)"
    )
    tones = [
        page.locator(tone).first.evaluate("(e) => getComputedStyle(e).getPropertyValue('--tone').trim()")
        for tone in (".positive", ".negative")
    ]
    assert len(lines) > 1 and all(lines + tones) and len({*lines, *tones}) == len(lines) + 2
