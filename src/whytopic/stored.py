"""Serialisation without pickle: dataclasses as JSON plus NumPy arrays, for packs and models."""

import dataclasses
from collections.abc import Callable, Mapping
from tokenize import TokenError
from typing import Any, NamedTuple, TypeVar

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


class _Schema(NamedTuple):
    tag: str
    cls: type
    keys: dict[str, str]  # each field's key in a file


_by_tag: dict[str, _Schema] = {}
_by_class: dict[type, _Schema] = {}


def stored(tag: str, /, **keys: str) -> Callable[[type[T]], type[T]]:
    """Register a dataclass as storable. It validates its own fields in `__post_init__`.

    The tag and the keys are the file format, and the Python names are not: a field whose name
    differs from its key says so, as in `@stored("scorer", tokenizer="reader")`.
    """

    def register(cls: Any) -> Any:
        names = [field.name for field in dataclasses.fields(cls)]
        _by_tag[tag] = _by_class[cls] = _Schema(tag, cls, {n: keys.get(n, n) for n in names})
        # Pickles hold the fields alone, and so drop cached properties.
        cls.__reduce__ = lambda self: (cls, tuple(getattr(self, name) for name in names))
        return cls

    return register


def flatten(value: Any, arrays: dict[str, Any], name: str = "") -> Any:
    """The value as JSON. Its arrays move to `arrays`, under their dotted keys."""

    def child(key: object, item: Any) -> Any:
        return flatten(item, arrays, f"{name}.{key}".lstrip("."))

    if isinstance(value, np.ndarray):
        arrays[name] = value
        return {"array": name}
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        items = [child(index, item) for index, item in enumerate(value)]
        return items if isinstance(value, list) else {"tuple": items}
    if isinstance(value, Mapping):
        return {"pairs": child("pairs", [list(pair) for pair in value.items()])}
    if schema := _by_class.get(type(value)):
        fields = {key: child(key, getattr(value, field)) for field, key in schema.keys.items()}
        return {"object": schema.tag, "fields": fields}
    raise TypeError(f"{type(value).__name__} cannot be stored")


def restore(tree: Any, read_array: Callable[[str], Any]) -> Any:
    """The inverse of `flatten`. A field that a file lacks takes its default."""
    match tree:
        case list():
            return [restore(item, read_array) for item in tree]
        case {"array": str(name)}:
            return read_array(name)
        case {"tuple": items}:
            return tuple(restore(items, read_array))
        case {"pairs": pairs}:
            return dict(restore(pairs, read_array))
        case {"object": tag, "fields": fields}:
            schema = _by_tag[tag]
            names = {key: field for field, key in schema.keys.items()}
            return schema.cls(**{names[k]: restore(item, read_array) for k, item in fields.items()})
        case dict():
            raise ValueError("it holds an unknown kind of value")
    return tree
