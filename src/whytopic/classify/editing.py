"""Rename and merge a classifier's labels."""

from dataclasses import replace

from whytopic.classify.labels import Label, as_labels, merged_label


def relabelled(
    labels: tuple[Label, ...], ids: list[int], name: str
) -> tuple[tuple[Label, ...], list[int]]:
    """The labels with those of these ids as one of this name, and each old label's new id."""
    names = [name if id_ in ids else label.name for id_, label in enumerate(labels)]
    new_name = {label.name: new for label, new in zip(labels, names, strict=True)}
    kept = [label for id_, label in enumerate(labels) if id_ not in ids]
    kept.append(merged_label([labels[id_] for id_ in ids], name))
    new = as_labels([replace(x, parent=x.parent and new_name[x.parent]) for x in kept])
    new_ids = {label.name: id_ for id_, label in enumerate(new)}
    return new, [new_ids[name] for name in names]
