"""A cache that threads share."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import cache, wraps
from typing import Any, TypeVar, cast

Value = TypeVar("Value")


class Memo:
    """Keeps the values that were last asked for. While one thread makes a value, others that want it wait."""

    def __init__(self, most: int) -> None:
        self._most, self._lock = most, threading.Lock()
        self._slots: OrderedDict[Hashable, tuple[threading.Lock, list[Any]]] = OrderedDict()

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        with self._lock:
            making, made = self._slots.setdefault(key, (threading.Lock(), []))
            self._slots.move_to_end(key)
            if len(self._slots) > self._most:
                self._slots.popitem(last=False)
        with making:
            if not made:
                made.append(make())
        return cast(Value, made[0])


def once(make: Callable[[], Value]) -> Callable[[], Value]:
    """Like `functools.cache`, with which threads that start together would each make the value."""
    memo = Memo(1)
    return cache(wraps(make)(lambda: memo.get(None, make)))
