"""`whytopic papers` and `whytopic study`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from whytopic.cli.console import printable, showing_progress
from whytopic.cli.evaluate import EntailmentOptions
from whytopic.cli.settings import OptionGroup, PackOptions, split

if TYPE_CHECKING:
    from whytopic.evaluate import Corpus
    from whytopic.evaluate.tables import ResultTable

AsMarkdown = Annotated[bool, Option("--markdown", help="Print Markdown tables.")]


@dataclass(frozen=True)
class Corpora(OptionGroup):
    paths: Annotated[
        list[Path], Argument(help="Labelled files, or a folder that has the papers' corpora.")
    ]
    gold: Annotated[str, Option(help="The column of right labels.")] = "label"
    sample: Annotated[
        int | None, Option(min=10, help="Use a seeded sample of this many texts a corpus.")
    ] = None

    def read(self) -> "list[Corpus]":
        from whytopic.evaluate import read_corpora

        return [self._sampled(corpus) for corpus in read_corpora(self.paths, self.gold)]

    def _sampled(self, corpus: "Corpus") -> "Corpus":
        train = corpus.train and corpus.train.sample(self.sample)
        return replace(corpus.sample(self.sample), train=train)


def papers(
    corpora: Corpora,
    pack: PackOptions,
    entailing: EntailmentOptions,
    tables: Annotated[str, Option(help="Which tables, between commas.")] = "zeste,bootstrap,cstm",
    baselines: Annotated[
        bool, Option(help="Run the baselines that do not depend on the pack's graph or vectors.")
    ] = True,
    encoder: Annotated[
        str | None, Option(help="Bootstrap this Hugging Face encoder from ZeSTE; it is slow.")
    ] = None,
    seeds: Annotated[int, Option(min=1, help="Keep the best topic model of this many.")] = 5,
    markdown: AsMarkdown = False,
) -> None:
    """Rerun ZeSTE's two tables and CSTM's Table 1, beside the published figures."""
    from whytopic.classify.student import Training
    from whytopic.evaluate import papers_tables

    results = papers_tables(
        corpora.read(),
        pack.load(),
        tables=split([tables]),
        baselines=baselines,
        entailment=entailing.load(),
        student=Training(encoder) if encoder else None,
        seeds=seeds,
    )
    while True:
        with showing_progress():
            table = next(results, None)
        if table is None:
            return
        _print(table, markdown)


def study(
    corpora: Corpora,
    knowledge: Annotated[
        list[str] | None,
        Option(help="A pack to try; repeat it for several.  [default: the built-in English pack]"),
    ] = None,
    plot: Annotated[Path | None, Option(help="Draw the results to an SVG, PNG or PDF.")] = None,
    seeds: Annotated[int, Option(min=1, help="Average CSTM over this many seeds.")] = 3,
    markdown: AsMarkdown = False,
) -> None:
    """Try the settings of ZeSTE and CSTM, one at a time."""
    from whytopic.evaluate import study_settings
    from whytopic.evaluate.papers.study import check_plot

    if plot:
        check_plot(plot)
    with showing_progress():
        result = study_settings(corpora.read(), knowledge or [None], seeds=seeds)
    _print(result.tables()[0], markdown)
    if plot:
        result.plot(plot)


def _print(table: "ResultTable", markdown: bool) -> None:
    print(printable(table.markdown() if markdown else str(table)), end="\n\n", flush=True)
