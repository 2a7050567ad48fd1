"""Replace a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from yomifuda.core.leftovers import temporary

BUFFER_BYTES = 1 << 20


@contextmanager
def replacing(target: Path) -> Iterator[IO[bytes]]:
    """A new file that takes the target's place, and its permissions, if the block ends without an error."""
    with temporary(target.with_name(f".yomifuda-{os.urandom(6).hex()}.partial")) as partial:
        with partial.open("xb", BUFFER_BYTES) as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
