"""The one way that a function becomes a compiled kernel."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, without the GIL, and keep the machine code on disk.

    Numba's cache notices changes in the kernel's own file only, so a kernel calls no kernel of another file.
    """
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no folder is writable: compile in every process instead
        return cast(Function, numba.njit(**options)(function))


@kernel
def load_kernels() -> None:
    """The first kernel that a process calls, even an empty one, sets Numba up for all the others."""
