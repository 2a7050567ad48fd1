"""What the command sets for its process: stream encodings, the interpreter, and the response to Ctrl-C."""

import gc
import io
import os
import signal
import sys
from types import FrameType

from yomifuda.core.temp_files import discard_all

STDERR = 2
CLEAR_LINE_AND_SHOW_CURSOR = b"\r\x1b[2K\x1b[?25h"


def prepare_process() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Files and pipes get the same bytes in any locale; a terminal gets what it can show.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    # Analysis makes millions of short-lived objects that hold no cycles, and its threads often swap the GIL.
    gc.set_threshold(200_000, 50, 50)
    sys.setswitchinterval(0.0005)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)


def _stop(number: int, frame: FrameType | None) -> None:
    """Exit without unwinding: that would wait for busy threads, and LLVM's callbacks swallow exceptions."""
    try:
        discard_all()
        os.write(STDERR, (CLEAR_LINE_AND_SHOW_CURSOR if os.isatty(STDERR) else b"") + b"Stopped.\n")
    finally:
        os._exit(128 + number)
