"""The command line. NumPy, Numba and rich are imported only once a command runs, so `--help` is quick."""

from yomifuda.cli.app import app
from yomifuda.cli.process import prepare_process


def main() -> None:
    prepare_process()
    app.main(prog_name="yomifuda")
