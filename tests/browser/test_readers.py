"""Readers and their owner, in Japanese, with the server under a sub-path of a reverse proxy."""

import csv
import io
import re
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from yomifuda.samples import sample_path

TOKEN = "the-owners-own-token"
PHONE = {"viewport": {"width": 360, "height": 740}}
BASICS = "量子鍵配送とは、光子を使って鍵を共有する方式である。量子鍵配送は安全だ。量子鍵配送は遅い。"
ADVANCED = "衛星による量子鍵配送の実験が進む。量子鍵配送の損失は大きい。ふるさとの量子鍵配送も試された。"


@contextmanager
def proxying(upstream, prefix):
    """As nginx is usually set up: the prefix is taken off, and `Host` is kept."""

    class Proxy(BaseHTTPRequestHandler):
        def forward(self):
            if not self.path.startswith(prefix):
                self.send_error(404)
                return
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with closing(HTTPConnection(urlsplit(upstream).netloc, timeout=60)) as connection:
                connection.request(self.command, f"/{self.path.removeprefix(prefix)}", body, self.headers)
                reply = connection.getresponse()
                self.send_response_only(reply.status)
                for header in reply.getheaders():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(reply.read())

        do_GET = do_POST = forward

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}{prefix}"
        finally:
            proxy.shutdown()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def go(page, route):
    page.locator("#masthead nav").wait_for()
    page.evaluate("route => { location.hash = route }", route)
    return page


def build(visit, address):
    table = io.StringIO()
    writer = csv.DictWriter(table, ["id", "level", "title", "text"], extrasaction="ignore")
    writer.writeheader()
    with sample_path("articles").open(encoding="utf-8-sig", newline="") as sample:
        writer.writerows(csv.DictReader(sample))
    writer.writerow({"id": "basics", "title": "量子鍵配送", "text": BASICS})
    writer.writerow({"id": "advanced", "title": "衛星の実験", "text": ADVANCED})
    page = visit(address, locale="ja-JP")
    upload = {"name": "記事.csv", "mimeType": "text/csv", "buffer": table.getvalue().encode()}
    page.locator("[type=file]").set_input_files(upload)
    button(page, "この内容で作成").click()
    page.locator("#masthead nav").wait_for(timeout=300_000)  # a first build compiles the kernels
    page.close()
    return address


@pytest.fixture(scope="module")
def server(serve):
    return serve(TOKEN)


@pytest.fixture(scope="module")
def owners_link(server, visit_once):
    with proxying(server, "/tools/yomi/") as address:
        yield build(visit_once, f"{address}#token={TOKEN}")


@pytest.fixture(scope="module")
def open_server(serve, visit_once):
    return build(visit_once, serve())


@pytest.fixture
def owner(owners_link, visit):
    return go(visit(owners_link, locale="ja-JP", refusals=[400, 401]), "/team")


def add_reader(owner, name):
    """Gives their link."""
    owner.get_by_label("追加する読者の名前").fill(name)
    button(owner, "追加").click()
    return link(owner.locator(".member", has_text=name), "試す").get_attribute("href")


@pytest.fixture
def reader(owner, visit, request):
    return visit(add_reader(owner, request.node.name[-30:]), locale="ja-JP", refusals=[401], **PHONE)


def new_tab(page, address):
    tab = page.context.new_page()
    tab.goto(address)
    return tab


def say_unknown(reader, word):
    go(reader, "/answers").get_by_label("知らない言葉").fill(word)
    button(reader.locator("form"), "知らない").click()
    expect(reader.locator(".given li").first).to_contain_text(word)


def test_a_new_link_leads_to_ten_questions_and_a_double_tap_answers_one(reader):
    expect(reader.locator(".tally")).to_have_text("0 / 10")
    assert "token" not in reader.url
    button(reader, "知っている").click()
    # The second tap comes just as the next card does.
    reader.evaluate("""() => new MutationObserver((_, observer) => {
        observer.disconnect();
        document.querySelector('.answers .primary').click();
    }).observe(document.querySelector('.deck'), { childList: true })""")
    button(reader, "知らない").click()
    for count in range(2, 10):
        expect(reader.locator(".tally")).to_have_text(f"{count} / 10")
        reader.keyboard.press("ArrowLeft")
    link(reader, "回答を見直す").click()
    rows = reader.locator(".given li")
    expect(rows.locator("[aria-pressed=true]")).to_have_text(["知らない"] * 9 + ["知っている"])

    changed = rows.nth(4).get_by_role("link").inner_text()
    for place, name in [(3, "未回答"), (4, "知っている")]:
        button(rows.nth(place), name).click()
        expect(button(rows.nth(place), name)).to_have_attribute("aria-pressed", "true")
    reader.reload()
    expect(rows).to_have_count(9)
    expect(rows.first.get_by_role("link")).to_have_text(changed)
    expect(rows.first.locator("[aria-pressed=true]")).to_have_text("知っている")
    assert reader.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_link_works_through_a_proxy_at_the_root_too(owners_link, server, visit):
    with proxying(server, "/") as address:
        owner = go(visit(f"{address}#token={TOKEN}", locale="ja-JP"), "/team")
        reader = visit(add_reader(owner, "根本"), locale="ja-JP")
        button(reader, "知らない").click()
        expect(reader.locator(".tally")).to_have_text("1 / 10")
        assert reader.url.startswith(address)


def test_a_name_that_differs_only_in_case_is_refused(owner):
    add_reader(owner, "Aki")
    owner.get_by_label("追加する読者の名前").fill("aki")
    button(owner, "追加").click()
    expect(owner.get_by_role("alert").first).to_contain_text("読者「Aki」はすでにいます")


@pytest.mark.parametrize("site", ["owners_link", "open_server"])
def test_a_readers_hit_opens_in_a_new_tab_as_that_reader_and_in_no_other_browser(site, request, visit):
    owner = go(visit(request.getfixturevalue(site), locale="ja-JP"), "/team")
    reader = go(visit(add_reader(owner, "蓮"), locale="ja-JP"), "/browse?q=通信")
    expect(owner.get_by_text("コレクションは編集できません")).to_have_count(int(site == "owners_link"))
    expect(owner.get_by_text("アクセストークンがありません")).to_have_count(int(site == "open_server"))
    address = reader.locator(".hit .open").first.evaluate("link => link.href")
    tab = new_tab(reader, address)
    expect(tab.locator(".prose")).to_be_visible()
    expect(tab.locator(".who")).to_have_text("蓮")
    expect(link(tab, "チーム").or_(link(tab, "管理者の画面へ"))).to_have_count(0)

    stranger = visit(reader.url.partition("?")[0], locale="ja-JP", refusals=[401])
    stranger.goto(address)
    expect(stranger.get_by_role("heading", name="このリンクは使えません")).to_be_visible()


def test_the_owner_tries_a_link_or_a_wrong_one_and_is_still_the_owner(owner):
    address, team = add_reader(owner, "試す人"), owner.url

    def follow(target):  # Firefox's driver waits in vain when only the fragment changes
        owner.evaluate("target => { location.href = target }", target)

    for leave in (lambda: owner.evaluate("history.back()"), link(owner, "管理者の画面へ").click):
        follow(address)
        expect(owner.locator(".who")).to_have_text("試す人")
        expect(link(owner, "チーム")).to_have_count(0)
        leave()
        expect(owner.get_by_label("追加する読者の名前")).to_be_visible()
    follow(f"{address}x")
    expect(owner.get_by_role("heading", name="このリンクは使えません")).to_be_visible()
    expect(new_tab(owner, team).get_by_label("追加する読者の名前")).to_be_visible()

    follow(team)
    button(owner, "このブラウザーからリンクを消す").click()
    expect(owner.get_by_role("heading", name="このリンクは使えません")).to_be_visible()


def test_a_deleted_reader_leaves_the_header(owner):
    go(owner, "/quiz").get_by_label("お名前").fill("去る人")
    button(owner, "はじめる").click()
    expect(owner.locator(".who")).to_have_text("去る人")
    button(go(owner, "/team").locator(".member", has_text="去る人"), "削除").click()
    button(owner, "削除する").click()
    expect(owner.locator(".who")).to_have_count(0)


def test_a_reader_sees_a_column_once_it_is_shared(owner, reader):
    facet = go(reader, "/browse").locator(".facet h2", has_text="level")
    reader.locator(".hit").first.wait_for()
    expect(facet).to_have_count(0)
    expect(owner.locator(".sharing label")).to_have_text(["level"])
    owner.get_by_label("level").check()
    button(owner, "保存").click()
    expect(owner.locator("#toast")).to_contain_text("列を保存しました")
    reader.reload()
    expect(facet).to_have_count(1)


def test_a_selected_word_gets_the_definition_that_the_owner_then_writes(owner, reader):
    go(reader, "/document?id=advanced").locator(".prose").evaluate("""prose => {
        const texts = document.createTreeWalker(prose, NodeFilter.SHOW_TEXT);
        while (!texts.nextNode().data.includes('ふるさと'));
        const node = texts.currentNode, start = node.data.indexOf('ふるさと');
        getSelection().setBaseAndExtent(node, start, node, start + 4);
    }""")
    button(reader, "「ふるさと」を知らない").click()
    expect(reader.get_by_role("dialog")).to_contain_text("記録しました")
    expect(reader.locator(".term", has_text="ふるさと")).to_have_count(1)

    link(owner, "用語集を書く").click()
    owner.get_by_label("用語", exact=True).fill("ふるさと")
    owner.get_by_label("定義", exact=True).fill("<b>生まれ育った土地。\n" * 300)
    button(owner, "追加").click()
    expect(owner.get_by_label("「ふるさと」の定義").last).to_have_value(re.compile("^<b>生まれ"))

    reader.reload()
    reader.locator(".term", has_text="ふるさと").click()
    gloss = reader.get_by_role("dialog")
    expect(gloss).to_contain_text("<b>生まれ育った土地。")
    assert gloss.evaluate("box => box.scrollTop") == 0
    reader.keyboard.press("Space")
    reader.wait_for_function("() => document.querySelector('dialog').scrollTop > 0")
    expect(reader.locator(".known")).to_have_count(0)


def test_the_owner_writes_a_missing_definition_and_deletes_it(owner):
    link(owner, "用語集を書く").click()
    first, second = (owner.locator("ol .entry").nth(place) for place in (0, 1))
    term = first.locator("h3").inner_text()
    second.get_by_role("textbox").fill("書きかけ")
    first.get_by_role("textbox").fill(" ")
    button(first, "保存").click()
    expect(first.get_by_role("alert")).to_contain_text("定義が空白です")
    first.get_by_role("textbox").fill("短い説明。")
    button(first, "保存").click()
    expect(first).to_contain_text("定義しました")
    expect(second.get_by_role("textbox")).to_have_value("書きかけ")

    owner.reload()
    expect(owner.get_by_label(f"「{term}」の定義")).to_have_value("短い説明。")
    button(owner.locator("ul .entry").first, "削除").click()
    expect(owner.get_by_label(f"「{term}」の定義")).to_have_count(0)


def test_a_hard_page_names_what_to_read_first(reader):
    say_unknown(reader, "量子鍵配送")
    link(go(reader, "/document?id=advanced").locator(".steps"), "量子鍵配送").click()
    expect(reader.locator(".prose")).to_have_text(BASICS)


def test_knowing_a_term_low_in_the_list_moves_nothing(reader):
    reader.set_viewport_size({"width": 1200, "height": 300})
    words = ["暗号", "通信", "証明書", "サーバー", "パケット"]
    for word in words:
        say_unknown(reader, word)
    go(reader, "/explain").get_by_role("textbox").fill("と".join(words))
    button(reader, "解説する").click()
    last = reader.locator("li.gloss").last.get_by_role("button")
    last.scroll_into_view_if_needed()
    place = last.bounding_box()
    assert reader.locator(".glosses").evaluate("list => list.scrollTop") > 0
    last.click()
    expect(last).to_have_text("✓ 記録済み")
    assert last.bounding_box() == place
