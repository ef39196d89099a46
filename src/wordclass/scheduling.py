"""Cuts a stream of work into batches, and runs them on threads without losing their order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import TypeVar

from wordclass.errors import InputError

T = TypeVar("T")
R = TypeVar("R")
S = TypeVar("S", bound=Sized)

MOST_THREADS = 1024


def check_threads(threads: int) -> None:
    if not isinstance(threads, int) or not 1 <= threads <= MOST_THREADS:
        raise InputError(f"threads must be a count from 1 to {MOST_THREADS:,}, not {threads!r}")


def batches(items: Iterable[S], largest: int) -> Iterator[list[S]]:
    """Lists of about `largest` in total length. The first are short, so results start at once."""
    batch: list[S] = []
    size, wanted = 0, 1
    try:
        for item in items:
            batch.append(item)
            size += len(item) + 1
            if size >= wanted:
                yield batch
                batch, size, wanted = [], 0, min(largest, 16 * size)
    except Exception:
        if batch:  # what came before a fault is still owed
            yield batch
        raise
    if batch:
        yield batch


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
