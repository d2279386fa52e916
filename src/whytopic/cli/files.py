"""The options for the file that is read and the files that are written."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from whytopic.cli.examples import refuse_to_replace_answers
from whytopic.cli.questions import by_question
from whytopic.cli.settings import OptionGroup, refuse
from whytopic.errors import InputError
from whytopic.io.atomic import check_writable, real_path
from whytopic.io.options import FORMATS, ReadOptions

if TYPE_CHECKING:
    from whytopic.io.table import Table


@dataclass(frozen=True)
class InputOptions(OptionGroup, panel="Input"):
    file: Annotated[str, Argument(help="A file or a folder of texts, or - for standard input.")]
    text_column: Annotated[
        list[str] | None, Option(help="The column of texts. Repeat it to join several.")
    ] = None
    question_column: Annotated[
        list[str] | None,
        Option(help="The column of an open question. Repeat it to code and count each on its own."),
    ] = None
    format: Annotated[
        str | None, Option(help=f"Where the extension does not say: {', '.join(FORMATS)}.")
    ] = None
    sheet: Annotated[str | None, Option(help="A workbook's sheet, by name or number.")] = None
    delimiter: Annotated[str | None, Option(help="What parts a CSV file's cells.")] = None
    encoding: Annotated[str | None, Option(help="A text file's encoding.")] = None
    header_row: Annotated[
        int | None, Option(help="The row of column names, from 1; 0 for none.")
    ] = None

    def open(self, *, texts: bool = True) -> "Table":
        from whytopic.io.reading import open_table

        parsing = self.format, self.sheet, self.delimiter, self.encoding, self.header_row
        if self.question_column:
            refuse("Give --question-column or {flag}, not both.", text_column=self.text_column)
        columns = tuple(self.question_column or self.text_column or ())
        table = open_table(self.file, ReadOptions(columns, *parsing))
        try:
            if texts:  # a doubt about the column stops us before the long work
                table.text_columns  # noqa: B018
        except InputError as error:
            raise InputError(error, " --question-column codes each on its own.") from error
        return by_question(table) if self.question_column else table


@dataclass(frozen=True)
class OutputOptions(OptionGroup, panel="Output"):
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="Write the rows with their topics; the extension picks the format.",
        ),
    ] = None
    overwrite_input: Annotated[
        bool, Option("--overwrite-input", help="Let --output replace the input file.")
    ] = False
    save: Annotated[Path | None, Option(help="Save the model, for --model.")] = None

    @property
    def is_piped(self) -> bool:
        """Whether standard output carries the rows, and so has no room for tables."""
        return str(self.output) == "-" or (self.output is None and not sys.stdout.isatty())

    def check(
        self, table: "Table", *others: Path | None, inputs: tuple[Path | None, ...] = ()
    ) -> None:
        """Refuse, before the long work, files that cannot be written or would replace another."""
        taken = [real_path(path) for path in inputs if path]
        for path in filter(None, (self.output, self.save, *others)):
            if str(path) == "-":
                continue
            is_input = table.is_read_from(path)
            may_replace = path is self.output and not table.source.question_column
            if real_path(path) in taken or (is_input and not may_replace):
                raise InputError(f"This run already uses {path}. Choose another name.")
            if table.would_read(path):
                raise InputError(
                    f"{path} is inside the input folder, and would be read as input next time. "
                    "Choose a place outside it."
                )
            check_writable(path)
            if not is_input:
                refuse_to_replace_answers(path, table)
            taken.append(real_path(path))
