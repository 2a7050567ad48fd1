import mimetypes
import re
from pathlib import Path
from string import Formatter

import pytest

import yomifuda.web
from yomifuda.messages import Message, section, translated
from yomifuda.web.workspace import Status

WEB = Path(yomifuda.web.__file__).parent
JAPANESE = {"Accept-Language": "ja"}


def sources(pattern):
    return "".join(path.read_text("utf-8") for path in WEB.rglob(pattern) if "vendor" not in path.parts)


def test_the_catalogue_holds_just_the_codes_in_use():
    assert set(re.findall(r'"web\.(\w+)"', sources("*.js") + sources("*.py"))) == set(section("web"))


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
    assert reply["detail"] == translated(Message(code, **reply["parameters"]), "ja")


def test_a_message_within_a_result_is_translated_and_users_text_is_not(owner):
    stage = Message("lda.finding_topics")
    owner.app.state.workspace.status = Status("building", stage, error=str.__str__(stage))
    status = owner.get("/api/session", headers=JAPANESE).json()["status"]
    assert (status["stage"], status["error"]) == ("トピックを見つけています", "Finding topics")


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
