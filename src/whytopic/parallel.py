"""All cores, with results that do not depend on how many there are."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def thread_count() -> int:
    """The cores that this process may use, or the setting WHYTOPIC_THREADS."""
    setting = os.environ.get("WHYTOPIC_THREADS", "")
    if setting.isdecimal():
        return max(1, int(setting))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(work: Callable[[T], R], chunks: Sequence[T]) -> list[R]:
    """Map over chunks, in order. The pool lives for one call, so a fork inherits no threads."""
    threads = min(len(chunks), thread_count())
    if threads <= 1:
        return [work(chunk) for chunk in chunks]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, chunks))


def slices(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, max(length, 1), size)]


_lock = threading.Lock()
_limits = ExitStack()
_holders = 0


@contextmanager
def repeatable_algebra() -> Iterator[None]:
    """Hold BLAS to one thread a call, since its sums differ with the thread count.

    The limit is the whole process's, so it lasts until the last concurrent fit ends.
    """
    from threadpoolctl import threadpool_limits

    global _holders
    with _lock:
        if not _holders:
            _limits.enter_context(threadpool_limits(1, user_api="blas"))
        _holders += 1
    try:
        with threadpool_limits(1, user_api="openmp"):  # this one is the calling thread's own
            yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limits.close()
