"""What only a real process shows: signals, locales, pipes, terminals and the kernel cache."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

import yomifuda
from yomifuda.cli.app import app

COMMAND = [sys.executable, "-m", "yomifuda"]
PATIENCE = 300
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


def run(*command, **environment):
    done = subprocess.run(command, capture_output=True, env=os.environ | environment, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module")
def expected():
    """The sample's tags. Making them also fills the kernel cache."""
    return CliRunner().invoke(app, ["tag", "--sample", "--json"]).stdout_bytes


def test_help_imports_nothing_heavy():
    log = run(sys.executable, "-X", "importtime", "-m", "yomifuda", "tag", "--help").stderr.decode()
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "numba", "rich", "sudachipy", "wordfreq", "jinja2", "yaml", "markdown_it"}


@posix_only
def test_an_ascii_locale_gives_the_same_result_and_compiles_nothing(expected, reviews_file):
    reviews_file.write_bytes(reviews_file.read_bytes().replace(b"text", "感想".encode(), 1))
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [*COMMAND, "tag", reviews_file, "--text-column", "感想".encode()]
    done = run(*command, "--json", **locale)
    assert done.stdout == expected.replace(b'"text":', '"感想":'.encode())
    assert b"Compiling" not in done.stderr
    assert "→" in run(*command, **locale).stdout.decode()


@posix_only
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_closed_pipe_ends_quietly(expected, options):
    reading, writing = os.pipe()
    os.close(reading)
    command = [*COMMAND, "tag", "--sample", *options]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, timeout=PATIENCE)
    os.close(writing)
    assert [line[:10] for line in done.stderr.splitlines()] == [b"Columns of"]


@posix_only
def test_a_terminal_shows_progress_and_ctrl_c_leaves_no_output(expected, reviews_file, tmp_path):
    screen, terminal = os.openpty()
    command = [*COMMAND, "tag", reviews_file, "-o", tmp_path / "out.csv", "--iterations", "1000000"]
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        shown = b""
        try:
            while b"0/8" not in shown:
                shown += os.read(screen, 4096)
        finally:
            process.send_signal(signal.SIGINT)
        with suppress(OSError):  # Linux ends a terminal's output with an error
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert process.returncode == 130
    assert b"Stopped." in shown
    assert b"Traceback" not in shown
    assert list(tmp_path.iterdir()) == [reviews_file]


@posix_only
def test_ctrl_c_while_writing_removes_the_partial_file(tmp_path):
    script = """
import pathlib, signal, sys
from yomifuda.cli import prepare_process
from yomifuda.files.output import replacing
prepare_process()
with replacing(pathlib.Path(sys.argv[1])):
    signal.raise_signal(signal.SIGINT)
"""
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "out.csv"]).returncode == 130
    assert not list(tmp_path.iterdir())


def test_an_install_with_no_writable_cache_compiles_and_says_so_once(expected, tmp_path):
    package = tmp_path / "yomifuda"
    shutil.copytree(Path(yomifuda.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    # A file in the place of each cache folder stops root too, which permissions would not.
    for module in list(package.rglob("__init__.py")):
        module.with_name("__pycache__").touch()
    blocked = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(package / "__pycache__"))
    done = run(*COMMAND, "tag", "--sample", "--json", PYTHONPATH=str(tmp_path), **blocked)
    assert done.stdout == expected
    assert done.stderr.count(b"Compiling") == 1


def test_a_search_and_known_rows_load_only_what_they_need(reviews_file, tmp_path):
    with yomifuda.build(reviews_file, iterations=20) as collection:
        collection.save(store := tmp_path / "c.yomi")
    script = (
        "import atexit, sys, yomifuda.cli; atexit.register(lambda: print(*sys.modules)); yomifuda.cli.main()"
    )
    searching, adding = (
        set(run(sys.executable, "-c", script, command, store, given).stdout.decode().split())
        for command, given in (("search", "充電"), ("add", reviews_file))
    )
    assert "sudachipy" in searching and "numba" not in searching | adding
    assert not searching & {"yomifuda.themes", "yomifuda.readers", "yomifuda.analytics.columns"}
