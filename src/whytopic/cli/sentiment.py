"""`--sentiment` and `--about`, and the options that say how the texts are to be read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from whytopic.cli.console import note
from whytopic.cli.settings import OptionGroup, refuse
from whytopic.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from whytopic.io.table import Table
    from whytopic.opinion.opinions import Opinions
    from whytopic.opinion.question import Question

About = Annotated[
    Literal["complaints", "praise"] | None,
    Option(help="Find the topics of just those clauses.", rich_help_panel="Sentiment"),
]


@dataclass(frozen=True)
class SentimentOptions(OptionGroup, panel="Sentiment"):
    sentiment: Annotated[
        bool, Option("--sentiment", help="Count each topic's praise and complaints, with quotes.")
    ] = False
    question: Annotated[
        str | None,
        Option(
            help='What the texts answer, as "What could be better?"; or praise, complaints or '
            "none.  [default: the text column's heading]"
        ),
    ] = None
    ratings: Annotated[
        str | None,
        Option(help="Learn from this column: ratings, or positive, negative and neutral."),
    ] = None
    rating_scale: Annotated[
        tuple[int, int] | None,
        Option(metavar="WORST BEST", help="The ends of the scale of --ratings."),
    ] = None

    def opinions(
        self,
        table: "Table",
        sample: "Callable[[], pl.DataFrame]",
        *,
        adapts: bool,
        about: str | None = None,
    ) -> "Opinions | None":
        """How to read the table's sentiment. `adapts` says whether to learn from its texts."""
        if not self.ratings:
            refuse("{flag} applies to --ratings. Name that column.", rating_scale=self.rating_scale)
        if not (self.sentiment or about):
            refuse("{flag} applies to sentiment. Add --sentiment.", **vars(self))
            return None
        from whytopic.opinion.model import SentimentModel
        from whytopic.opinion.opinions import Opinions, stated

        if not (adapts or self.ratings or table.source.question_column):  # no sample is needed
            return Opinions(SentimentModel(self._question(table)), about)
        rows = _with_answers(table, self.ratings, sample()) if self.ratings else sample()
        model = SentimentModel(self._question(table, rows))
        if not self.ratings:
            return Opinions(model.fit(table.texts(rows)) if adapts else model, about)
        texts, answers = table.texts(rows), table.strings(rows, self.ratings)
        model.fit(texts, answers, rating_scale=self.rating_scale)
        return Opinions(model, about, stated(texts, answers))

    def _question(self, table: "Table", rows: "pl.DataFrame | None" = None) -> "Question":
        """The question, or that of each of these rows. The user is told what is assumed."""
        from whytopic.opinion.question import assumed, assumption

        if (column := table.source.question_column) and rows is not None:
            refuse(
                "Each --question-column is its own question. Leave out {flag}.",
                question=self.question,
            )
            for asked in rows[column].unique(maintain_order=True):
                note(assumption(asked))
            return rows[column]
        question, said = assumed(self.question, table.text_columns)
        remedy = (
            "--question-column reads each alone" if question is None else "--question gives another"
        )
        note(said, f" {remedy}." * (self.question is None))
        return question


def vague_words(texts: "Sequence[str | None]") -> list[str]:
    """Those that are to make no topic, such as "awful", and "hotel" in reviews of hotels."""
    from whytopic.opinion.verdicts import VERDICTS, subject_words

    if subjects := subject_words(texts):
        note(f"Words for the subject as a whole make no topic: {', '.join(subjects)}.")
    return [*VERDICTS, *subjects]


def remarks_in(
    table: "Table", rows: "pl.DataFrame", opinions: "Opinions", *, email: bool
) -> list[str | None]:
    """The complaints, or the praise, that topics are to be found in."""
    from whytopic.text.mail import clean_email

    texts, column, model = table.texts(rows), table.source.question_column, opinions.model
    model = model.asking(rows[column]) if column else model
    own = [clean_email(text or "") for text in texts] if email else texts
    if not (found := model.remarks(own, str(opinions.about))):
        raise InputError(f"The texts have no {opinions.about} in English. Leave out --about.")
    return list(found)


def _with_answers(table: "Table", column: str, sample: "pl.DataFrame") -> "pl.DataFrame":
    """The sample, with every row that has an answer unless they are ratings, which are many."""
    import polars as pl

    from whytopic.opinion.learning import is_answer
    from whytopic.opinion.polarity import are_named

    def has_answer(batch: pl.DataFrame) -> pl.Series:
        return pl.Series(map(is_answer, table.strings(batch, column)), dtype=pl.Boolean)

    if len(sample) < table.count():
        cells = table.strings(sample.filter(has_answer(sample)), column)
        if are_named(cells) or not cells:
            answered = (batch.filter(has_answer(batch)) for batch in table.batches())
            sample = pl.concat([sample.filter(~has_answer(sample)), *answered])
    if not has_answer(sample).any():
        raise InputError(f"The column {column!r} of {table.name} is empty. Fill it in.")
    return sample
