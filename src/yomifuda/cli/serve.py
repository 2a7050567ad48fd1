"""`yomifuda serve`"""

import os
from pathlib import Path

import click

from yomifuda.cli.console import say
from yomifuda.cli.help import Command
from yomifuda.cli.options import store_argument


@click.command(cls=Command)
@store_argument
@click.option("--port", type=click.IntRange(0, 65535), default=8765)
@click.option("--host", default="127.0.0.1")
@click.option("--token", envvar="YOMIFUDA_TOKEN")
@click.option("--allow-host", metavar="NAME", multiple=True)
def serve(store: Path, port: int, host: str, token: str | None, allow_host: tuple[str, ...]) -> None:
    # Requests have threads of their own, and OpenBLAS's would only spin against them. numpy reads this once.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from yomifuda.web import app

    def announce(address: str) -> None:
        say("cli.serving", address=address + ("#token=YOUR_TOKEN" if token else ""))

    app.serve(store, host, port, token, allow_host, announce)
