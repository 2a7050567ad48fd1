"""The manual agrees with the command, and its links lead somewhere.

In commands.md, an option is documented by a list item that starts with it. The item is under the command's
own heading, or under a heading of "Shared options" that the command's section links to.
"""

import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import click
import pytest
from markdown_it import MarkdownIt

from yomifuda.cli.app import app

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def commands_of(group, prefix="yomifuda"):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands_of(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def sections(text, level):
    """The text under each heading of this level, up to the next heading that is not below it."""
    pattern = rf"^#{{{level}}} ([^\n]+)\n(.*?)(?=^#{{1,{level}}} |\Z)"
    return {title.strip("`"): body for title, body in re.findall(pattern, text, re.MULTILINE | re.DOTALL)}


def anchor(heading):
    """As GitHub makes it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def flags_in(text):
    return set(re.findall(r"`(--?[a-z][\w-]*)", text))


def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors_of(page):
    return {
        anchor(text.content) for opening, text in pairwise(parsed(page)) if opening.type == "heading_open"
    }


def links_of(page):
    spans = [span for token in parsed(page) for span in token.children or ()]
    targets = [span.attrGet("href") or span.attrGet("src") for span in spans]
    return [target for target in targets if target and not urlsplit(target).scheme]


COMMANDS = dict(commands_of(app))
REFERENCE = (ROOT / "docs/commands.md").read_text("utf-8")
ENTRIES = {title: body for title, body in sections(REFERENCE, 3).items() if title.startswith("yomifuda ")}
GROUPS = {
    anchor(title): body for title, body in sections(sections(REFERENCE, 2)["Shared options"], 3).items()
}


def test_the_documented_commands_are_the_real_ones():
    assert set(ENTRIES) == set(COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_entry_has_all_its_options_and_no_others(name):
    options = [parameter for parameter in COMMANDS[name].params if isinstance(parameter, click.Option)]
    flags = {flag for option in options for flag in option.opts + option.secondary_opts}
    entry = ENTRIES[name]
    text = entry + "".join(body for group, body in GROUPS.items() if f"](#{group})" in entry)
    item_starts = re.findall(r"^- (?:`[^`]+`(?:, )?)+:", text, re.MULTILINE)

    assert flags_in(" ".join(item_starts)) == flags
    assert flags_in(text) <= flags


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    for link in links_of(page):
        path, _, fragment = unquote(link).partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not fragment or fragment in anchors_of(target), link


@pytest.mark.parametrize("readme", ["README.md", "README.ja.md"])
def test_a_readme_leads_to_every_page(readme):
    pages = {page.relative_to(ROOT).as_posix() for page in ROOT.glob("docs/*.md")}
    assert pages <= set(links_of(ROOT / readme))
