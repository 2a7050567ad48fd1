import pytest

import yomifuda
from yomifuda.core.errors import YomifudaError

SECRET = "Secretは、パスワードなどを保存するオブジェクトです。"
NAMESPACE = "名前空間は、リソースの名前を区切る仕組みです。"
POD = "Podは、コンテナをまとめて動かす単位です。"
PAGES = [
    ("secret", "Secret", f"{SECRET}シークレットはPodから読みます。Podを作ります。"),
    ("pod", "Podの概要", f"{POD}{'Podの話の続きとして、設定や運用や監視の方法を述べます。' * 3}"),
    ("space", "名前空間(Namespace)", NAMESPACE),
    ("short", "更新", "Podを更新。Podを停止。Podを再開。"),
    ("hard", "運用", "SecretとSecretをPodに渡し、etcdに置きます。etcdを止めます。"),
    ("ops", "保守", "毎晩、etcdの写しを取ってから、cgroupを見直します。"),
]
JARGON = ["Secret", "シークレット", "Pod", "Namespace", "etcd", "cgroup"]


def build(**options):
    rows = [dict(zip(("id", "title", "text"), page, strict=True)) for page in PAGES]
    built = yomifuda.build(rows, terms=JARGON, iterations=2, **options)
    built.answer("new", dict.fromkeys(JARGON, False))
    return built


@pytest.fixture
def collection():
    with build() as built:
        yield built


def said(collection, text, **options):
    return [gloss.definition for gloss in collection.explain(text, "new", **options)]


def test_names_that_the_collection_pairs_share_a_definition(collection):
    assert said(collection, "シークレット、Namespace") == [SECRET, NAMESPACE]
    collection.add([{"id": "secret", "title": "Secret", "text": SECRET}], on_clash="replace")
    assert said(collection, "シークレット、Secret") == ["", SECRET]


def test_an_abbreviation_takes_its_usual_full_name_and_not_a_lookalikes(collection):
    names = [
        "Compact Disc (CD)",
        "Continuous Delivery (CD)",
        "Continuous Delivery (CD)",
        "Platform as a Service (PaaS)",
    ]
    collection.add([{"id": f"n{number}", "text": f"We use {name}."} for number, name in enumerate(names)])
    collection.answer("new", {"CD": False, "PAA": False})
    assert said(collection, "CD, PAA") == ["Continuous Delivery (CD)", ""]


def test_the_value_of_a_forms_field_is_no_definition(collection):
    collection.answer("new", {"用件": False})
    collection.add([{"id": "form", "text": (entry := "用件：先週から続いている画面の故障。")}])
    assert said(collection, "用件") == [entry]
    collection.add([{"id": day, "text": f"用件：{day}日に届いた品を返したい。"} for day in range(1, 6)])
    assert said(collection, "用件") == [""]


def test_one_stray_bracket_pairs_nothing(collection):
    collection.add([{"id": "aside", "text": "保管庫は、写真を入れておく場所です。保管庫(etcd)を見ます。"}])
    assert said(collection, "etcd") == [""]


def test_the_page_being_read_is_never_quoted(collection):
    assert collection.explain("Pod", "new")[0].source_title == "Podの概要"
    assert said(collection, "Pod", page="pod") == [""]
    assert POD not in said(collection, collection.get("pod").text.replace("、", "、\r\n"))
    collection.add([{"id": "other", "text": (other := "Podとは、一緒に動くコンテナの組です。")}])
    assert said(collection, "Pod", page="pod") == [other]


def test_the_most_needed_come_first_and_the_undefined_last(collection):
    found = collection.explain("etcd、etcd、etcd、Namespace、Pod、Pod", "new")
    assert {gloss.term: gloss.rank for gloss in found} == {"Pod": 1, "Namespace": 2, "etcd": 3}


def test_jargon_that_the_collection_lacks_is_named_until_it_is_known(collection):
    (gloss,) = collection.explain("明日は学校でZorblatを使う。", "new")
    assert (gloss.term, gloss.kind) == ("Zorblat", "none")
    collection.answer("new", {"zorblat": True})
    assert said(collection, "明日は学校でZorblatを使う。") == []


def test_a_glossary_entry_explains_both_of_its_names():
    entries = {"Control Group (CG)": "A quota.", "etcd (software)": "A store.", "秘密(Secret)": "鍵。"}
    with build(glossary=entries) as collection:
        collection.answer("new", {"CG": False, "software": False})
        assert said(collection, "CG、etcd、software、シークレット") == ["A quota.", "A store.", "", "鍵。"]
        collection.define({"ETCD": "Newer."})
        assert said(collection, "etcd") == ["Newer."]


def test_definitions_take_effect_at_once_and_last(collection, tmp_path):
    written = {"etcd": "設定の保管庫。", "猫の手": "臨時の応援。"}
    assert collection.define({"ＥＴＣＤ": "古い。"}) == 1
    assert collection.define(written | {"cgroup": " "}) == 2
    collection.define({"etcd": ""})
    assert said(collection, "etcdに猫の手を借りる") == list(written.values())
    collection.add(["cgroupを使います。"])
    collection.refit(seed=2)
    collection.save(tmp_path / "c.yomi")
    collection.close()
    with build() as again:
        again.save(tmp_path / "c.yomi", overwrite=True)
        assert again.definitions() == written
        again.define({"Etcd": None})
        assert said(again, "etcdに猫の手を借りる") == ["", "臨時の応援。"]


@pytest.mark.parametrize("bad", [{"": "x"}, {"a": 1}, {"a": "x" * 10_001}, {"never set": None}])
def test_a_bad_definition_sets_nothing(collection, bad):
    with pytest.raises(YomifudaError):
        collection.define({"etcd": "設定の保管庫。"} | bad)
    assert collection.definitions() == {}


def test_undefined_terms_are_ranked_by_need_with_their_sentences(collection):
    found = [each for each in collection.undefined_terms() if each.term in JARGON]
    assert [(each.term, each.documents) for each in found] == [("etcd", 2), ("cgroup", 1)]
    assert found[1].sentences == [(PAGES[-1][2], "ops", "保守")]
    collection.define({"etcd": "設定の保管庫。"})
    assert "etcd" not in [each.term for each in collection.undefined_terms()]


def test_the_teams_gaps_have_every_term_that_most_said_they_lack(collection):
    collection.delete_reader("new")
    for number in range(5):
        collection.answer(f"r{number}", dict.fromkeys(["cgroup", "毎晩", "Zorblat"], number == 4))
    gaps = collection.team_gaps(limit=1)
    assert {gap.term: gap[1:3] for gap in gaps} == dict.fromkeys(["cgroup", "毎晩", "Zorblat"], (0.8, 4))


@pytest.mark.parametrize("query", ["Pod", "Podとは", "what is a pod"])
def test_the_subjects_own_page_comes_before_a_short_one(collection, query):
    assert collection.search(query, reader="new")[0].id == "pod"


def test_a_reading_order_starts_with_what_the_other_pages_assume(collection):
    steps = collection.reading_order("hard", "new")
    assert [(step.id, step.terms) for step in steps] == [("pod", ["Pod"]), ("secret", ["Secret"])]
    collection.answer("new", {"Pod": True})
    assert [step.id for step in collection.reading_order("hard", "new")] == ["secret"]
    assert collection.reading_order("secret", "new") == []
