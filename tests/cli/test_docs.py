import re
from pathlib import Path

import click
import pytest

from yomifuda.cli.app import app

PAGE = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")


@pytest.mark.parametrize("name", app.commands)
def test_every_command_and_option_is_documented(name):
    assert f"## `yomifuda {name}`" in PAGE
    options = [parameter for parameter in app.commands[name].params if isinstance(parameter, click.Option)]
    assert [flag for option in options for flag in option.opts if not re.search(f"`{flag}[ `]", PAGE)] == []
