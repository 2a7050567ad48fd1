import mimetypes
import re
from pathlib import Path
from string import Formatter

import pytest

import yomifuda.web
from yomifuda.messages import Message, section, translated
from yomifuda.web.workspace import Job

WEB = Path(yomifuda.web.__file__).parent
JAPANESE = {"Accept-Language": "ja"}


def sources(pattern):
    return "".join(path.read_text("utf-8") for path in WEB.rglob(pattern) if "vendor" not in path.parts)


def test_the_catalogue_holds_just_the_codes_in_use():
    families = tuple(re.findall(r"`web\.(\w+)\$\{", sources("*.js")))  # such as `web.tone_${tone}`
    named = set(re.findall(r'"web\.(\w+)"', sources("*.js") + sources("*.py")))
    assert named | {code for code in section("web") if code.startswith(families)} == set(section("web"))


def test_the_page_gives_each_message_its_parameters():
    calls = re.findall(r'\b(?:t|withNodes)\("(?:web\.)?([^"]*)"(?:, (\{.*))?', sources("*.js"))
    assert len(calls) > 100
    for code, rest in calls:
        for _, name, _, _ in Formatter().parse(section("web")[code]["en"]):
            assert not name or re.search(rf"[{{,] {name}\b", rest), (code, name)


@pytest.mark.parametrize(
    ("accepted", "language"),
    [
        ("", "en"),
        ("ja", "ja"),
        ("JA-jp,en;q=0.5", "ja"),
        ("en-US,ja", "en"),
        ("fr, ja;q=0.8", "ja"),
        ("jam", "en"),
    ],
)
def test_an_error_has_a_code_and_the_accepted_language(open_app, accepted, language):
    reply = open_app(empty=True).post("/api/upload?name=声.exe", headers={"Accept-Language": accepted}).json()
    assert (reply["code"], reply["parameters"]["name"]) == ("web.unreadable_upload", "声.exe")
    assert reply["detail"].startswith({"en": "cannot read 声.exe", "ja": "声.exe を読み込めません"}[language])


@pytest.mark.parametrize(
    ("path", "headers", "code"),
    [
        ("/api/quiz", {}, "web.no_reader"),
        ("/api/search?limit=0", {}, "web.bad_request"),
        ("/api/nothing", {}, "web.not_served"),
        ("/api/overview", {"Sec-Fetch-Site": "cross-site"}, "web.cross_site"),
    ],
)
def test_every_kind_of_refusal_is_worded_from_its_code(owner, path, headers, code):
    reply = owner.get(path, headers=JAPANESE | headers).json()
    assert reply["code"] == code
    assert reply["detail"] == translated(Message(code, **reply["parameters"]), "ja", on_page=True)


def test_a_message_within_a_result_is_translated_and_users_text_is_not(open_app):
    owner, stage = open_app(empty=True), Message("lda.finding_topics")
    owner.app.state.workspace.job = Job("running", stage, error=str.__str__(stage))
    status = owner.get("/api/job", headers=JAPANESE).json()
    assert (status["stage"], status["error"]) == ("トピックを見つけています", "Finding topics")


OPTION = re.compile(r"(?<![\w-])--?[a-z]|`|\w=(?:\s|True|\))|Python|TMPDIR|YOMIFUDA_|pip install")
ELSEWHERE = {"cli", "cluster", "evaluation", "api", "terminal", "terminal_themes"}  # no request runs these
NEVER_ON_A_PAGE = {"web.needs_token", "web.cannot_listen", "store.old_format", "tagging.no_dask"}


def test_no_message_that_the_web_can_show_names_an_option():
    package = WEB.parent
    paths = [path for path in package.rglob("*.py") if not ELSEWHERE & {path.stem, path.parent.name}]
    used = set(re.findall(r'"(\w+\.\w+)"', "".join(path.read_text("utf-8") for path in paths)))
    shown = {
        code: section("on_page").get(code, entry)
        for path in (package / "messages").glob("*.toml")
        for name, entry in section(path.stem).items()
        if (code := f"{path.stem}.{name}") in used or path.stem == "web"
    }
    assert "files.header_row" in shown
    named = {code for code, entry in shown.items() if any(map(OPTION.search, entry.values()))}
    assert named == NEVER_ON_A_PAGE


def test_a_page_wording_stands_for_an_entry_and_needs_no_other_parameters():
    def fields(entry):
        return {name for _, name, _, _ in Formatter().parse(entry["en"]) if name}

    for code, entry in section("on_page").items():
        name, _, key = code.partition(".")
        assert fields(entry) <= fields(section(name)[key]), code


def test_a_message_within_a_message_takes_the_page_wording_too():
    message = Message("files.at", place="a.csv", cause=Message("files.undecodable", encoding="utf-8"))
    assert "--encoding" in translated(message, "ja")
    assert "別の文字コードを選ぶ" in translated(message, "ja", on_page=True)


def test_static_files_have_their_types_whatever_the_system_says(open_app):
    for extension in (".js", ".css", ".svg"):
        mimetypes.add_type("text/plain", extension)
    client = open_app()
    for name, kind in [
        ("app.js", "text/javascript"),
        ("base.css", "text/css"),
        ("icon.svg", "image/svg+xml"),
    ]:
        assert client.get(f"/{name}").headers["content-type"].startswith(kind)


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.jsonl", "a.csv.gz"])
def test_a_translated_error_names_the_upload_and_not_its_temporary_file(open_app, name):
    client = open_app(empty=True)
    client.post("/api/upload", params={"name": name}, content=b"{broken")
    reply = client.get("/api/preview", headers=JAPANESE)
    assert name in reply.json()["detail"] and not reply.json()["detail"].isascii()
    assert "yomifuda-" not in reply.text
