"""How long work reports where it is."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, stage: str, done: int, total: int | None) -> None:
        """Called from the thread that started the work. `total` is None while it is unknown."""


def silent(stage: str, done: int, total: int | None) -> None:
    """Report nothing."""
