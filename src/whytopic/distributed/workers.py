"""Run one function on every core of a cluster, sending it to each worker once."""

import io
import logging
import pickle
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, Generic, TypeVar

from whytopic.errors import InputError, Message, WhytopicError, WhytopicWarning, require

T = TypeVar("T")
R = TypeVar("R")

# Ray starts a worker for each core, so each keeps to one thread.
ONE_THREAD = {"env_vars": {"WHYTOPIC_THREADS": "1", "POLARS_MAX_THREADS": "1"}}


class Broadcast(Generic[T]):
    """A value in the cluster's object store. A worker fetches it on first use, and keeps it.

    The estimators in it travel as their `portable` copies.
    """

    def __init__(self, value: T) -> None:
        import ray
        from ray.cloudpickle import Pickler

        from whytopic.predictor import Predictor

        class Packer(Pickler):  # type: ignore[misc]
            def reducer_override(self, part: object) -> Any:
                if isinstance(part, Predictor):
                    return pickle.loads, (pickle.dumps(part.portable()),)
                return super().reducer_override(part)

        packed = io.BytesIO()
        Packer(packed).dump(value)
        self._reference = ray.put(packed.getvalue())

    def get(self) -> T:
        value: T = _fetched(self._reference)
        return value


@lru_cache(maxsize=2)
def _fetched(reference: Any) -> Any:
    import ray

    return pickle.loads(ray.get(reference))


def check_connected() -> None:
    """Require a connection, since Ray would start a cluster that contacts outside addresses."""
    if not require("ray", "ray").is_initialized():
        raise InputError('There is no Ray cluster yet. Do this inside `with connect("local"):`.')


def on_workers(work: Callable[[T], R], items: Sequence[T]) -> Iterator[tuple[int, R]]:
    """Each item's index and result, once, in any order. Our errors and warnings surface here.

    An item whose worker dies is given to another, so `work` must be safe to repeat.
    """
    check_connected()
    import ray.data
    from ray.data.exceptions import ExecutionTimeoutError
    from ray.exceptions import RayError

    broadcast = Broadcast(work)
    rows = [{"index": index, "item": pickle.dumps(item)} for index, item in enumerate(items)]
    warned: set[str] = set()
    with _quietly():
        tasks = ray.data.from_items(rows, override_num_blocks=len(rows))
        tasks.context.enable_progress_bars = False
        try:
            for row in tasks.map(_run, fn_args=[broadcast], runtime_env=ONE_THREAD).iter_rows():
                result, messages = pickle.loads(row["outcome"])
                if isinstance(result, WhytopicError):
                    raise result
                for message in set(messages) - warned:
                    warnings.warn(message, WhytopicWarning, stacklevel=2)
                warned.update(messages)
                yield int(row["index"]), result
        except (RayError, ExecutionTimeoutError) as error:
            raise _failure(getattr(error, "cause", error)) from error


def _run(row: dict[str, Any], work: Broadcast[Callable[[Any], Any]]) -> dict[str, Any]:
    with warnings.catch_warnings(record=True, action="always", category=WhytopicWarning) as caught:
        try:
            result = work.get()(pickle.loads(row["item"]))
        except WhytopicError as error:
            result = error
        except Exception as error:  # Ray would only say that a function failed
            result = _failure(error)
            result.add_note(traceback.format_exc())
    messages = [Message(each.message) for each in caught or () if each.category is WhytopicWarning]
    return {"index": row["index"], "outcome": pickle.dumps((result, messages))}


def _failure(error: BaseException) -> WhytopicError:
    cause = f"{type(error).__name__}: {error}".splitlines()[0]
    return WhytopicError(
        f"The Ray cluster could not finish ({cause}). Check that every machine has enough "
        "memory, and the same versions of whytopic and its libraries."
    )


@contextmanager
def _quietly() -> Iterator[None]:
    """Silence Ray Data's logging, which would print over our progress."""
    logger = logging.getLogger("ray.data")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)
