"""Modules that are imported on first use, so that each command loads only what it needs."""

from importlib import import_module
from typing import Any


class _Module:
    """Unlike `importlib.util.LazyLoader` before Python 3.12, threads may share it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(import_module(self._name), attribute)


def lazily(package: str, names: str) -> list[Any]:
    """For the `else` of `if TYPE_CHECKING: from package import names`."""
    return [_Module(f"{package}.{name}") for name in names.split()]
