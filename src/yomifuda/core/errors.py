"""Errors that a user can act on. Each message is one line that names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from yomifuda.messages import Message


class YomifudaError(Exception):
    """The base of every error that yomifuda raises on purpose. It takes a message, or the makings of one."""

    def __init__(self, code: str, /, **parameters: Any) -> None:
        self.message = code if isinstance(code, Message) else Message(code, **parameters)
        super().__init__(self.message)

    def __str__(self) -> str:
        return self.message


class InputError(YomifudaError, ValueError):
    """The documents, or a file that goes with them, cannot be used."""


class OptionError(YomifudaError, ValueError):
    """A setting is out of range or does not fit the others."""


class OutputError(YomifudaError):
    """The result cannot be written. No existing file was changed."""


class StoreError(YomifudaError):
    """A saved collection cannot be opened or changed. It is as it was."""


class ClusterError(YomifudaError):
    """A Dask cluster cannot be reached, or cannot do the work."""


class MissingExtraError(YomifudaError, ImportError):
    """An optional package is not installed."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the imports that only this extra provides."""
    try:
        yield
    except ImportError as error:
        raise MissingExtraError("core.missing_extra", extra=extra, cause=str(error)) from error
