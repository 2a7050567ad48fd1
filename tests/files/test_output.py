import os

import pytest

from yomifuda import InputError, OutputError
from yomifuda.core.documents import DocumentTags
from yomifuda.files.output import OutputFile, PageFile
from yomifuda.files.rows import Row

ROW = (Row("", {"text": "a"}), DocumentTags([], "", "empty"))


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_to_the_input_is_refused(reviews_file, tmp_path, link):
    link(reviews_file, tmp_path / "link.csv")
    with pytest.raises(OutputError, match="same file as the input"):
        OutputFile(tmp_path / "link.csv", [reviews_file])


@pytest.mark.parametrize(
    ("name", "cause"), [("a.pdf", "must end in"), ("none/a.csv", "no folder"), ("folder.csv", "is a folder")]
)
def test_an_unusable_path_is_refused(tmp_path, name, cause):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(OutputError, match=cause):
        OutputFile(tmp_path / name)


def test_a_read_only_folder_is_refused(tmp_path):
    tmp_path.chmod(0o500)
    if os.access(tmp_path, os.W_OK):
        pytest.skip("this user may write anywhere")
    with pytest.raises(OutputError, match="Permission denied"):
        OutputFile(tmp_path / "a.csv")


def test_a_failure_midway_leaves_the_old_file(reviews_file, tmp_path):
    def rows():
        yield ROW
        raise InputError("files.disk_full")

    before = reviews_file.read_bytes()
    with pytest.raises(InputError):
        OutputFile(reviews_file).write({"text": "text"}, rows())
    assert list(tmp_path.iterdir()) == [reviews_file]
    assert reviews_file.read_bytes() == before


def test_replacing_keeps_a_link_and_the_permissions(reviews_file, tmp_path):
    reviews_file.chmod(0o600)
    mode = reviews_file.stat().st_mode
    link = tmp_path / "link.csv"
    link.symlink_to(reviews_file)
    OutputFile(link).write({"text": "text"}, [ROW])
    assert link.is_symlink()
    assert reviews_file.stat().st_mode == mode
    assert reviews_file.read_bytes().endswith(b"a,,\r\n")


@pytest.mark.parametrize(("kind", "name"), [(OutputFile, "a.csv"), (PageFile, "a.html")])
def test_the_source_of_a_collection_is_refused_even_through_a_link(tmp_path, kind, name):
    source, link = tmp_path / name, tmp_path / f"link-{name}"
    source.write_text("mine")
    link.symlink_to(source)
    with pytest.raises(OutputError, match="the collection was read from this file"):
        kind(link, is_protected={source.resolve()}.__contains__)
    with pytest.raises(OutputError, match="same file as the input"):
        kind(link, [tmp_path / "missing", source])
    assert source.read_text() == "mine"


def test_a_page_is_written_whole_under_a_name_for_html(tmp_path):
    with pytest.raises(OutputError, match=r"must end in \.html"):
        PageFile(tmp_path / "a.csv")
    PageFile(tmp_path / "a.HTM").write("<p>札</p>")
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == ["<p>札</p>"]
