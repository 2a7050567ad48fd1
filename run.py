"""Set up a local environment in .venv, then run yomifuda or its checks.

python3 run.py tag --sample    any yomifuda command
python3 run.py test            lint, types, import layers and tests; further arguments go to pytest
python3 run.py test-lowest     a quick part of the tests, with the lowest version of every dependency
"""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
CHECKS = (["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"])
# Each worker loads the dictionary, and may start a browser or a cluster. A file's tests share fixtures.
IN_PARALLEL = ("--numprocesses=2", "--dist=loadfile")
# Between them, these use every dependency.
QUICK_TESTS = [
    f"tests/{name}"
    for name in "text search themes files notes render store web cli cluster test_api.py".split()
]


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


def test_lowest(arguments: list) -> None:
    """Install each declared `>=` as `==`, in an environment that is thrown away."""
    import tomllib  # an older Python must get as far as the version check

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = project["dependencies"] + project["optional-dependencies"]["cluster"]
    lowest = [requirement.replace(">=", "==") for requirement in declared]
    with tempfile.TemporaryDirectory(prefix="yomifuda-lowest-") as folder:
        python = Path(folder, PROGRAMS.name, "python")
        run(sys.executable, "-m", "venv", folder)
        run(python, "-m", "pip", "install", "--quiet", ".[dev]", *lowest, folder=ROOT)
        run(python, "-m", "pytest", *IN_PARALLEL, *(arguments or QUICK_TESTS), folder=ROOT)


def main(arguments: list) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - any Python may start this script
        sys.exit("yomifuda needs Python 3.11 or newer.")
    if not arguments:
        sys.exit(__doc__)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the child too, which reports it
    if arguments[0] == "test-lowest":
        test_lowest(arguments[1:])
        return
    testing = arguments[0] == "test"
    set_up(with_tools=testing)
    if testing:
        for program, *options in (*CHECKS, ["pytest", *IN_PARALLEL, *arguments[1:]]):
            run(PROGRAMS / program, *options, folder=ROOT)
        return
    command = [str(PROGRAMS / "python"), "-m", "yomifuda", *arguments]
    if os.name == "posix":  # become the command, so that a signal to this process stops it
        os.execv(command[0], command)
    run(*command)


if __name__ == "__main__":
    main(sys.argv[1:])
