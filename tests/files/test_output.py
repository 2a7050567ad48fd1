import os

import pytest

from yomifuda import InputError, OutputError
from yomifuda.core.documents import DocumentTags
from yomifuda.files.output import OutputFile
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
        raise InputError("broken")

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
