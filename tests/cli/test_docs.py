import re
from pathlib import Path

import click
import pytest

from yomifuda.cli.app import app

DOCS = "\n".join(page.read_text("utf-8") for page in (Path(__file__).parents[2] / "docs").glob("*.md"))


def commands_of(group, prefix=""):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands_of(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


COMMANDS = dict(commands_of(app))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_documented(name):
    assert re.search(f"yomifuda {name}[ `\n]", DOCS)
    options = [parameter for parameter in COMMANDS[name].params if isinstance(parameter, click.Option)]
    assert [flag for option in options for flag in option.opts if not re.search(f"`{flag}[ `]", DOCS)] == []
