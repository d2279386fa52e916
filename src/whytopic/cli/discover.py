"""`whytopic discover`."""

from collections import Counter
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from whytopic.cli.added_columns import AddedColumns
from whytopic.cli.cluster import Cluster
from whytopic.cli.console import note
from whytopic.cli.files import InputOptions, OutputOptions
from whytopic.cli.llm import LlmOptions, name_topics_with
from whytopic.cli.passages import Unit
from whytopic.cli.reporting import ReportFlags
from whytopic.cli.sentiment import About, SentimentOptions, remarks_in, vague_words
from whytopic.cli.settings import ModelFile, ModelOptions
from whytopic.cli.summaries import Breakdowns, Tally, show_counted
from whytopic.cli.topic_options import Edits, TopicOptions
from whytopic.cli.topic_views import Views
from whytopic.errors import InputError

if TYPE_CHECKING:
    from whytopic import TopicModel
    from whytopic.results.totals import Totals


def discover(
    wanted: TopicOptions,
    source: InputOptions,
    destination: OutputOptions,
    unit: Unit,
    added: AddedColumns,
    tone: SentimentOptions,
    breakdowns: Breakdowns,
    reporting: ReportFlags,
    views: Views,
    edits: Edits,
    reading: ModelOptions,
    naming: LlmOptions,
    cluster: Cluster,
    about: About = None,
    model: ModelFile = None,
    save_classifier: Annotated[
        Path | None,
        Option(
            help="Save the topics as a classifier, for `classify --model`.",
            rich_help_panel="Output",
        ),
    ] = None,
) -> None:
    """Find and name the topics of a corpus."""
    from whytopic.coding import Coding
    from whytopic.estimator import fit_quietly

    if edits.update and not model:
        raise InputError("--update adds the texts to a saved model. Give it with --model.")
    cluster.refuse(
        report=reporting.report, charts=reporting.charts, **breakdowns.wanted, **vars(unit)
    )
    llm = naming.model()
    table = cluster.open(source, destination)
    inputs = model, wanted.labels_file, *(reading.extend or ())
    destination.check(table, reporting.report, save_classifier, inputs=inputs)
    _ = views.earlier  # before the long work, and before --save may replace it
    drawn = cache(partial(reading.sample, table))
    found = wanted.topic_model(reading, model, is_email=table.is_email)
    rows = unit.rows(table, destination, email=found.email)
    is_counted = bool(tone.sentiment or about) and unit.passages
    axes = unit.axes(rows, reporting.planned(rows, breakdowns, counts=is_counted))
    if llm:
        name_topics_with(llm, found)
    saves = reporting.is_wanted or bool(save_classifier)
    with cluster.writing_results(rows, destination, shows_rows=False, saves=saves) as writer:
        opinions = tone.opinions(table, drawn, adapts=not model, about=about)
        sample = table.texts(drawn())
        if about and not model:
            found.ignore = (*found.ignore, *vague_words(sample))
        if opinions and about:
            sample = remarks_in(table, drawn(), opinions, email=found.email)
        if not model:
            found.min_topic_size = wanted.least_size(drawn().height, table.count())
            fit_quietly(found, sample)
        found = edits.apply(found, sample)
        earlier = _earlier_sizes(found) if edits.update else Counter()
        coding = Coding(found, rows, added.columns(), axes=axes, opinions=opinions)
        tally = Tally(coding, axes, breakdowns) if axes else None
        writer.stream(coding, tally.add if tally else None)
        found._recount(earlier + writer.totals.topics, sample)
        if tally:
            writer.sheets.update(tally.sheets())
        if destination.save:
            found.save(destination.save)
        if save_classifier:
            found.to_classifier().save(save_classifier)
    views.show(found, _shares(found, writer.totals, tally, about), stderr=destination.is_piped)
    show_counted(coding, writer.totals, tally, with_counts=False, stderr=destination.is_piped)
    if tally:
        reporting.write(tally)
    if llm:
        note(f"{llm.name} was asked for {llm.sent:,} names.")
    if count := writer.totals.without_topic:
        note(f"{count:,} texts get no topic, and the id -1{writer.why_skipped()}.")


def _shares(
    found: "TopicModel", totals: "Totals", tally: Tally | None, about: str | None
) -> dict[int, float]:
    """Each topic's share of the answers, among which are those with no topic."""
    if tally and tally.axes.weight_column:
        return dict(tally.summary.counts.select("topic", "share").rows())
    if about:  # a text has a topic for each of its remarks
        answers = max(totals.rows - totals.unanswered, 1)
        return {topic.id: totals.topics[topic.id] / answers for topic in found.topics_}
    total = sum(topic.size for topic in found.topics_) + totals.without_topic - totals.unanswered
    return {topic.id: topic.size / max(total, 1) for topic in found.topics_}


def _earlier_sizes(found: "TopicModel") -> Counter[int]:
    """How many texts each topic had before it learned from this file's sample."""
    return Counter({t.id: t.size for t in found.topics_}) - Counter(found.labels_.tolist())
