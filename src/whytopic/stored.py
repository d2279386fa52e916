"""Objects as plain JSON plus arrays: how packs and models are stored without pickle.

The names given to `@stored`, and those classes' fields, are part of both file formats.
"""

import dataclasses
from collections.abc import Callable, Mapping
from tokenize import TokenError
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

DAMAGE = (
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    MemoryError,
    RecursionError,
    SyntaxError,
    TokenError,
    TypeError,
    ValueError,
)
"""What restoring raises when the stored data is not what was written."""

_classes: dict[str, type] = {}
_names: dict[type, str] = {}


def _fields(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def _reduce(value: Any) -> tuple[type, tuple[Any, ...]]:
    return type(value), tuple(_fields(value).values())


def stored(name: str) -> Callable[[type[T]], type[T]]:
    """Let a dataclass be stored. It checks its own fields in `__post_init__`."""

    def register(cls: type[T]) -> type[T]:
        _classes[name], _names[cls] = cls, name
        cls.__reduce__ = _reduce  # type: ignore[assignment, method-assign]  # pickles drop caches
        return cls

    return register


def flatten(value: Any, arrays: dict[str, Any], name: str = "") -> Any:
    """The value as JSON. Its arrays move to `arrays`, under their dotted field names."""

    def part(key: object, item: Any) -> Any:
        return flatten(item, arrays, f"{name}.{key}".lstrip("."))

    if isinstance(value, np.ndarray):
        arrays[name] = value
        return {"array": name}
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        items = [part(index, item) for index, item in enumerate(value)]
        return items if isinstance(value, list) else {"tuple": items}
    if isinstance(value, Mapping):
        return {"pairs": part("pairs", [list(pair) for pair in value.items()])}
    if type(value) in _names:
        fields = {key: part(key, item) for key, item in _fields(value).items()}
        return {"object": _names[type(value)], "fields": fields}
    raise TypeError(f"{type(value).__name__} cannot be stored")


def restore(tree: Any, read_array: Callable[[str], Any]) -> Any:
    match tree:
        case list():
            return [restore(item, read_array) for item in tree]
        case {"array": str(name)}:
            return read_array(name)
        case {"tuple": items}:
            return tuple(restore(items, read_array))
        case {"pairs": pairs}:
            return dict(restore(pairs, read_array))
        case {"object": name, "fields": fields}:
            values = {key: restore(item, read_array) for key, item in fields.items()}
            return _classes[name](**values)
        case dict():
            raise ValueError("it holds an unknown kind of value")
    return tree
