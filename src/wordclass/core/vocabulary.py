"""Caches that threads take turns with."""

from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Pool(Generic[T]):
    """Lends each caller an object that no other thread is using.

    Nothing is shared and nothing is locked, so eviction and `fork` cannot catch a reader half way.
    Give an object back only after success: one that an exception left half updated is dropped.
    """

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._idle: list[T] = []
        self.give_back = self._idle.append

    def borrow(self) -> T:
        try:
            return self._idle.pop()
        except IndexError:
            return self._make()
