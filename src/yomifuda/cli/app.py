"""The group of commands, and how their errors reach the user."""

import sys
from typing import Any, NoReturn

import click

from yomifuda.cli.collections import add, build, export, refit, remove, upgrade
from yomifuda.cli.console import say
from yomifuda.cli.edit import edit, topics
from yomifuda.cli.evaluate import evaluate
from yomifuda.cli.glosses import explain, glossary, prepare
from yomifuda.cli.help import Group, usage_message
from yomifuda.cli.readers import quiz, readers, terms
from yomifuda.cli.search import report, search, serve, similar, summary
from yomifuda.cli.tag import tag
from yomifuda.cli.themes import themes
from yomifuda.core.errors import OptionError, YomifudaError
from yomifuda.files.source import os_cause
from yomifuda.messages import Message

FAILURE = 1
BAD_USAGE = 2


class OneLineErrors(Group):
    def main(self, *args: Any, **options: Any) -> NoReturn:
        try:
            options["standalone_mode"] = False
            sys.exit(super().main(*args, **options))
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            sys.exit(BAD_USAGE)
        except click.ClickException as error:
            _fail(usage_message(error), error.exit_code)
        except YomifudaError as error:
            _fail(error.message, BAD_USAGE if isinstance(error, OptionError) else FAILURE)
        except OSError as error:  # such as a full disk behind standard output
            cause, name = os_cause(error), error.filename
            _fail(Message("report.labelled", label=name, text=cause) if name else cause, FAILURE)
        except MemoryError:
            _fail(Message("cli.out_of_memory"), FAILURE)


def _fail(message: str, status: int) -> NoReturn:
    say("cli.error", message=message)
    sys.exit(status)


@click.group(cls=OneLineErrors, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="yomifuda")
def app() -> None:
    pass


for command in (
    *(tag, build, add, remove, refit, upgrade, export, topics, edit),
    *(themes, search, similar, summary, report, serve),
    *(quiz, terms, explain, prepare, glossary, readers, evaluate),
):
    app.add_command(command)
