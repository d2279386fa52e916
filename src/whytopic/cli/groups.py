"""Let commands share options: a parameter whose type is a `Group` stands for all of its fields."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from whytopic.errors import InputError


class Group:
    """The base of dataclasses whose fields are Typer options."""


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    groups: dict[str, type[Group]] = {}
    parameters: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        if inspect.isclass(parameter.annotation) and issubclass(parameter.annotation, Group):
            groups[name] = parameter.annotation
            parameters += inspect.signature(parameter.annotation).parameters.values()
        else:
            parameters.append(parameter)

    @functools.wraps(command)
    def run(**values: Any) -> None:
        for name, group in groups.items():
            fields = inspect.signature(group).parameters
            values[name] = group(**{field: values.pop(field) for field in fields})
        command(**values)

    keywords = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def refuse(message: str, **options: object) -> None:
    """Stop if one of these options was given. Its flag fills the message's `{flag}`."""
    for name, value in options.items():
        if value:
            raise InputError(message.format(flag="--" + name.replace("_", "-")))
