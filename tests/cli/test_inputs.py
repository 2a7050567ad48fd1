import gzip
import json

import openpyxl
import pytest
from click.testing import CliRunner

from yomifuda.cli.app import app


def tag(*arguments, piped=None):
    result = CliRunner().invoke(app, ["tag", *map(str, arguments)], piped, catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result


def rows_of(result):
    return [json.loads(line) for line in result.stdout_bytes.splitlines()]


def test_standard_input_is_recognised_by_its_content(reviews_file):
    expected = tag(reviews_file, "--json").stdout_bytes
    for piped in (reviews_file.read_bytes(), gzip.compress(expected)):
        result = tag("-", "--json", piped=piped)
        assert result.stdout_bytes == expected
        assert 'Columns of standard input: text from "text"' in result.stderr


def test_several_inputs_come_out_in_order(reviews_file, reviews):
    result = tag(reviews_file, "-", "--json", piped="掃除機の音が静か\nそれ\n")
    assert [row["text"] for row in rows_of(result)[-3:]] == [reviews[-1]["text"], "掃除機の音が静か", "それ"]
    assert "No tags for" in result.stderr


def test_one_row_per_tag_keeps_untagged_rows(reviews_file):
    plain, long = (tag(reviews_file, "-", "--json", *more, piped="それ") for more in ([], ["--row-per-tag"]))
    expected = [
        (row["text"], [name] if name else []) for row in rows_of(plain) for name in row["auto_tags"] or [""]
    ]
    assert [(row["text"], row["auto_tags"]) for row in rows_of(long)] == expected
    assert long.stderr == plain.stderr


@pytest.mark.parametrize("count", [1, 5, 1000])
def test_few_or_identical_documents(count):
    assert len(rows_of(tag("-", "--json", piped="掃除機の吸引力が強い\n" * count))) == count


def test_a_workbook_comes_back_as_a_copy(reviews, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["表紙"])
    sheet = book.create_sheet("回答")
    for row in (["レビュー一覧"], [], ["番号", "感想"], *([7, row["text"]] for row in reviews)):
        sheet.append(row)
    book.save(tmp_path / "in.xlsx")
    tag(tmp_path / "in.xlsx", "--sheet", "回答", "--why", "-o", tmp_path / "once.xlsx")
    result = tag(tmp_path / "once.xlsx", "--sheet", "回答", "--json", "-o", tmp_path / "twice.xlsx")
    written = openpyxl.load_workbook(tmp_path / "twice.xlsx")
    title, _, header, first, *_ = written["回答"].values
    assert (written.sheetnames, title[0]) == (book.sheetnames, "レビュー一覧")
    assert header == ("番号", "感想", "auto_tags", "auto_topic", "auto_why")
    assert first[:3] == (7, reviews[0]["text"], ", ".join(rows_of(result)[0]["auto_tags"]))
    assert not first[4]


def test_a_folder_is_previewed_written_and_restored(reviews, tmp_path):
    def notes():
        return {path: path.read_bytes() for path in tmp_path.glob("*.md")}

    for row in reviews[:30]:
        (tmp_path / f"{row['id']}.md").write_bytes(row["text"].encode())
    before = notes()
    assert len(rows_of(tag(tmp_path, "--json"))) == 30
    assert tag(tmp_path).stdout
    assert notes() == before
    tag(tmp_path, "--write")
    assert notes() != before
    tag(tmp_path, "--undo")
    assert notes() == before


@pytest.mark.parametrize("own", [[], ["掃除機"]])
def test_own_tags_are_named_only_if_a_row_has_some(own):
    rows = [{"text": "掃除機の音が静か", "tags": []}, {"text": "掃除機が軽い", "tags": own}]
    result = tag("-", "--json", piped="\n".join(map(json.dumps, rows)))
    assert ('your tags from "tags"' in result.stderr) == bool(own)


@pytest.mark.parametrize("matter", ["", "---\ntags: [vacuum]\n---\n"])
def test_own_tags_are_named_only_if_a_note_has_some(tmp_path, matter):
    (tmp_path / "note.md").write_text(f"{matter}The vacuum has a quiet motor.\n")
    assert ("your tags" in tag(tmp_path).stderr) == bool(matter)


def test_a_folder_of_tables_is_not_called_empty(tmp_path):
    (tmp_path / "reviews.csv").write_text("text\nquiet motor\n")
    result = CliRunner().invoke(app, ["tag", str(tmp_path)])
    assert result.exit_code == 1
    assert "for a table, name its file" in result.stderr
