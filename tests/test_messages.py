import ast
import pickle
import re
from pathlib import Path
from string import Formatter

import pytest

import yomifuda
from yomifuda.messages import LANGUAGES, Message, percent, section, translated

SOURCE = Path(yomifuda.__file__).parent
SECTIONS = sorted(path.stem for path in (SOURCE / "messages").glob("*.toml"))
CODE = re.compile(rf"({'|'.join(SECTIONS)})\.(\w+)")


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def calls_with_a_code():
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            first = node.args[0] if isinstance(node, ast.Call) and node.args else None
            if isinstance(first, ast.Constant) and CODE.fullmatch(str(first.value)):
                yield f"{path.name}:{node.lineno}", first.value, {keyword.arg for keyword in node.keywords}


@pytest.mark.parametrize("name", SECTIONS)
def test_every_entry_has_both_languages_with_the_same_parameters(name):
    for code, entry in section(name).items():
        assert set(entry) == set(LANGUAGES), code
        assert fields(entry["en"]) == fields(entry["ja"]), code


def test_every_call_gives_the_parameters_of_its_entry():
    calls = list(calls_with_a_code())
    assert calls
    for place, code, given in calls:
        name, entry = code.split(".")
        assert None in given or fields(section(name)[entry]["en"]) == given, place


def test_a_message_within_a_message_is_translated_and_survives_a_worker():
    inner = Message("core.bad_name", what="x", longest=1, given="{y}")
    error = pickle.loads(pickle.dumps(yomifuda.OptionError("core.bad_name", what=inner, longest=2, given=3)))
    assert str(error).startswith("x must be text of 1 to 1 characters, not {y} must be")
    assert translated(error.message, "ja").startswith(
        "xは1〜1文字の文字列にしてください（指定: {y}）は1〜2文字"
    )


@pytest.mark.parametrize(
    ("share", "shown"),
    [(0, "0%"), (0.004, "<1%"), (0.005, "1%"), (0.125, "13%"), (0.325, "33%"), (0.996, ">99%"), (1, "100%")],
)
def test_a_share_is_rounded_one_way(share, shown):
    assert percent(share) == shown


def test_no_error_is_worded_outside_the_catalogue():
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            name = getattr(getattr(node, "func", None), "id", "")
            if name in {*yomifuda.__all__, "UnreadableError", "Message"} and name.endswith(
                ("Error", "Message")
            ):
                first = node.args[0]
                literal = first.values[0] if isinstance(first, ast.JoinedStr) else first
                assert not isinstance(literal, ast.Constant) or re.fullmatch(r"\w+\.\w*", literal.value), path
