"""Add, rename and merge a classifier's labels."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from whytopic.classify.labels import Label, Labels, as_labels, merged_label
from whytopic.classify.method import Earlier, Task
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.results.cells import label_key
from whytopic.text.corpus import as_list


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


def with_labels(task: Task, more: Labels) -> Task:
    """The task with those of these labels that it lacks, and with any new words for the others."""
    if isinstance(more, Mapping):
        more = [Label.described(name, words) for name, words in more.items()]
    given = [x if isinstance(x, Label) else Label(x) for x in as_list(more, "labels")]
    described = {label_key(x.name): x for x in given if x.about or x.without}
    successors = [
        replace(old, about=new.about or old.about, without=new.without)
        if (new := described.get(label_key(old.name)))
        else old
        for old in task.labels
    ]
    known = {label_key(label.name) for label in task.labels}
    added = (label for label in given if label_key(label.name) not in known)
    return relisted(task, as_labels([*successors, *added]), successors)


def relisted(task: Task, labels: tuple[Label, ...], successors: Sequence[Label]) -> Task:
    """The task with other labels. Each of its own goes on as its successor among them."""
    if not task.earlier:
        return replace(task, labels=labels)
    # `allow_other` adds a topic, as do discarded ones. A new label named "Other" takes them over.
    extra = len(task.earlier.topics) - len(successors)
    new = replace(task, labels=labels, allow_other=task.allow_other or extra > 0)
    topics = [*map(labels.index, successors), *[new.catch_all or 0] * extra]
    reworded = []
    for topic in sorted(set(topics[: len(successors)]) - set(new.residual_topics)):
        olds = [old for old, to in zip(task.labels, topics, strict=False) if to == topic]
        label, old = labels[topic], merged_label(olds, olds[0].name)
        if (set(old.wording), set(old.without)) != (set(label.wording), set(label.without)):
            reworded.append((topic, replace(label, about=old.wording, without=old.without)))
    earlier = replace(task.earlier, topics=np.array(topics), reworded=tuple(reworded))
    return replace(new, earlier=earlier)


def merged_counts(earlier: Earlier, new: TopicTermCounts) -> TopicTermCounts:
    """The term counts of an earlier fit and a later one. In each, the last topic may be "none"."""
    old, none = earlier.term_counts, len(new) - 1
    assert old
    topics = np.append(np.minimum(earlier.topics, none), none)[: len(old)]
    both = replace(old.stacked(new), phrases=None).renumbered(np.append(topics, range(len(new))))
    if not (old.whole or new.whole):
        return both
    wholes = (x.whole or x.summed([list(range(len(x)))]) for x in (old, new))
    whole = replace(TopicTermCounts.stacked(*wholes), phrases=None).summed([[0, 1]])
    return replace(both, whole=whole)
