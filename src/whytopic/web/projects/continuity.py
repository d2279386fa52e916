"""Carry a project's labels over to new settings, so that their ids, colours and edits stay."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from whytopic.classify.labels import Label
from whytopic.web.projects.edits import Part
from whytopic.web.projects.state import State, name_key

Description = str | Sequence[str] | None


class Found(NamedTuple):
    """The topics of a model that was discovered or given, and is now stored under `key`."""

    key: str
    noun: str
    labels: list[Label]
    successors: dict[int, int]  # from an old part's id to the index of the topic that continues it
    levels: tuple[int, ...] = ()
    level: int | None = None


def as_description(given: Description) -> tuple[str, ...]:
    items = [given] if isinstance(given, str) else given or ()
    return tuple(item.strip() for item in items if item.strip())


def listed_parts(
    state: State, listed: Mapping[str, Description], new_ids: Iterator[int]
) -> tuple[Part, ...]:
    """The parts for a list of labels. Any name that a label has had stands for it.

    A label that is listed with no description keeps the one that it has.
    """
    known = _ids_by_name(state, list(listed))
    parts: dict[int, Part] = {}
    for name, given in sorted(listed.items()):
        words = as_description(given)
        if name not in known:
            part = Part(id=next(new_ids), name=name.strip(), description=words)
        else:
            part = state.parts[known[name]]
            if given not in (None, "; ".join(part.description)):
                part = part.model_copy(update={"description": words})
        parts[part.id] = part
    roots = {state.root(part) for part in parts} & parts.keys()
    merged = {part: state.parts[part] for part in state.merged_into if state.root(part) in roots}
    return tuple((parts | {id_: p for id_, p in merged.items() if id_ not in parts}).values())


def former_names(state: State, names: list[str]) -> dict[int, str]:
    """By id, the names that a label had before a rename or a merge."""
    present = {label.id: label.name for label in state.labels().values()}
    known = _ids_by_name(state, names)
    return {id_: name.strip() for name, id_ in known.items() if present.get(id_) != name}


def found_parts(
    state: State, found: Found, new_ids: Iterator[int]
) -> tuple[tuple[Part, ...], tuple[Part, ...]]:
    """The parts for a model's topics, and the old ones that stay because the user needs them."""
    answered = {root for answer in state.answers.values() for root in state.roots(answer or ())}
    edited = answered | state.added | set(state.merged_into.values())
    old_ids = {index: old for old, index in found.successors.items()}
    parts = []
    for index, label in enumerate(found.labels):
        id_ = old_ids[index] if index in old_ids else next(new_ids)
        name = state.parts[id_].name if id_ in edited and id_ in state.parts else label.name
        about = label.about if name == label.name else label.wording
        description = *about, *(f"-{word}" for word in label.without)
        parts.append(Part(id=id_, name=name, description=description, parent=label.parent))
    needed = (answered | state.added) - {state.root(part.id) for part in parts}
    kept = [state.parts[part] for part in state.in_use if state.root(part) in needed]
    return tuple(parts), tuple(kept)


def successors_by_name(state: State, names: list[str]) -> dict[int, int]:
    return {id_: names.index(name) for name, id_ in _ids_by_name(state, names).items()}


def _ids_by_name(state: State, names: list[str]) -> dict[str, int]:
    """The ids of those names that are known. Present names come before former ones."""
    present = [(label.name, label.id) for label in state.labels().values()]
    original = [(part.name, part.id) for part in reversed(state.parts.values())]
    renamed = [(name, id_) for id_, name in state.names.items() if id_ in state.parts]
    wanted = {name_key(name): name for name in names}
    ids: dict[str, int] = {}
    for name, id_ in [*present, *renamed, *original]:
        if name_key(name) in wanted and id_ not in ids.values():
            ids.setdefault(wanted[name_key(name)], id_)
    return ids
