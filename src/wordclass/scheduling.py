"""Cuts a stream of work into batches, and runs them on threads without losing their order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import TypeVar

from wordclass.errors import InputError, whole_number

T = TypeVar("T")
R = TypeVar("R")
B = TypeVar("B")
S = TypeVar("S", bound=Sized)

MOST_THREADS = 1024


def check_threads(threads: int) -> None:
    if not 1 <= whole_number(threads, "threads") <= MOST_THREADS:
        raise InputError(f"threads must be a count from 1 to {MOST_THREADS:,}, not {threads!r}")


def gathered(
    items: Iterable[T], largest: int, new: Callable[[], B], add: Callable[[B, T], int]
) -> Iterator[B]:
    """Batches of about `largest` in size. The first are small, so results start at once.

    `add` puts an item in a batch, and returns the item's size.
    """
    batch, size, wanted = new(), 0, 1
    try:
        for item in items:
            size += add(batch, item) + 1
            if size >= wanted:
                yield batch
                batch, size, wanted = new(), 0, min(largest, 16 * size)
    except Exception:
        if size:  # what came before a fault is still owed
            yield batch
        raise
    if size:
        yield batch


def _append(batch: list[S], item: S) -> int:
    batch.append(item)
    return len(item)


def batches(items: Iterable[S], largest: int) -> Iterator[list[S]]:
    """Lists of about `largest` in total length."""
    return gathered(items, largest, list, _append)


def in_order(work: Callable[[T], R], jobs: Iterable[T], threads: int) -> Iterator[R]:
    """Like `map`, with only a few jobs in hand at a time."""
    if threads == 1:
        yield from map(work, jobs)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: deque[Future[R]] = deque()
    pool = ThreadPoolExecutor(threads)
    source = iter(jobs)
    try:
        while True:
            try:
                pending.append(pool.submit(work, next(source)))
            except Exception as stop:
                while pending:
                    yield pending.popleft().result()
                if isinstance(stop, StopIteration):
                    return
                raise
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
