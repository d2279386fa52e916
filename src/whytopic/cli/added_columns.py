"""The options that add columns to the output."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Option

from whytopic.cli.settings import OptionGroup

if TYPE_CHECKING:
    from whytopic.results.columns import Columns


@dataclass(frozen=True)
class AddedColumns(OptionGroup, panel="Added columns"):
    """Each field is the one of the same name in `Columns`."""

    label_columns: Annotated[
        bool, Option("--label-columns", help="Add a column of 0 and 1 for each label or topic.")
    ] = False
    skip_reasons: Annotated[
        bool, Option("--skip-reasons", help="Add a column that says why a row was not read.")
    ] = False
    language_column: Annotated[
        bool, Option("--language-column", help="Add each row's language, as a code such as de.")
    ] = False

    def columns(self) -> "Columns":
        from whytopic.results.columns import Columns

        return Columns(**vars(self))


@dataclass(frozen=True)
class ClassifierColumns(AddedColumns, panel="Added columns"):
    why: Annotated[
        bool, Option("--why", help="Add each row's strongest words and its runner-up.")
    ] = False
    top: Annotated[int, Option(min=1, max=100, help="Give this many labels for each row.")] = 1
