"""Give each label the id that it has had before, so that its colour and its edits stay."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from whytopic.classify.labels import Label
from whytopic.web.projects.edits import Add, Describe, Part, Request, Start
from whytopic.web.projects.log import Log
from whytopic.web.projects.state import name_key

Description = str | Sequence[str] | None


class Found(NamedTuple):
    """The topics of a model that was discovered or given, and is now stored under `key`."""

    key: str
    noun: str
    pack: str
    labels: list[Label]
    ids: dict[int, int]  # by index, for the topics whose texts an earlier part had
    levels: tuple[int, ...] = ()
    level: int | None = None


class Listed(NamedTuple):
    parts: tuple[Part, ...]
    restored: dict[int, str]  # the names that are not their labels' present ones
    described: tuple[Describe, ...]


def as_description(given: Description) -> tuple[str, ...]:
    items = [given] if isinstance(given, str) else given or ()
    return tuple(item.strip() for item in items if item.strip())


def listed(
    log: Log,
    labels: Mapping[str, Description],
    taken: Iterable[int] = (),
    *,
    as_shown: bool = False,
) -> Listed:
    """The parts for a list of labels. Any name that a label has had stands for it.

    A label that is listed with no description keeps the one that it has. But `as_shown` on a form,
    a bare name does not get the keywords of a discovered topic that had that name.
    """
    state, known, new_ids = log.state, _ids_by_name(log, labels, taken), log.new_ids()
    parts, restored, described = {}, {}, []
    found = {part.id for start in log.starts() if start.job == "discover" for part in start.parts}
    for typed, given in sorted(labels.items()):
        name, words = typed.strip(), as_description(given)
        id_ = known[typed] if typed in known else next(new_ids)
        parts[id_] = state.parts.get(id_) or Part(id=id_, name=name, description=words)
        is_reworded = as_shown and id_ in found and id_ not in state.described
        if (label := state.labels.get(id_)) and label.name == name:
            is_kept = given is None and not is_reworded
            described.append(None if is_kept else state.describing(label, words))
        elif typed in known:
            restored[id_] = name
            earlier = (state.described.get(id_) or parts[id_]).description
            if (words or is_reworded) and words != earlier:
                described.append(Describe(label=id_, description=words, name=name))
    roots = {state.root(part) for part in parts} & parts.keys()
    parts |= {part: state.parts[part] for part in state.merged_into if state.root(part) in roots}
    return Listed(tuple(parts.values()), restored, tuple(filter(None, described)))


def added(log: Log, name: str, description: tuple[str, ...]) -> Add:
    """A label that was in use before returns, with its corrections and its merges."""
    taken = *log.state.in_use, *log.state.labels
    (part, *merged), restored, described = listed(log, {name: description}, taken)
    return Add(part=part, merged=tuple(merged), restored=restored, described=described)


def continued(log: Log, request: Request, found: Found) -> Start:
    """The start with a model's topics. The labels that the user needs stay beside them."""
    state, new_ids, ids = log.state, log.new_ids(), dict(found.ids)
    unmatched = {label.name: at for at, label in enumerate(found.labels) if at not in ids}
    ids |= {unmatched[x]: id_ for x, id_ in _ids_by_name(log, unmatched, ids.values()).items()}
    answers = state.answers_for(request.settings.text_columns or state.default_columns).values()
    needed = {root for answer in answers for root in state.roots(answer or ())} | state.added
    missing = needed - set(map(state.root, ids.values()))
    kept = [state.parts[part] for part in state.in_use if state.root(part) in missing]
    chosen = needed | {*state.merged_into.values(), *state.described}  # these keep their names
    chosen &= state.parts.keys()
    roots = set(map(state.root, [*ids.values(), *(part.id for part in kept)]))
    taken = {name_key(state.name_of(x)) for x in roots & (chosen | state.names.keys())}
    parts = []
    for index, label in enumerate(found.labels):
        id_ = ids[index] if index in ids else next(new_ids)
        if id_ in chosen:
            name = state.parts[id_].name
        else:
            name = label.name if id_ in state.names else _distinct_name(label, taken)
        about = label.about if name == label.name else label.wording
        description = *about, *(f"-{word}" for word in label.without)
        parts.append(Part(id=id_, name=name, description=description, parent=label.parent))
    return Start(
        job=request.job,
        noun=found.noun,
        settings=request.settings.model_copy(update={"knowledge": found.pack}),
        model=found.key,
        parts=tuple(parts),
        kept=tuple(kept),
        learns="refitted" if request.job == "discover" else "none",
        levels=found.levels,
        level=found.level,
        undescribed=tuple(ids.values()) if request.job == "apply" else (),
    )


def inherited_ids(earlier: Iterable[Sequence[int]], topics: Sequence[int]) -> dict[int, int]:
    """For new topics, the ids of the earlier parts that they have most of their texts from.

    Args:
        earlier: For each earlier result, the latest first, each text's part or -1.
        topics: Each text's new topic, or -1.
    """
    sizes, ids = Counter(topics), dict[int, int]()
    overlaps = [Counter(zip(parts, topics, strict=True)) for parts in earlier]

    def is_the_same(overlap: Counter[tuple[int, int]]) -> bool:
        return len(overlap) == len(sizes) == len({part for part, _ in overlap})

    for overlap in sorted(overlaps, key=is_the_same, reverse=True):
        for (part, topic), size in overlap.most_common():
            if min(part, topic) >= 0 and size > sizes[topic] / 2 and part not in ids.values():
                ids.setdefault(topic, part)
    return ids


def _distinct_name(label: Label, taken: set[str]) -> str:
    """A topic's name, with one more of its words if the user has a label of that name."""
    names = label.name, *(f"{label.name}, {x}" for x in label.about if x not in label.name)
    return next((name for name in names if name_key(name) not in taken), label.name)


def _ids_by_name(log: Log, names: Iterable[str], taken: Iterable[int] = ()) -> dict[str, int]:
    """The ids of those names that are known. Present names come before former ones."""
    state = log.state
    present = [(label.name, label.id) for label in state.labels.values()]
    renamed = [(name, id_) for id_, name in reversed(state.names.items())]
    original = [(part.name, part.id) for part in log.parts()]
    wanted, used, ids = {name_key(name): name for name in names}, set(taken), dict[str, int]()
    for name, id_ in [*present, *renamed, *original]:
        if name_key(name) in wanted and id_ not in used:
            ids[wanted.pop(name_key(name))] = id_
            used.add(id_)
    return ids
