import json
import os
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

import yomifuda
from yomifuda.cli.app import app
from yomifuda.core.settings import METHODS


def evaluate(path, options="", keys=None):
    arguments = ["evaluate", "tags", str(path), "--iterations", "20", *options.split()]
    return CliRunner().invoke(app, arguments, input=keys, catch_exceptions=False)


def scores_of(output):
    return [json.loads(line) for line in output.splitlines()]


def saved(rows, folder):
    path = folder / "documents.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_tagged_documents_score_every_method(reviews, tmp_path):
    path = saved([row | {"tags": ["掃除機"] * ("掃除機" in row["text"])} for row in reviews], tmp_path)
    scores = scores_of(evaluate(path, "--json").stdout)
    assert scores == [score._asdict() for score in yomifuda.evaluate_tags(path, iterations=20)]
    assert 0 < scores[0]["tagged_documents"] < scores[0]["documents"] == len(reviews)
    assert any(score["recall"] for score in scores)
    shown = evaluate(path).stdout
    assert all(score["method"] in shown and f"{score['recall']:.3f}" in shown for score in scores)


@pytest.mark.parametrize(
    ("options", "cause"), [("", "--judge 25"), ("--judge 0", "--judge"), ("--judge 2", "no tag was judged")]
)
def test_nothing_to_score_is_an_error(reviews_file, options, cause):
    result = evaluate(reviews_file, options)
    assert result.exit_code
    assert not result.stdout
    assert cause in result.stderr.splitlines()[-1]


def test_judging_is_blind_and_ends_on_each_methods_precision(reviews_file):
    result = evaluate(reviews_file, "--judge 3", "y\n" * 36)
    assert "Document 3 of 3" in result.stderr
    assert not any(method in result.stderr for method in METHODS)
    assert result.stdout.count(" to 1.00") == len(METHODS)


def test_undo_crosses_documents_and_stopping_keeps_the_answers(reviews_file):
    plain = evaluate(reviews_file, "--judge 9 --json", "ynn")
    corrected = evaluate(reviews_file, "--judge 9 --json", "uＹ?m" + "y" * 13 + "u" * 13 + "N n qyyy")
    assert corrected.stdout == plain.stdout
    assert "You judged 3 of" in corrected.stderr


def test_a_method_with_no_judged_tag_has_no_precision(reviews_file):
    scores = scores_of(evaluate(reviews_file, "--judge 1 -n 20 --json", "n").stdout)
    assert all(score["precision"] == (0 if score["judged_tags"] else None) for score in scores)
    assert any(score["judged_tags"] for score in scores)


def test_judged_text_is_printable_and_cut_until_asked_for(reviews, tmp_path):
    path = saved(
        [{"text": "[/bold]\x1b]0;\ud800" + row["text"] + "。" * 1200 + "END"} for row in reviews[:30]],
        tmp_path,
    )
    cut, whole = (evaluate(path, "--judge 99", keys).stderr for keys in ("y", "my"))
    assert "[/bold] ]0; " in cut
    assert "END" not in cut
    assert "END" in whole


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX terminal")
def test_a_terminal_takes_single_keys_and_ctrl_c_keeps_the_answers(reviews_file):
    import termios

    keyboard, terminal = os.openpty()
    command = [sys.executable, "-m", "yomifuda", "evaluate", "tags", reviews_file, "--judge", "2", "--json"]
    with subprocess.Popen(command, stdin=terminal, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            shown = b""
            for prompt, key in [(b"  1/", b"y"), (b"  2/", b"\x03")]:
                while prompt not in shown:
                    more = process.stderr.read1()
                    assert more, shown
                    shown += more
                # A key sent before the terminal leaves line mode would be discarded.
                while termios.tcgetattr(terminal)[3] & termios.ICANON and process.poll() is None:
                    time.sleep(0.01)
                os.write(keyboard, key)
            output, messages = process.communicate(timeout=300)
        finally:
            process.kill()
            os.close(keyboard)
            os.close(terminal)
    assert b"You judged 1 of" in messages
    assert any(score["precision"] == 1 for score in scores_of(output))
