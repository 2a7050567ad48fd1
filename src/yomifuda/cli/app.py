"""The group of commands, and how their errors reach the user."""

import sys
from typing import Any, NoReturn

import click

from yomifuda.cli.collections import add, build, export, refit, remove
from yomifuda.cli.console import say
from yomifuda.cli.edit import edit, topics
from yomifuda.cli.evaluate import evaluate
from yomifuda.cli.readers import explain, quiz, readers, terms
from yomifuda.cli.search import report, search, similar, summary
from yomifuda.cli.serve import serve
from yomifuda.cli.tag import tag
from yomifuda.core.errors import OptionError, YomifudaError

FAILURE = 1
BAD_USAGE = 2


class OneLineErrors(click.Group):
    def main(self, *args: Any, **options: Any) -> NoReturn:
        try:
            options["standalone_mode"] = False
            sys.exit(super().main(*args, **options))
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            sys.exit(BAD_USAGE)
        except click.ClickException as error:
            _fail(error.format_message(), error.exit_code)
        except YomifudaError as error:
            _fail(str(error), BAD_USAGE if isinstance(error, OptionError) else FAILURE)
        except OSError as error:  # such as a full disk behind standard output
            _fail(str(error), FAILURE)
        except MemoryError:
            _fail("out of memory; try fewer topics or fewer documents", FAILURE)


def _fail(message: str, status: int) -> NoReturn:
    say(f"Error: {message}")
    sys.exit(status)


@click.group(
    cls=OneLineErrors,
    commands=[
        tag,
        build,
        add,
        remove,
        refit,
        export,
        topics,
        edit,
        summary,
        search,
        similar,
        quiz,
        terms,
        explain,
        readers,
        serve,
        report,
        evaluate,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="yomifuda")
def app() -> None:
    """Tag Japanese and English text, with no training data. Try: yomifuda tag --sample"""
