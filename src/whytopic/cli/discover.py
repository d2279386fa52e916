"""`whytopic discover`."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from whytopic.cli.cluster import Cluster
from whytopic.cli.console import note
from whytopic.cli.files import InputOptions, OutputOptions
from whytopic.cli.passages import Unit
from whytopic.cli.reporting import ReportFlags
from whytopic.cli.results import Results, with_languages
from whytopic.cli.settings import ModelFile, ModelOptions
from whytopic.cli.summaries import Breakdowns, Tally
from whytopic.cli.topic_options import Edits, TopicOptions
from whytopic.cli.topic_views import Views
from whytopic.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from whytopic import TopicModel


def discover(
    source: InputOptions,
    wanted: TopicOptions,
    destination: OutputOptions,
    reporting: ReportFlags,
    breakdowns: Breakdowns,
    unit: Unit,
    views: Views,
    edits: Edits,
    reading: ModelOptions,
    cluster: Cluster,
    model: ModelFile = None,
    save_classifier: Annotated[
        Path | None, Option(help="Save the topics as a classifier, for `classify --model`.")
    ] = None,
) -> None:
    """Find and name the topics of a corpus."""
    from whytopic.estimator import fit_quietly

    if edits.update and not model:
        raise InputError("--update adds the texts to a saved model. Give it with --model.")
    cluster.refuse(
        report=reporting.report, charts=reporting.charts, **breakdowns.wanted, **vars(unit)
    )
    table = cluster.open(source, destination)
    inputs = model, wanted.labels_file, *(reading.extend or ())
    destination.check(table, reporting.report, save_classifier, inputs=inputs)
    found = wanted.topic_model(reading, model, is_email=table.is_email)
    rows = unit.rows(table, destination, email=found.email)
    axes = unit.axes(rows, reporting.planned(rows, breakdowns))
    saves = reporting.is_wanted or bool(save_classifier)
    with cluster.writing_results(rows, destination, shows_rows=False, saves=saves) as writer:
        sample = table.texts(reading.sample(table))
        if not model:
            fit_quietly(found, sample)
        found = edits.apply(found, sample)
        earlier = _earlier_sizes(found) if edits.update else Counter()

        def answer(batch: "pl.DataFrame") -> Results:
            return found.result_columns(rows.text_series(batch))

        in_full = breakdowns.with_label_columns(found, answer)
        if destination.language_column:
            in_full = partial(with_languages, found, rows, in_full)
        writer.stream(found, in_full)
        found.recount(earlier + writer.counts, sample)
        if tally := axes and Tally(found, rows, axes, breakdowns):
            writer.sheets.update(tally.sheets())
        if destination.save:
            found.save(destination.save)
        if save_classifier:
            found.to_classifier().save(save_classifier)
    views.show(found, stderr=destination.is_piped)
    if tally:
        tally.show(with_counts=False, stderr=destination.is_piped)
        reporting.write(tally)
    if writer.counts[-1]:
        note(f"{writer.counts[-1]:,} texts get no topic, and the id -1{writer.why_skipped()}.")


def _earlier_sizes(found: "TopicModel") -> Counter[int]:
    """How many texts each topic had before it learned from this file's sample."""
    return Counter({t.id: t.size for t in found.topics_}) - Counter(found.labels_.tolist())
