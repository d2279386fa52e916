"""Evaluation results as printable tables."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True, repr=False)
class ResultTable:
    """A titled table of cells that are ready to print."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def markdown(self) -> str:
        rows = [self.columns, ["---"] * len(self.columns), *self.rows]
        lines = [f"| {' | '.join(cell.replace('|', '/') for cell in row)} |" for row in rows]
        return "\n\n".join(filter(None, [f"### {self.title}", "\n".join(lines), self.note]))

    def __repr__(self) -> str:
        rows = [self.columns, *self.rows]
        widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        lines = ["  " + "  ".join(map(str.ljust, row, widths)) for row in rows if any(row)]
        return "\n".join(filter(None, [self.title, *map(str.rstrip, lines), self.note]))


@dataclass(frozen=True, repr=False)
class Tabulated:
    """Results that print as tables, and turn into plain data."""

    def tables(self) -> list[ResultTable]:
        """The tables that are printed."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """Every field, as data that `json` can write."""
        return asdict(self)

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.tables()))


def cell(figure: Any, form: str = ".3f") -> str:
    return "" if figure is None else format(figure, form)
