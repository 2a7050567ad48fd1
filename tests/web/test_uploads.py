import gzip
import time

import pytest

TABLE = "名前,本文\n山田,電池がすぐ切れます。電池を替えました。\n佐藤,画面がきれいです。画面が明るい。\n"


@pytest.fixture
def client(open_app):
    return open_app(empty=True)


def build(client, *columns):
    assert client.post("/api/build", json={"text_columns": columns}).status_code == 202
    for _ in range(6000):
        if (status := client.get("/api/session").json()["status"])["state"] != "building":
            break
        time.sleep(0.05)
    return status


def test_an_upload_becomes_a_collection_that_no_later_upload_replaces(client, tmp_path):
    assert client.get("/api/overview").status_code == 409
    client.post("/api/upload", params={"name": "../声.csv.gz"}, content=gzip.compress(TABLE.encode("cp932")))
    preview = client.get("/api/preview").json()
    assert (preview["columns"], preview["text_columns"]) == (["名前", "本文"], ["本文"])
    assert "無い" in client.post("/api/build", json={"text_columns": ["無い"]}).json()["detail"]
    assert build(client, "本文")["state"] == "ready"
    assert client.post("/api/upload?name=a.csv", content=TABLE).status_code == 409
    assert client.post("/api/build", json={"text_columns": ["本文"]}).status_code == 409
    assert client.get("/api/preview").status_code == 409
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


def test_a_failed_build_names_the_line_and_allows_another_try(client, tmp_path):
    client.post("/api/upload?name=late.jsonl", content='{"text": "battery life"}\n' * 3000 + "{broken\n")
    status = build(client, "text")
    assert status["state"] == "failed"
    assert "late.jsonl" in status["error"] and "3001" in status["error"].replace(",", "")
    assert list(tmp_path.iterdir()) == []
    assert client.post("/api/sample", json={"name": "reviews"}).status_code == 204
    assert client.get("/api/preview").json()["title_column"] == "title"
