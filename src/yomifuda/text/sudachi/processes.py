"""Sudachi in other processes. On a thread it needs the GIL every few words, and stalls the others.

`multiprocessing` would run the user's script again in each process, and leave them behind if this one died.
"""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from queue import LifoQueue
from typing import Any
from weakref import finalize

from yomifuda.core.memo import once
from yomifuda.text.sudachi import morphemes
from yomifuda.text.sudachi.morphemes import Morphemes, morphemes_of

dictionary = once(morphemes.open_dictionary)

_WORTH_A_PROCESS = 150_000  # characters, which take twice as long as one takes to start
_MOST_PROCESSES = 4  # the threads can feed no more


class Segmenter:
    """For the threads of one job. Its processes start once the job proves large, and end with it."""

    def __init__(self, threads: int) -> None:
        self._characters = 0
        # The executable of a bundled application is no interpreter.
        self._count = min((threads + 1) // 2, _MOST_PROCESSES) * (threads > 1 and not hasattr(sys, "frozen"))
        self._idle: LifoQueue[subprocess.Popen[bytes] | None] = LifoQueue()  # None is not started yet
        for _ in range(self._count):
            self._idle.put(None)

    def __reduce__(self) -> tuple[Any, ...]:
        """A cluster has its own processes."""
        return Segmenter, (1,)

    def __call__(self, text: str) -> Morphemes:
        self._characters += len(text)
        if self._count and self._characters > _WORTH_A_PROCESS:
            process = self._idle.get()
            try:
                process = process or self._start()
                assert process.stdin and process.stdout
                pickle.dump(text, process.stdin)
                process.stdin.flush()
                found: Morphemes = pickle.load(process.stdout)
                return found
            except Exception:  # a fault that is Sudachi's recurs below
                self._count, process = 0, None
            finally:
                self._idle.put(process)
        return morphemes_of(text, dictionary())

    def _start(self) -> "subprocess.Popen[bytes]":
        folders = filter(os.path.isabs, map(str, sys.path))  # so that it finds the same dictionary
        process = subprocess.Popen(
            [sys.executable, "-P", morphemes.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(folders)},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        finalize(self, _stop, process)
        return process


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        process.kill()
