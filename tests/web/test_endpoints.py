import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest

HOSTILE = [
    '<img src=x onerror="alert(1)">',
    "'; DROP TABLE readers; --",
    "\x00\x1b[2J",
    "\ud800",
    " ",
    "²",
    "あ" * 999,
]
AKI = {"reader": "aki"}


def got(client, path, **query):
    reply = client.get(f"/api/{path}", params=query)
    assert reply.status_code == 200, reply.text
    return reply.json()


def test_every_count_leads_to_that_many_documents(owner):
    overview = got(owner, "overview")
    topic, tag, column = overview["topics"][0], overview["tags"][0], overview["columns"][0]
    assert got(owner, "search")["total"] == overview["documents"] == 80
    assert got(owner, "search", topic=topic["number"])["total"] == topic["size"]
    assert got(owner, "search", tag=tag["label"])["total"] == tag["documents"]
    group = got(owner, "summary", by=column["name"])["groups"][0]
    where = json.dumps([column["name"], group["label"]])
    assert got(owner, "search", where=where)["total"] == group["size"]
    contrast = group["tags"][0]
    assert got(owner, "search", where=where, about=contrast["tag"])["total"] == contrast["documents"]


def test_the_filters_of_themes_reach_the_api(owner):
    totals = [
        got(owner, "search", tone=tone)["total"] for tone in ("positive", "negative", "mixed", "neutral")
    ]
    assert sum(totals) == 80 and got(owner, "summary", theme="(other)")["documents"] <= totals[1] + totals[2]
    assert owner.get("/api/search", params={"theme": "no such theme"}).is_client_error


def test_a_document_shows_where_its_tags_are_mentioned(owner):
    document = got(owner, "document", id="a02")
    marked = [document["text"][start:end] for tag in document["tags"] for start, end in tag["in_text"]]
    assert set(marked) & {tag["tag"] for tag in document["tags"]}
    assert list(document["cells"]) == ["area", "level"]
    assert document["similar"] and "a02" not in [hit["id"] for hit in document["similar"]]


def test_replies_have_the_members_that_openapi_describes(owner):
    owner.post("/api/readers/add", json={"name": "aki"})
    described = owner.get("/openapi.json").json()
    for path in ("session", "overview", "summary", "search", "document", "rules", "quiz", "profile", "team"):
        reply = described["paths"][f"/api/{path}"]["get"]["responses"]["200"]
        name = reply["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        assert set(got(owner, path, id="a01", **AKI)) == set(
            described["components"]["schemas"][name]["properties"]
        )


def test_export_holds_the_selection(owner):
    only = {"q": "通信", "where": '["level","入門"]'}
    total = got(owner, "search", **only)["total"]
    table = owner.get("/api/export", params=only | {"format": "csv"}).content.decode("utf-8-sig")
    assert [row["level"] for row in csv.DictReader(io.StringIO(table))] == ["入門"] * total
    workbook = openpyxl.load_workbook(io.BytesIO(owner.get("/api/export", params=only).content))
    assert workbook.active.max_row == total + 1 > 1


def test_corrections_show_and_can_be_taken_back(owner):
    def tags():
        return [tag["label"] for tag in got(owner, "overview")["tags"]]

    first, second, third, *_ = before = tags()
    owner.post("/api/topics/rename", json={"topic": 1, "label": HOSTILE[0]})
    assert HOSTILE[0] in [topic["label"] for topic in got(owner, "overview")["topics"]]
    owner.post("/api/tags/ban", json={"tag": first})
    owner.post("/api/tags/merge", json={"tag": second, "into": third})
    assert got(owner, "rules") == {"banned": [first], "merged": {third: [second]}}
    assert not {first, second} & set(tags())
    for tag in (first, second):
        owner.post("/api/tags/restore", json={"tag": tag})
    assert tags() == before


def test_answers_reach_the_quiz_search_glosses_and_team(owner):
    def answer(term, known):
        return owner.post("/api/answer", params=AKI, json={"term": term, "known": known}).json()

    def glossed():
        found = owner.post("/api/explain", params=AKI, json={"text": "😀ルーター"}).json()
        return [(gloss["start"], gloss["end"]) for gloss in found]

    question = got(owner, "quiz", **AKI)["question"]
    assert answer(question, True)["question"] != question
    assert answer(question, None) == {"question": question, "answers": [], "reader": "aki"}
    answer("ルーター", False)
    assert glossed() == [(1, 5)]
    assert "ルーター" in got(owner, "search", q="ルーター", **AKI)["hits"][0]["unknown_terms"]
    assert "ルーター" in got(owner, "profile", **AKI)["to_learn"]
    assert ("ルーター", 1) in [(gap["term"], gap["said_unknown"]) for gap in got(owner, "team")["gaps"]]
    answer("ルーター", True)
    assert glossed() == []
    owner.post("/api/readers/delete", json={"name": "aki"})
    assert got(owner, "team") == {"readers": [], "gaps": [], "has_token": False}


def test_requests_at_once_lose_no_answer(owner):
    def answer(number):
        reader, body = {"reader": f"r{number % 4}"}, {"term": f"word{number}", "known": True}
        written = owner.post("/api/answer", params=reader, json=body)
        return written.status_code, owner.get(
            "/api/search", params=reader | {"q": "通信", "limit": 1}
        ).status_code

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(answer, range(8))) == {(200, 200)}
    assert [member["answers"] for member in got(owner, "team")["readers"]] == [2] * 4


@pytest.mark.parametrize("text", HOSTILE, ids=range(len(HOSTILE)))
def test_hostile_text_is_taken_or_refused_but_breaks_nothing(owner, text):
    bodies = {
        "readers/add": {"name": text},
        "answer?reader=aki": {"term": text, "known": False},
        "explain?reader=aki": {"text": text},
        "readers/delete": {"name": text},
        "topics/rename": {"topic": 1, "label": text},
        "tags/merge": {"tag": "通信", "into": text},
        "tags/restore": {"tag": text},
        "tags/ban": {"tag": text},
    }
    headers, sendable = {"Content-Type": "application/json"}, text.encode(errors="replace").decode()
    replies = [
        owner.post(f"/api/{path}", content=json.dumps(body), headers=headers) for path, body in bodies.items()
    ]
    replies += [
        owner.get("/api/search", params={name: sendable})
        for name in ("q", "tag", "about", "topic", "where", "reader")
    ]
    replies += [
        owner.get("/api/search", params={"where": json.dumps(["level", text])}),
        owner.get("/api/document", params={"id": sendable}),
        owner.get("/api/summary", params={"by": sendable}),
    ]
    assert {reply.status_code for reply in replies} <= {200, 204, 400, 422}
    assert all(isinstance(reply.json()["detail"], str) for reply in replies if reply.is_error)
    assert got(owner, "overview")["documents"] == 80
    assert "readers" in got(owner, "team")
