import pytest

from yomifuda.core.errors import OptionError
from yomifuda.web import app, guard

TOKEN = "the-owner's-own-token"
OPEN_TO_READERS = {
    "session",
    "overview",
    "summary",
    "themes",
    "search",
    "document",
    "quiz",
    "answer",
    "profile",
    "prepare",
    "explain",
}


def operations(client):
    paths = client.get("/openapi.json").json()["paths"]
    return [(method, path) for path, methods in paths.items() for method in methods]


def link_of(owner, name):
    owner.post("/api/readers/add", json={"name": name})
    tokens = {member["name"]: member["token"] for member in owner.get("/api/team").json()["readers"]}
    return {"Authorization": f"Bearer {tokens[name]}"}


def test_only_the_servers_own_names_are_answered(open_app):
    def statuses(client, *hosts):
        return [client.get("/api/session", headers={"Host": host}).status_code for host in hosts]

    local = open_app(empty=True)
    assert statuses(local, "LOCALHOST:1", "[::1]:8765") == [200, 200]
    assert set(statuses(local, "other.test", "localhost.other.test", "192.0.2.1", "[", "")) == {400}
    shared = open_app(TOKEN, ["team.test"], empty=True)
    assert statuses(shared, "team.test", "192.0.2.1:8765", "other.test") == [200, 200, 400]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_cannot_use_the_api(owner, headers):
    assert {owner.request(*call, headers=headers).status_code for call in operations(owner)} == {403}
    own = {"Origin": "http://127.0.0.1:8765", "Sec-Fetch-Site": "same-origin"}
    assert owner.post("/api/readers/add", json={"name": "aki"}, headers=own).status_code == 204


@pytest.mark.parametrize("given", ["", "Bearer wrong", f"Basic {TOKEN}", "Bearer é".encode()])
def test_every_call_needs_the_token(open_app, given):
    client = open_app(TOKEN)
    assert {
        client.request(*call, headers={"Authorization": given}).status_code for call in operations(client)
    } == {401}


def test_a_readers_link_reaches_only_their_own_answers(open_app):
    owner = open_app(TOKEN)
    aki, ben = link_of(owner, "aki"), link_of(owner, "ben")
    for method, path in operations(owner):
        status = owner.request(method, path, headers=aki).status_code
        assert (status == 403) == (path.removeprefix("/api/") not in OPEN_TO_READERS), path
    answer = {"term": "DNS", "known": True}
    assert owner.post("/api/answer", json=answer, headers=aki).json()["answers"] == [answer]
    assert owner.post("/api/answer?reader=aki", json=answer, headers=ben).status_code == 403
    for path in ("quiz", "profile", "search"):
        assert owner.get(f"/api/{path}?reader=aki", headers=ben).status_code == 403
    assert owner.get("/api/quiz", headers=ben).json()["answers"] == []
    owner.post("/api/readers/delete", json={"name": "aki"})
    assert owner.get("/api/session", headers=aki).status_code == 401


def test_a_readers_link_shows_only_the_shared_columns(open_app):
    owner = open_app(TOKEN)
    aki, level = link_of(owner, "aki"), owner.get("/api/document?id=a01").json()["cells"]["level"]
    naming = ["summary?by=level", 'search?where=["level","x"]', "summary?by=unknown"]

    def seen():
        pages = [owner.get(f"/api/{path}", headers=aki).json() for path in ("overview", "search")]
        cells = owner.get("/api/document?id=a01", headers=aki).json()["cells"]
        statuses = [owner.get(f"/api/{path}", headers=aki).status_code for path in naming]
        return [column["name"] for page in pages for column in page["columns"]], cells, statuses

    assert seen() == ([], {}, [403, 403, 403])
    assert owner.post("/api/columns/share", json={"columns": ["level"]}, headers=aki).status_code == 403
    owner.post("/api/columns/share", json={"columns": ["Level"]})
    assert owner.get("/api/columns").json() == ["level"]
    assert seen() == (["level", "level"], {"level": level}, [200, 200, 403])
    owner.post("/api/columns/share", json={"columns": []})
    assert seen() == ([], {}, [403, 403, 403])
    assert owner.get("/api/overview").json()["columns"]


def test_sizes_are_capped(open_app, monkeypatch):
    monkeypatch.setattr(guard, "LARGEST_UPLOAD", 100)
    client, body = open_app(empty=True), b" " * (guard.LARGEST_BODY + 1)
    for path in ("/api/upload?name=a.csv", "/api/sample"):
        assert client.post(path, content=body).status_code == 413
        assert client.post(path, content=iter([body])).status_code == 413  # with no stated length
    assert client.get("/api/preview").json()["code"] == "web.no_upload"
    client = open_app()
    for query in ({"q": "a" * 1001}, {"limit": 101}, {"skip": 10_001}, {"tag": ["a"] * 21}):
        assert client.get("/api/search", params=query).status_code == 422
    assert client.post("/api/explain?reader=aki", json={"text": "a" * 100_001}).status_code == 422


def test_refusals_carry_the_policy_too(owner):
    for reply in (
        owner.get("/api/session"),
        owner.get("/nothing"),
        owner.get("/", headers={"Host": "other.test"}),
    ):
        assert reply.headers["Content-Security-Policy"].startswith("default-src 'none'")


@pytest.mark.parametrize(
    ("host", "token", "names"),
    [("0.0.0.0", None, []), ("127.0.0.1", None, ["team.test"]), ("127.0.0.1", "short", [])],
)
def test_sharing_needs_a_good_token(tmp_path, monkeypatch, host, token, names):
    monkeypatch.setattr(app, "_listen", lambda *_: pytest.fail("it would have listened"))
    with pytest.raises(OptionError, match="access token"):
        app.serve(tmp_path / "new", host, 0, token, names, print)
