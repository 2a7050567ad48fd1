import csv
import gzip
import io
import re
import time

import pytest

import yomifuda
from yomifuda.web import uploads

TABLE = "名前,本文\n山田,電池がすぐ切れます。電池を替えました。\n佐藤,画面がきれいです。画面が明るい。\n"


@pytest.fixture
def client(open_app):
    return open_app(empty=True)


def finished(client, path, body=None, **values):
    """The job that this request starts, once it has ended."""
    reply = client.post(f"/api/{path}", json=body, params=values)
    assert reply.status_code == 202, reply.text
    for _ in range(6000):
        if (job := client.get("/api/job").json())["state"] != "running":
            break
        time.sleep(0.05)
    return job


def build(client, *columns, upload="", **choices):
    finished(client, "build", {"text_columns": columns, **choices}, upload=upload)
    return client.get("/api/session").json()["status"]


def send(client, name, content, upload="", **values):
    return client.post("/api/upload", params={"name": name, "upload": upload, **values}, content=content)


def waiting(client):
    return [path for path in client.app.state.workspace.uploads._folder.rglob("*") if path.is_file()]


def test_an_upload_becomes_a_collection_that_no_later_upload_replaces(client, tmp_path):
    assert client.get("/api/overview").status_code == 409
    client.post("/api/upload", params={"name": "../声.csv.gz"}, content=gzip.compress(TABLE.encode("cp932")))
    preview = client.get("/api/preview").json()
    assert (preview["columns"], preview["text_columns"]) == (["名前", "本文"], ["本文"])
    assert "無い" in client.post("/api/build", json={"text_columns": ["無い"]}).json()["detail"]
    assert build(client, "本文")["state"] == "ready"
    client.post("/api/upload?name=a.csv", content=TABLE + "鈴木,電池が長持ちします。\n")
    assert client.post("/api/build", json={"text_columns": ["本文"]}).status_code == 409
    assert client.get("/api/overview").json()["documents"] == 2
    assert (tmp_path / "served.yomifuda").is_file()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.exe", b"MZ"),
        ("a.csv", b""),
        ("a.csv", b"text\n"),
        ("a.csv", bytes(range(256))),
        ("a.xlsx", b"PK\x03\x04 cut short"),
        ("a.parquet", b"PAR1"),
        ("a.json", b"[" * 5000),
        ("a.jsonl", b"{broken"),
        ("a.csv.gz", b"plain"),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_a_bad_upload_is_named_and_leaves_nothing(client, tmp_path, name, content):
    reply = client.post("/api/upload", params={"name": name}, content=content)
    reply = reply if reply.is_error else client.get("/api/preview")
    assert reply.status_code == 400
    assert name in reply.json()["detail"]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xlsx", b""),
        ("a.xlsx", b"PK\x03\x04 cut short"),
        ("a.csv", '本文,評価\n"閉じない,5\nよい"です,4\n'.encode()),
        ("a.csv", "本文,評価\nよいです。,5\nよい,です。,4\n".encode()),
        ("a.csv", bytes(range(256))),
        ("a.csv.gz", b"plain"),
        ("a.parquet", b"PAR1"),
        ("a.jsonl", b"{broken"),
        ("a.json", b'[{"text": oops}]'),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_a_bad_upload_is_explained_with_no_english(client, name, content):
    send(client, name, content)
    detail = client.get("/api/preview", headers={"Accept-Language": "ja"}).json()["detail"]
    assert name in detail and not re.search(r"--|[a-z]{2} [a-z]{2}", detail)


def test_a_failed_build_names_the_line_and_allows_another_try(client, tmp_path):
    client.post("/api/upload?name=late.jsonl", content='{"text": "battery life"}\n' * 3000 + "{broken\n")
    status = build(client, "text")
    assert status["state"] == "failed"
    assert "late.jsonl" in status["error"] and "3001" in status["error"].replace(",", "")
    assert list(tmp_path.iterdir()) == []
    assert client.post("/api/sample", json={"name": "reviews"}).status_code == 204
    assert client.get("/api/preview").json()["title_column"] == "title"


def test_uploads_keep_apart_and_the_oldest_goes(client):
    for key in range(uploads.MOST_UPLOADS + 1):
        send(client, "a.csv", f"text\nfile number {key}\n", key)
    assert client.get("/api/preview?upload=0").json()["code"] == "web.no_upload"
    assert client.get("/api/preview?upload=1").json()["rows"] == [["file number 1"]]
    client.post("/api/upload/drop?upload=1")
    assert len(waiting(client)) == uploads.MOST_UPLOADS - 1


def test_only_columns_of_sentences_count_as_prose(client):
    rows = [
        f"{n},{n % 5},{['とても満足している', 'やや不満'][n % 2]},山田{n},{n}日目に届きました。"
        for n in range(20)
    ]
    send(client, "a.csv", "\n".join(["番号,評価,満足度,名前,感想", *rows]))
    assert client.get("/api/preview").json()["prose_columns"] == ["感想"]


def test_answers_are_prose_though_most_say_nothing(client):
    answers = ["特になし"] * 80 + [f"{n}日目に届きました。" for n in range(20)]
    send(client, "a.csv", "\n".join(["本文", *answers]))
    assert client.get("/api/preview").json()["prose_columns"] == ["本文"]


def test_a_collection_that_a_command_built_meanwhile_is_served(client, tmp_path):
    send(client, "a.csv", TABLE)
    with yomifuda.build(["battery life", "screen size", "battery size"], iterations=5) as built:
        built.save(tmp_path / "served.yomifuda")
    assert client.get("/api/session").json()["status"]["state"] == "ready"
    assert client.post("/api/build", json={"text_columns": ["本文"]}).json()["code"] == "web.already_built"
    assert client.get("/api/overview").json()["documents"] == 3


@pytest.mark.parametrize(
    "name",
    [
        "../a.md",
        "b/../a.md",
        "/a.md",
        "b//a.md",
        "b\\a.md",
        "a\0.md",
        "長" * 90,
        "b/" * 40 + "a.md",
        "ok.md",
        "ok.md/a.md",
    ],
)
def test_a_path_that_is_not_plain_drops_the_folder(client, name):
    assert send(client, "ok.md", "text", folder="notes").status_code == 204
    assert send(client, name, "text", folder="notes").json()["code"] == "web.bad_path"
    assert waiting(client) == []


@pytest.mark.parametrize(("limit", "most"), [("MOST_FILES", 1), ("LARGEST_UPLOAD", 7)])
def test_a_folder_has_limits(client, monkeypatch, limit, most):
    monkeypatch.setattr(uploads, limit, most)
    assert send(client, "a.md", "text", folder="notes").status_code == 204
    assert send(client, "b.md", "text", folder="notes").json()["code"] == "web.large_folder"
    assert waiting(client) == []


def test_starting_again_keeps_the_old_collection_and_the_readers_answers(owner, tmp_path):
    owner.post("/api/answer?reader=aki", json={"term": "DNS", "known": True})
    send(owner, "a.csv", TABLE)
    build(owner, "本文", start_again=True)
    upkeep = owner.get("/api/upkeep").json()
    assert (upkeep["documents"], [kept["documents"] for kept in upkeep["kept"]]) == (2, [80])
    assert owner.app.state.workspace.collection.readers() == {"aki": {"DNS": True}}
    assert waiting(owner) == []

    assert owner.post("/api/return", json={"file": "served.yomifuda"}).json()["code"] == "web.not_kept"
    assert finished(owner, "return", {"file": upkeep["kept"][0]["file"]})["state"] == "done"
    upkeep = owner.get("/api/upkeep").json()
    assert (upkeep["documents"], [kept["documents"] for kept in upkeep["kept"]]) == (80, [2])
    assert len(list(tmp_path.glob("*.yomifuda"))) == 2


def test_going_back_does_not_bring_back_a_deleted_reader(owner):
    served = owner.app.state.workspace.collection
    for reader in ("stays", "goes"):
        served.add_reader(reader)
    links = served.reader_tokens()
    send(owner, "a.csv", TABLE)
    build(owner, "本文", start_again=True)
    served.delete_reader("goes")
    finished(owner, "return", {"file": owner.get("/api/upkeep").json()["kept"][0]["file"]})
    assert served.reader_tokens() == {"stays": links["stays"]}


def test_a_refit_names_the_labels_that_it_lost(owner):
    topics = owner.get("/api/overview").json()["topics"]
    for topic in topics:
        owner.post("/api/topics/rename", json={"topic": topic["number"], "label": f"name {topic['number']}"})
    remarks = finished(owner, "refit", {"topics": 2})["remarks"]
    labels = [topic["label"] for topic in owner.get("/api/overview").json()["topics"]]
    lost = {f"name {topic['number']}" for topic in topics} - set(labels)
    assert lost and set(re.findall(r"name \d+", remarks[1])) == lost


def test_one_change_runs_at_a_time(owner):
    workspace = owner.app.state.workspace
    workspace.job = workspace.job._replace(state="running")
    send(owner, "a.csv", TABLE)
    assert owner.post("/api/add").json()["code"] == "web.job_running"
    assert owner.get("/api/preview/add").json()["new"]["rows"] == 2


def test_a_build_from_ratings_says_that_it_found_nothing(client):
    client.post("/api/sample", json={"name": "shop"})
    assert "Start again" in finished(client, "build", {"text_columns": ["rating"]})["remarks"][1]


@pytest.mark.parametrize("query", ["", "通信 サーバー"])
def test_a_download_is_in_the_order_that_is_fitted_to_the_reader(owner, query):
    owner.post("/api/answer?reader=aki", json={"term": "DNS", "known": False})
    asked = {"q": query, "reader": "aki"}
    hits = owner.get("/api/search", params={**asked, "limit": 100}).json()["hits"]
    _, *rows = csv.reader(io.StringIO(owner.get("/api/export", params={**asked, "format": "csv"}).text))
    assert [row[0] for row in rows] == [hit["id"] for hit in hits] != sorted(row[0] for row in rows)
