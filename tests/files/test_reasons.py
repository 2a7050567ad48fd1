import json

import pytest

from yomifuda import DocumentTags, TagReason
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.output import OutputFile
from yomifuda.files.tables import file_table

DETAILS = (TagReason("音", 0.82341, ["in the title", "wanted"]), TagReason("風", 0.5, []))
RESULT = DocumentTags(["音", "風"], "扇風機", "", DETAILS)


def written(table, target, why):
    OutputFile(target).write(table.headings, table.rows_with([RESULT]), why)
    return target.read_text("utf-8-sig")


def test_reasons_are_structured_in_json_and_readable_in_csv(table_of, tmp_path):
    table = table_of("in.csv", "text\na\n")
    assert json.loads(written(table, tmp_path / "out.jsonl", True))["auto_why"] == [
        {"tag": "音", "score": 0.8234, "reasons": ["in the title", "wanted"]},
        {"tag": "風", "score": 0.5, "reasons": []},
    ]
    assert written(table, tmp_path / "out.csv", True).splitlines() == [
        "text,auto_tags,auto_topic,auto_why",
        'a,"音, 風",扇風機,音 (0.823): in the title; wanted | 風 (0.5)',
    ]


@pytest.mark.parametrize("extension", ["csv", "jsonl"])
@pytest.mark.parametrize("why", [True, False])
def test_earlier_reasons_are_not_kept(table_of, tmp_path, extension, why):
    table, earlier = table_of("in.csv", "text\na\n"), tmp_path / f"earlier.{extension}"
    written(table, earlier, True)
    again = written(file_table(earlier, ColumnChoice()), tmp_path / f"again.{extension}", why)
    assert again == written(table, tmp_path / f"fresh.{extension}", why)
    assert again.count("auto_why") == why
