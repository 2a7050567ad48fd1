"""Real processes that are killed, run out of room, or may not write."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import yomifuda

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, signals and resource limits")

# One start-up serves every case: each is a forked child, and the exit codes are printed.
SCRIPT = """
import os, resource, signal, sys, yomifuda
from yomifuda.cli.tag import SAMPLE
from yomifuda.store import file
from yomifuda.core.errors import StoreError

yomifuda.build(SAMPLE, topics=2, iterations=2, workers=1).save("other")
with yomifuda.load("other") as other:
    other.add(["加湿器の音"], workers=1)
rows = [{"id": f"n{n}", "text": "充電が遅い。", "blob": "x" * 100_000} for n in range(40)]
actions = {
    "add": lambda name: yomifuda.load(name).add(rows, workers=1),
    "refit": lambda name: yomifuda.load(name).refit(topics=2, workers=1),
    "overwrite": lambda name: yomifuda.load("other").save(name, overwrite=True),
    "save": lambda name: yomifuda.load("other").save(name),
}
for name in sys.argv[1:]:
    action, fate = name.split("-")
    if child := os.fork():
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        continue
    if fate == "late":  # with all written and nothing committed
        file.renew = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
    else:  # in the middle of a write to the disk
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN if fate == "full" else signal.SIG_DFL)
    try:
        actions[action](name)
    except StoreError as error:
        os._exit(3 if "disk is full" in str(error) else 4)
    os._exit(0)
"""


def test_a_kill_or_a_full_disk_leaves_the_old_state(original, tmp_path, state):
    fates = {"killed": -signal.SIGXFSZ, "full": 3}
    codes = {f"{a}-{fate}": fates[fate] for a in ("add", "refit", "overwrite", "save") for fate in fates}
    codes |= {"add-late": -signal.SIGKILL, "refit-late": -signal.SIGKILL}
    existing = [shutil.copyfile(original, tmp_path / name) for name in codes if not name.startswith("save")]
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, *codes], cwd=tmp_path, capture_output=True, text=True
    )
    assert dict(zip(codes, map(int, done.stdout.split()), strict=False)) == codes, done.stderr
    assert not [*tmp_path.glob("save-*"), *tmp_path.glob(".save-full*")]
    before = state(original)
    for path in existing:
        assert state(path) == before
        with yomifuda.load(path) as collection:
            assert collection.add(["新しい加湿器"]).added == 1


@pytest.fixture
def open_folder():
    """Unlike pytest's folders, another user can reach it."""
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o555, 0o666), (0o777, 0o444)])
def test_a_read_only_collection_answers_and_leaves_no_files(original, open_folder, folder_mode, file_mode):
    path = shutil.copyfile(original, open_folder / "c.yomi")
    with yomifuda.load(original) as collection:  # also loads what the other user could not read
        expected = collection.search("充電")
    path.chmod(file_mode)
    open_folder.chmod(folder_mode)
    is_root = os.getuid() == 0
    if is_root:  # whom permissions do not bind
        os.setresuid(65534, 65534, 0)
    try:
        with yomifuda.load(path) as collection:
            assert collection.search("充電") == expected
            with pytest.raises(yomifuda.YomifudaError, match="read-only"):
                collection.remove("r001")
    finally:
        if is_root:
            os.setresuid(0, 0, 0)
    assert list(open_folder.iterdir()) == [path]
