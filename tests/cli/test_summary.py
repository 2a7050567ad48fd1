import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from yomifuda.cli.app import app
from yomifuda.collection import Collection
from yomifuda.core.settings import Settings
from yomifuda.options import table_of

MARKUP = "[/bold]\x1b[31m:smile:"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    rows = [{"text": "配送が遅い。", "shop": MARKUP}, {"text": "音質が良い。", "shop": "B"}] * 10
    path = tmp_path_factory.mktemp("summary") / "reviews.db"
    with Collection.build(table_of(rows, {"text_column": "text"}), Settings(workers=1)) as collection:
        collection.save(path)
    return lambda *arguments: CliRunner().invoke(app, ["summary", str(path), *arguments])


def test_documents_per_tag(run):
    assert "配送 10 50% 10 50% 遅い 10" in " ".join(run().stdout.split())


def test_values_are_shown_as_plain_text(run):
    output = run("--by", "shop").stdout
    assert "shop: [/bold] [31m:smile: (10 documents)" in output
    assert "\x1b" not in output


def test_json_with_a_filter(run):
    (group,) = json.loads(run("--by", "shop", "--where", "shop=B", "--json").stdout)["groups"]
    assert group == {"label": "B", "where": {"shop": ["B"]}, "size": 10, "tags": []}


def test_an_unknown_column_names_the_others(run):
    result = run("--by", "colour")
    assert (result.exit_code, "shop" in result.stderr) == (2, True)


def test_help_needs_no_numpy():
    code = "import sys, yomifuda.cli.search; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
