"""A thread pool whose results do not depend on the number of threads."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import islice
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")


def thread_count() -> int:
    """The cores that this process may use, or the setting WHYTOPIC_THREADS."""
    setting = os.environ.get("WHYTOPIC_THREADS", "")
    if setting.isdecimal():
        return max(1, int(setting))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(work: Callable[[T], R], chunks: Sequence[T]) -> list[R]:
    """Map a function over chunks in parallel, keeping their order.

    The calling thread works too, and pool threads join if free, so calls may nest or overlap.
    """
    results: dict[int, R] = {}
    pending = deque(enumerate(chunks))

    def drain() -> None:
        try:
            while True:
                try:
                    index, chunk = pending.popleft()
                except IndexError:
                    return
                results[index] = work(chunk)
        finally:
            pending.clear()  # after an error or Ctrl-C, the others stop too

    threads = min(len(chunks), thread_count())
    futures = [_pool(os.getpid()).submit(drain) for _ in range(threads - 1)]
    drain()
    for future in futures:
        if not future.cancel():
            future.result()
    return [results[index] for index in range(len(chunks))]


def prefetched(items: Iterable[T]) -> Iterator[T]:
    """The items, each made on another thread while the caller works on the one before."""
    iterator = iter(items)
    with ThreadPoolExecutor(1, "whytopic") as thread:
        coming = thread.submit(list, islice(iterator, 1))
        while taken := coming.result():
            coming = thread.submit(list, islice(iterator, 1))
            yield taken.pop()


@contextmanager
def in_background(work: Callable[P, object]) -> Iterator[Callable[P, None]]:
    """Give a function that hands a call to another thread, once the call before has ended.

    A call's error is raised by the next call, or at the end of the block.
    """
    running: list[Future[object]] = []

    def call(*arguments: P.args, **keywords: P.kwargs) -> None:
        if running:
            running.pop().result()
        running.append(thread.submit(work, *arguments, **keywords))

    with ThreadPoolExecutor(1, "whytopic") as thread:
        yield call
        if running:
            running.pop().result()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """The pool of a process: a fork inherits the object, but not its threads."""
    return ThreadPoolExecutor(max(thread_count(), os.cpu_count() or 1), "whytopic")


def slices(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, max(length, 1), size)]


_lock = threading.Lock()
_limits = ExitStack()
_holders = 0
_users_threads: ContextVar[int | None] = ContextVar("users_threads", default=None)


@contextmanager
def repeatable_algebra() -> Iterator[None]:
    """Limit BLAS to one thread per call, since its sums differ with the thread count.

    The limit is the whole process's, so it lasts until the last concurrent fit ends.
    """
    from threadpoolctl import ThreadpoolController

    global _holders
    pools = ThreadpoolController()  # finding the libraries takes milliseconds, so only once
    with _lock:
        if not _holders:
            _limits.enter_context(pools.limit(limits=1, user_api="blas"))
        _holders += 1
    outer = _users_threads.set(_openmp_threads(pools))
    try:
        with pools.limit(limits=1, user_api="openmp"):  # this one is the calling thread's own
            yield
    finally:
        _users_threads.reset(outer)
        with _lock:
            _holders -= 1
            if not _holders:
                _limits.close()


@contextmanager
def users_threads() -> Iterator[None]:
    """Give OpenMP, which torch runs on, the threads that it had before `repeatable_algebra`."""
    from threadpoolctl import ThreadpoolController

    pools = ThreadpoolController()
    threads = min(_openmp_threads(pools) or thread_count(), thread_count())
    with pools.limit(limits=threads, user_api="openmp"):
        yield


def _openmp_threads(pools: Any) -> int | None:
    """As OMP_NUM_THREADS or `torch.set_num_threads` left them; None before any library loads."""
    counts = (pool["num_threads"] for pool in pools.info() if pool["user_api"] == "openmp")
    return _users_threads.get() or min(counts, default=None)
