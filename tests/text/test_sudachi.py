import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sudachipy

from yomifuda.text.sudachi import morphemes, processes
from yomifuda.text.sudachi.processes import Segmenter

TEXTS = ["電池の持ちが良い\n", "ストラングラー方式を\n知らない言葉\n" * 3000, "X個の\n𠮷野家\n"]


@pytest.fixture
def started(monkeypatch):
    """The processes, in a job of any size."""
    found, start = [], subprocess.Popen
    monkeypatch.setattr(processes, "_WORTH_A_PROCESS", 0)
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: found.append(start(*a, **k)) or found[-1])
    return found


def test_processes_give_what_this_thread_does_and_end_with_the_job(started, monkeypatch):
    expected, segmenter = list(map(Segmenter(1), TEXTS * 4)), Segmenter(4)
    assert not started
    monkeypatch.delattr(processes, "morphemes_of")
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(segmenter, TEXTS * 4)) == expected
    assert 1 <= len(started) <= 2
    del segmenter
    assert None not in [process.returncode for process in started]


def test_a_small_job_starts_none(started, monkeypatch):
    monkeypatch.setattr(processes, "_WORTH_A_PROCESS", 100)
    Segmenter(4)(TEXTS[0])
    assert not started


def test_a_cluster_worker_starts_none(started):
    pickle.loads(pickle.dumps(Segmenter(4)))(TEXTS[0])
    assert not started


def test_the_job_goes_on_when_a_process_is_killed(started):
    segmenter = Segmenter(2)
    expected = segmenter(TEXTS[1])
    started[0].kill()
    assert [segmenter(TEXTS[1]), segmenter(TEXTS[1])] == [expected, expected]
    assert len(started) == 1


def test_the_job_goes_on_when_none_can_start(started, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "absent"))
    assert Segmenter(2)(TEXTS[0]) == Segmenter(1)(TEXTS[0])


def test_a_process_ends_when_its_caller_is_gone(started):
    segmenter = Segmenter(2)
    segmenter(TEXTS[0])
    started[0].stdin.close()
    assert started[0].wait(60) is not None


def test_a_process_imports_nothing_from_the_users_folder(started, monkeypatch, tmp_path):
    (tmp_path / "sudachipy.py").write_text("open('imported', 'w')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", ["", *sys.path])
    Segmenter(2)(TEXTS[0])
    assert started
    assert not (tmp_path / "imported").exists()


def test_the_guesses_at_unknown_words_are_sudachis_own():
    """They name rows of the dictionary's table of costs, which another release may number otherwise."""
    ours = Path(morphemes.__file__).with_name("unk.def")
    theirs = Path(sudachipy.__file__).with_name("resources") / "unk.def"
    assert set(ours.read_text("utf-8").splitlines()[1:]) < set(theirs.read_text("utf-8").splitlines())
