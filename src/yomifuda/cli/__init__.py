"""The command line. NumPy, Numba and rich are imported only once a command runs, so `--help` is quick."""

import gc
import io
import logging
import os
import signal
import sys
from types import FrameType

from yomifuda.cli.app import app
from yomifuda.cli.console import shown, tell
from yomifuda.core.temp_files import discard_all
from yomifuda.messages import Message

STDERR = 2
CLEAR_LINE_AND_SHOW_CURSOR = b"\r\x1b[2K\x1b[?25h"


class _Notices(logging.Handler):
    """What the library logs for Python callers, in the user's language."""

    def emit(self, record: logging.LogRecord) -> None:
        tell(record.msg if isinstance(record.msg, Message) else self.format(record))


def main() -> None:
    prepare_process()
    logging.getLogger("yomifuda").addHandler(_Notices())
    try:
        app.main(prog_name="yomifuda")
    finally:
        gc.freeze()  # spares the exit a search of every object for cycles


def prepare_process() -> None:
    """Set the streams' encodings, tune the interpreter, and make Ctrl-C stop at once."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Files and pipes get the same bytes in any locale; a terminal gets what it can show.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    # Analysis makes millions of short-lived objects that hold no cycles, and its threads often swap the GIL.
    gc.set_threshold(200_000, 50, 50)
    sys.setswitchinterval(0.0005)
    # Once glibc has freed a block this large, it keeps the memory of smaller arrays, and spares page faults.
    bytes(30 << 20)
    # No kernel needs BLAS. Where SciPy is installed, Numba would take a third of a second to look for it.
    sys.modules.setdefault("scipy.linalg.cython_blas", None)  # type: ignore[arg-type]
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")  # idle threads sleep at once, and do not spin
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)


def _stop(number: int, frame: FrameType | None) -> None:
    """Exit without unwinding: that would wait for busy threads, and LLVM's callbacks swallow exceptions."""
    try:
        discard_all()
        stopped = f"{shown(Message('cli.stopped'))}\n".encode(
            os.device_encoding(STDERR) or "utf-8", "replace"
        )
        os.write(STDERR, (CLEAR_LINE_AND_SHOW_CURSOR if os.isatty(STDERR) else b"") + stopped)
    finally:
        os._exit(128 + number)
