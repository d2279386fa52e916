"""`--ray`: a command's long passes over its input, on a cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

from typer import Option

from whytopic.cli.console import showing_progress
from whytopic.cli.files import InputOptions, OutputOptions
from whytopic.cli.results import ResultWriter, note_written, writing_results
from whytopic.cli.settings import OptionGroup, refuse
from whytopic.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from whytopic.coding import Coding
    from whytopic.distributed.table import ClusterTable
    from whytopic.io.table import Table
    from whytopic.results.table import Results


@dataclass(frozen=True)
class Cluster(OptionGroup, panel="Cluster"):
    """The --ray option. Without it, each method works on this machine alone."""

    ray: Annotated[
        str | None,
        Option(
            metavar="ADDRESS",
            help="Work on a Ray cluster (HOST:PORT, auto or local), from one folder of Parquet "
            "files to a new one.",
        ),
    ] = None

    def refuse(self, **options: object) -> None:
        """Stop if one of these options, which work only on one machine, is given with --ray."""
        if self.ray is not None:
            refuse("{flag} works only on one machine. Leave out {flag} or --ray.", **options)

    def open(self, source: InputOptions, destination: OutputOptions) -> "Table":
        if self.ray is None:
            return source.open()
        from whytopic.distributed.table import ClusterTable, refuse_url

        self.refuse(overwrite_input=destination.overwrite_input)
        self.refuse(question_column=source.question_column)
        folder = _folder(destination)
        refuse_url(source.file)
        table = ClusterTable(source.open())
        table.check_output(folder)
        return table

    def writing_results(
        self, table: "Table", destination: OutputOptions, **options: bool
    ) -> AbstractContextManager[ResultWriter]:
        if self.ray is None:
            return writing_results(table, destination, **options)
        return _writing_on(self.ray, cast("ClusterTable", table), _folder(destination))


class _ClusterWriter(ResultWriter):
    def __init__(self, table: "ClusterTable", folder: Path) -> None:
        super().__init__(table, None)
        self.names: dict[str, str] = {}
        self._cluster, self._folder = table, folder

    def stream(
        self,
        coding: "Coding",
        keep: "Callable[[pl.DataFrame, Results], None] | None" = None,
        batches: "Iterable[pl.DataFrame] | None" = None,
    ) -> None:
        assert keep is None and batches is None  # `Cluster.refuse` has seen to that
        self._languages = coding.model._pack_languages
        self.names = self._cluster.write(coding.answer, self._folder, self._add).columns


@contextmanager
def _writing_on(address: str, table: "ClusterTable", folder: Path) -> Iterator[ResultWriter]:
    from whytopic.distributed import connect

    writer = _ClusterWriter(table, folder)
    with writer.noting_languages(), showing_progress(), connect(address):
        yield writer
    note_written(writer.totals.rows, folder, writer.names)


def _folder(destination: OutputOptions) -> Path:
    if destination.output is None or str(destination.output) == "-":
        raise InputError("--ray writes a new folder of Parquet files. Name it with --output.")
    return destination.output
