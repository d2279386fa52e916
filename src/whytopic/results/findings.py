"""Findings in words, for the terminal and the report."""

from collections.abc import Mapping
from typing import Any

from whytopic.results.changes import Changes

Row = Mapping[str, Any]

BY_PASSAGE = "The texts are long, so shares over time are of their passages."


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def change_in_words(row: Row, changes: Changes, column: str | None) -> str:
    """What follows a topic's name. `column` names the groups whose mix is checked."""
    (before, after), margin = _figures(row, "before", "after")
    figures = f"{before} {changes.before}, and {after} {changes.after} ({margin})"
    groups = f"“{column}”" if column else "the groups"
    if changes.holds_constant:
        return f"is {row['direction']} with {groups} held constant: {figures}."
    if not row.get("due_to_mix"):
        return f"is {row['direction']}: {figures}."
    first, last = _apart(row["before_within"], row["after_within"])
    return (
        f"seems to be {row['direction']}, but the mix of {groups} explains it. It has {figures}. "
        f"With the mix held constant, it goes from {first} to {last}."
    )


def difference_in_words(row: Row, group: str) -> str:
    """What follows a topic's name."""
    (share, others), margin = _figures(row, "share", "others")
    degree = "more" if row["direction"] == "higher" else "less"
    return f"is {degree} common in “{group}”: {share} against {others} elsewhere ({margin})."


def _figures(row: Row, *names: str) -> tuple[tuple[str, str], str]:
    """Two shares, corrected where they can be, and what to say of their difference."""
    corrected = [row.get(f"corrected_{name}") for name in names]
    if corrected[0] is not None and corrected[1] is not None:
        return _apart(corrected[0], corrected[1]), "corrected"
    ends = sorted(100 * abs(row[end]) for end in ("low", "high"))
    least, most = (f"{end:.{int(end < 1)}f}" for end in ends)
    return _apart(row[names[0]], row[names[1]]), f"by {least} to {most} points"


def _apart(one: float, other: float) -> tuple[str, str]:
    """Two shares, with a decimal where whole percents would hide their difference."""
    if abs(one - other) < 0.02:
        return f"{one:.1%}", f"{other:.1%}"
    return percent(one), percent(other)
