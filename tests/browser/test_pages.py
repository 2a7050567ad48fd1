import csv
import re

import pytest
from playwright.sync_api import expect

from yomifuda.samples import sample_path

TOKEN = "the-owners-own-token"
MARKUP = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def expect_total(page, count):
    expect(page.locator(".total b")).to_have_text(re.compile(rf"^{count} documents?$"))


def write_upload(path):
    """Both samples, for dates to compare by and terms to ask about, and one awkward row."""
    text = f"𠮷😀😀 加湿器のタンク。{MARKUP} タンクが重い。タンクを洗う。"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["id", "date", "rating", "title", "text"], extrasaction="ignore")
        writer.writeheader()
        for name in ("reviews", "articles"):
            with sample_path(name).open(encoding="utf-8-sig", newline="") as sample:
                writer.writerows(csv.DictReader(sample))
        writer.writerow({"id": "odd", "title": MARKUP, "text": text})
    return path


@pytest.fixture(scope="module")
def shop(serve, visit_once, tmp_path_factory):
    """The owner's link to a collection that was built through the page, after two false starts."""
    address = f"{serve(TOKEN)}#token={TOKEN}"
    page = visit_once(address, refusals=[400])
    page.locator("[type=file]").set_input_files({"name": "empty.csv", "mimeType": "text/csv", "buffer": b""})
    expect(page.get_by_role("alert")).to_contain_text("empty.csv")
    button(page, "Computing articles").click()
    expect(page.get_by_role("checkbox", name="level")).not_to_be_checked()
    button(page, "Another file").click()
    page.locator("[type=file]").set_input_files(write_upload(tmp_path_factory.mktemp("upload") / "声.csv"))
    expect(page.get_by_role("checkbox", name="text")).to_be_checked()
    button(page, "Build").click()
    page.locator("#masthead nav").wait_for(timeout=300_000)  # a first build compiles the kernels
    page.close()
    return address


def go(page, route):
    page.locator("#masthead nav").wait_for()
    page.evaluate("route => { location.hash = route }", route)
    return page


def test_a_topic_leads_to_its_documents_which_narrow_and_download(shop, visit):
    page = go(visit(shop), "/overview")
    size = int(page.locator(".topic footer b").first.inner_text().split()[0])
    assert TOKEN not in page.url
    page.locator(".topic h3 a").first.click()
    expect_total(page, size)
    choice = page.locator(".facet", has=page.get_by_role("heading", name="rating")).locator("a").first
    narrowed = int(choice.locator(".count").inner_text())
    choice.click()
    expect_total(page, narrowed)
    page.reload()
    with page.expect_download() as download:
        button(page, "Download as CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        assert len(list(csv.DictReader(file))) == narrowed
    page.go_back()
    expect_total(page, size)


def test_bars_lead_to_the_documents_that_they_count(shop, visit):
    page = visit(shop)
    with page.expect_response("**/summary?*") as reply:
        go(page, "/compare?by=rating")
    first = next(tag for group in reply.value.json()["groups"] for tag in group["tags"])
    page.locator(".contrast").first.click()
    expect_total(page, first["documents"])

    go(page, "/compare?by=date")
    expect(page.get_by_role("heading", name="Over time")).to_be_visible()
    page.get_by_text("Show as a table").click()
    expect(page.get_by_role("cell", name="2026-01")).to_be_visible()
    point = page.evaluate(
        "Chart.getChart(document.querySelector('canvas')).getDatasetMeta(0).data[1].getCenterPoint()"
    )
    page.locator("canvas").click(position=point)
    expect(page.locator(".chip.on").last).to_contain_text("2026-02")


def test_search_waits_for_a_conversion_and_drops_stale_replies(shop, visit):
    page = go(visit(shop), "/browse")
    box, held = page.get_by_role("searchbox"), []
    box.focus()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "たんく", "selectionStart": 3, "selectionEnd": 3})
    page.keyboard.press("Enter")
    assert "q=" not in page.evaluate("location.hash")
    keyboard.send("Input.insertText", {"text": "タンク"})
    expect(page.locator(".hit mark").first).to_have_text("タンク")

    page.route("**/search?q=slow*", lambda route: held.append(route))
    with page.expect_request("**/search?q=slow*"):
        box.fill("slow")
    box.fill("音質")
    expect(page.locator(".hit mark").first).to_have_text("音質")
    with page.expect_request_finished(lambda request: "slow" in request.url):
        held[0].continue_()
    page.evaluate("fetch('icon.svg').then(reply => reply.text())")  # the stale reply is handled before this
    expect(page.locator(".hit mark").first).to_have_text("音質")


def test_markup_stays_text_and_highlights_count_code_points(shop, visit):
    page = go(visit(shop, locale="ja-JP"), "/browse?q=onerror")
    page.locator(".hit .open", has_text=MARKUP).click()
    expect(page.locator(".sheet h1")).to_have_text(MARKUP)
    expect(page.locator(".prose")).to_contain_text(MARKUP)
    expect(page.locator(".why").first).to_contain_text("出てくる")
    marked, tags = (page.locator(f"{part} mark").all_inner_texts() for part in (".prose", ".why"))
    assert marked
    assert set(marked) <= set(tags)
    assert page.locator("main script, main img").count() == 0
    assert page.evaluate("window.ran") is None


def test_the_owner_renames_bans_merges_and_restores(shop, visit):
    page = go(visit(shop), "/overview")
    button(page, "Rename").first.click()
    page.get_by_label("Name", exact=True).fill("<b>台所")
    page.keyboard.press("Enter")
    expect(page.locator(".topic h3").first).to_have_text("<b>台所")

    link(page, "Edit tags").click()
    chips, rules = page.locator("button.chip"), page.locator(".lines li")
    first, second = (chips.nth(place).get_attribute("data-key") for place in (0, 1))
    chips.first.click()
    button(page, "Ban this tag").click()
    expect(rules).to_contain_text([first])
    expect(page.locator(f"[data-key='{first}']")).to_have_count(0)
    button(page, "Restore").click()
    page.locator(f"[data-key='{first}']").click()
    page.get_by_label("Tag to merge into").fill(second)
    button(page, "Merge").click()
    expect(rules).to_contain_text([f"{first} → {second}"])
    button(page, "Restore").click()
    expect(rules).to_have_count(0)


def test_the_quiz_leads_to_a_profile_fitted_search_and_glosses(shop, visit):
    page = go(visit(shop), "/quiz")
    page.get_by_label("Your name").fill("あき")
    page.keyboard.press("Enter")
    first = page.locator(".card").inner_text()
    for key, count in [("ArrowRight", 1), ("u", 0), ("ArrowLeft", 1), ("ArrowLeft", 2), ("ArrowLeft", 3)]:
        page.keyboard.press(key)
        expect(page.locator(".tally")).to_have_text(f"{count} / 10")
        if count == 0:
            expect(page.locator(".card")).to_have_text(first)
    link(page, "See my profile").click()
    expect(page.locator(".range").first).to_be_visible()

    page.reload()
    go(page, "/browse?q=通信")
    expect(page.locator(".total")).to_contain_text("fitted to あき")

    link(page, "Explain").click()
    page.get_by_role("textbox").fill(f"😀𠮷 {first}について")
    button(page, "Explain").click()
    expect(page.locator(".term")).to_have_text([first])

    go(page, "/document?id=a02")  # a specialist article, and this reader knew nothing
    page.locator("article .term").first.click()
    gloss = page.get_by_role("dialog")
    listed = page.locator("aside").get_by_role("heading", name=gloss.locator("h2").inner_text(), exact=True)
    expect(listed).to_have_count(1)
    button(gloss, "I know this").click()
    expect(gloss).to_have_count(0)
    page.reload()
    page.locator("article").wait_for()
    expect(listed).to_have_count(0)


def test_a_readers_link_works_on_a_phone_until_it_is_deleted(shop, visit):
    owner = go(visit(shop, permissions=["clipboard-read", "clipboard-write"]), "/team")
    owner.get_by_label("New reader's name").fill("Ren")
    button(owner, "Add").click()
    member = owner.locator(".member", has_text="Ren")
    button(member, "Copy link").click()
    expect(owner.locator("#toast")).to_contain_text("Copied")

    sharing, as_owner = f"{shop.partition('#')[0]}api/columns/share", {"Authorization": f"Bearer {TOKEN}"}
    assert owner.request.post(sharing, data={"columns": ["rating"]}, headers=as_owner).ok
    page = visit(owner.evaluate("navigator.clipboard.readText()"), refusals=[401], **PHONE)
    expect(page.locator(".who")).to_have_text("Ren")
    expect(button(page, "Rename").or_(link(page, "Team"))).to_have_count(0)
    for route, part in [
        ("/overview", ".map"),
        ("/compare", ".chart"),
        ("/browse", ".hits"),
        ("/quiz", ".card"),
    ]:
        go(page, route).locator(part).wait_for()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), route
    button(page, "Don't know").tap()
    expect(page.locator(".tally")).to_have_text("1 / 10")
    page.locator(".card").drag_to(page.locator(".deck"), target_position={"x": 300, "y": 100})
    expect(page.locator(".tally")).to_have_text("2 / 10")

    owner.reload()
    expect(member).to_contain_text("2 answers, 1 known")
    button(member, "Delete").click()
    button(owner.get_by_role("dialog"), "Delete").click()
    expect(member).to_have_count(0)
    button(page, "I know it").tap()
    expect(page.get_by_role("heading", name="This link is not valid")).to_be_visible()
