"""Set up a local environment in .venv, then run yomifuda or its checks.

python3 run.py tag --sample    any yomifuda command
python3 run.py test            lint, types, import layers and tests; further arguments go to pytest
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
CHECKS = (["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"])


def run(*command: object, folder: Path | None = None) -> None:
    if status := subprocess.call([str(part) for part in command], cwd=folder):
        sys.exit(status)


def set_up(with_tools: bool) -> None:
    """Install once, and again whenever the project file changes or the checkout moves."""
    stamp = ENVIRONMENT / ("installed-with-tools" if with_tools else "installed")
    wanted = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr)
    if not any(PROGRAMS.glob("pip*")):
        run(sys.executable, "-m", "venv", ENVIRONMENT)
    project = ".[dev]" if with_tools else "."
    run(PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--editable", project, folder=ROOT)
    stamp.write_bytes(wanted)


def main(arguments: list) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - any Python may start this script
        sys.exit("yomifuda needs Python 3.11 or newer.")
    if not arguments:
        sys.exit(__doc__)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the child too, which reports it
    testing = arguments[0] == "test"
    set_up(with_tools=testing)
    if testing:
        for program, *options in (*CHECKS, ["pytest", *arguments[1:]]):
            run(PROGRAMS / program, *options, folder=ROOT)
    else:
        run(PROGRAMS / "python", "-m", "yomifuda", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
