"""The command line. NumPy, Numba and rich are imported only once a command runs, so `--help` is quick."""

import gc

from yomifuda.cli.app import app
from yomifuda.cli.process import prepare_process


def main() -> None:
    prepare_process()
    try:
        app.main(prog_name="yomifuda")
    finally:
        gc.freeze()  # spares the exit a search of every object for cycles
