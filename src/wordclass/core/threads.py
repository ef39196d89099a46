"""Cuts a stream of work into batches, and runs them on threads without losing their order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any, TypeVar

from wordclass.errors import InputError, whole_number

T = TypeVar("T")
R = TypeVar("R")
B = TypeVar("B", bound=Sized)

MOST_THREADS = 1024


def check_threads(threads: int) -> None:
    if not 1 <= whole_number(threads, "threads") <= MOST_THREADS:
        raise InputError(f"threads must be a count from 1 to {MOST_THREADS:,}, not {threads!r}")


def gathered(
    items: Iterable[T],
    largest: int,
    new: Callable[[], B],
    fill: Callable[[B, Iterator[T], int], int],
) -> Iterator[B]:
    """Batches of about `largest` in size. The first are small, so results start at once.

    `fill` takes items until its batch has the size wanted or they end, and returns its size.
    """
    source, wanted = iter(items), 1
    while True:
        batch = new()
        try:
            size = fill(batch, source, wanted)
        except Exception:
            if len(batch):  # what came before a fault is still owed
                yield batch
            raise
        if len(batch):
            yield batch
        if size < wanted:
            return
        wanted = min(largest, 16 * size)


def batches(
    items: Iterable[T], largest: int, size: Callable[[Any], int] = len
) -> Iterator[list[T]]:
    """Lists of about `largest` in total size."""

    def fill(batch: list[T], source: Iterator[T], wanted: int) -> int:
        total = 0
        for item in source:
            batch.append(item)
            if (total := total + size(item) + 1) >= wanted:
                break
        return total

    return gathered(items, largest, list, fill)


def in_order(work: Callable[[T], R], jobs: Iterable[T | None], threads: int) -> Iterator[R]:
    """Like `map`, with only a few jobs in hand at a time. At a None, all of those are finished."""
    if threads == 1:
        yield from (work(job) for job in jobs if job is not None)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: deque[tuple[T, Future[R]]] = deque()
    pool, process, source = ThreadPoolExecutor(threads), os.getpid(), iter(jobs)

    def revive() -> None:
        """A forked child has none of the threads, so it does their unfinished jobs again."""
        nonlocal pending, pool, process
        if process != os.getpid():
            pool, process = ThreadPoolExecutor(threads), os.getpid()
            pending = deque((job, pool.submit(work, job)) for job, _ in pending)

    def all_but(count: int) -> Iterator[R]:
        while len(pending) > count:
            revive()
            yield pending.popleft()[1].result()

    try:
        while True:
            try:
                job = next(source)
            except Exception as stop:
                yield from all_but(0)
                if isinstance(stop, StopIteration):
                    return
                raise
            if job is not None:
                revive()
                pending.append((job, pool.submit(work, job)))
            yield from all_but(0 if job is None else 2 * threads)
    finally:
        if process == os.getpid():
            pool.shutdown(cancel_futures=True)
