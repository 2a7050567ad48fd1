"""`yomifuda serve`"""

import os
from pathlib import Path

import click

from yomifuda.cli.console import say
from yomifuda.cli.options import store_argument


@click.command(short_help="Open a collection in the browser, or build one there.")
@store_argument
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 picks a free one."
)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Any other address needs an access token."
)
@click.option("--token", envvar="YOMIFUDA_TOKEN", help="The access token. Safer given as YOMIFUDA_TOKEN.")
@click.option(
    "--allow-host", metavar="NAME", multiple=True, help="A further name of this server. Repeatable."
)
def serve(store: Path, port: int, host: str, token: str | None, allow_host: tuple[str, ...]) -> None:
    """Run the web app for the collection at STORE. If there is none yet, the app builds it from a file."""
    # Requests have threads of their own, and OpenBLAS's would only spin against them. numpy reads this once.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from yomifuda.web import app

    def announce(address: str) -> None:
        say(f"Open {address}{'#token=YOUR_TOKEN' if token else ''} in a browser. Ctrl-C stops the server.")

    app.serve(store, host, port, token, allow_host, announce)
