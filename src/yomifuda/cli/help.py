"""Commands whose `--help` and usage errors are worded by the catalogue. See messages/help.toml."""

import re
from collections.abc import Iterator, Sequence
from unicodedata import east_asian_width

import click

from yomifuda.cli.console import language, shown
from yomifuda.core.errors import OptionError
from yomifuda.messages import Message, section, translated

WIDEST_NAME = 26
# No line breaks within [a note], a Latin or katakana word, or between any character and its punctuation.
_UNBREAKABLE = re.compile(r"[（「]?(?:\[.*?\]|[!-~]+|[ァ-ー]+|\S)[、。）」]* *")


class Command(click.Command):
    allow_extra_args = True  # to word that error here

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        extra = super().parse_args(ctx, args)
        if extra and not isinstance(self, click.Group) and not ctx.resilient_parsing:
            raise OptionError("cli.extra_arguments", arguments=extra)
        return extra

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Click would count a Japanese character as one column."""
        path, width = ctx.command_path.split()[1:], formatter.width
        usage = " ".join([ctx.command_path, *self.collect_usage_pieces(ctx)])
        blocks = [[shown(Message("help.usage", usage=usage))]]
        description = translated(_entry("-".join(path) or "yomifuda"), language())
        blocks += [_wrapped(paragraph, "  ", width) for paragraph in description.split("\n\n")]
        options = [_option_row(p, path, ctx) for p in self.get_params(ctx) if isinstance(p, click.Option)]
        blocks.append([shown(Message("help.options")), *_listed(options, width)])
        if isinstance(self, click.Group):
            names = {name: "-".join([*path, name]) for name in self.list_commands(ctx)}
            commands = [(name, _entry(f"{entry}-short", entry)) for name, entry in names.items()]
            blocks.append([shown(Message("help.commands")), *_listed(commands, width)])
        formatter.write("\n\n".join(map("\n".join, blocks)))


class Group(Command, click.Group):
    command_class = Command


def _entry(*names: str) -> Message:
    """The first of these that the catalogue has."""
    return Message(f"help.{next((name for name in names if name in section('help')), names[-1])}")


def _option_row(option: click.Option, path: Sequence[str], ctx: click.Context) -> tuple[str, str]:
    flags = sorted(option.opts, key=len)
    text = _entry("-".join(path) + flags[-1], flags[-1])
    if option.is_flag:
        return ", ".join(flags), text
    if option.required:
        text = Message("help.required", text=text)
    elif isinstance(option.default, int | str):
        text = Message("help.with_default", text=text, default=option.default)
    return f"{', '.join(flags)} {option.make_metavar(ctx)}", text


def _listed(rows: Sequence[tuple[str, str]], width: int) -> Iterator[str]:
    indent = 4 + max(len(name) for name, _ in rows if len(name) <= WIDEST_NAME)
    for name, text in rows:
        first, *rest = _wrapped(shown(text), " " * indent, width)
        yield f"  {name}\n{first}" if len(name) > WIDEST_NAME else f"  {name}".ljust(indent) + first.lstrip()
        yield from rest


def _wrapped(text: str, indent: str, width: int) -> list[str]:
    lines = [indent]
    for piece in _UNBREAKABLE.findall(text):
        if sum(1 + (east_asian_width(c) in "WF") for c in lines[-1] + piece.rstrip()) > width:
            lines.append(indent)
        lines[-1] += piece
    return [line.rstrip() for line in lines]


def usage_message(error: click.ClickException) -> str:
    """Click's commonest errors as messages. The rest keep its English."""
    match error:
        case click.NoSuchOption(option_name=name, possibilities=similar):
            mistake = Message("cli.no_option", name=name)
        case click.NoSuchCommand(command_name=name, possibilities=similar):
            mistake = Message("cli.no_command", name=name)
        case click.BadOptionUsage(option_name=name):  # only its text tells the two apart
            return Message(
                "cli.needs_value" if "requires" in error.message else "cli.takes_no_value", name=name
            )
        case click.BadParameter(param=click.Parameter() as parameter):
            name = parameter.opts[0] if isinstance(parameter, click.Option) else parameter.human_readable_name
            if isinstance(error, click.MissingParameter):
                return Message("cli.missing", name=name.removesuffix("..."))
            return _expected(name, parameter.type) or error.format_message()
        case _:
            return error.format_message()
    return Message("cli.did_you_mean", mistake=mistake, names=similar) if similar else mistake


def _expected(name: str, kind: object) -> Message | None:
    match kind:
        case click.Choice(choices=choices):
            return Message("cli.not_a_choice", name=name, choices=choices)
        case click.IntRange(min=least, max=None):
            return Message("cli.not_at_least", name=name, least=least)
        case click.IntRange(min=least, max=most):
            return Message("cli.not_between", name=name, least=least, most=most)
        case click.INT:
            return Message("cli.not_whole", name=name)
        case click.FLOAT:
            return Message("cli.not_a_number", name=name)
    return None
