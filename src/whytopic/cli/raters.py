"""`whytopic forms` and `whytopic ratings`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from whytopic.cli.console import AsJson, note, showing_progress
from whytopic.cli.evaluate import TopicCount, show, topic_model
from whytopic.cli.files import InputOptions
from whytopic.cli.settings import ModelOptions, split


def forms(
    source: InputOptions,
    reading: ModelOptions,
    output: Annotated[Path, Option("--output", "-o", help="A new folder for the forms and key.")],
    model: Annotated[
        list[Path] | None, Option(help="A saved topic model; repeat it.  [default: fit one]")
    ] = None,
    topics: TopicCount = None,
    baselines: Annotated[
        bool, Option("--baselines", help="Add CSTM, K-Means, LDA and NMF, fitted on the file.")
    ] = False,
    labels: Annotated[
        list[str] | None, Option(help="The labels that raters choose from, between commas.")
    ] = None,
    gold: Annotated[str | None, Option(help="A column to take those labels from.")] = None,
    raters: Annotated[int, Option(min=1, max=1000, help="Each two get the same form.")] = 12,
    questions: Annotated[int, Option(min=1, max=100, help="For each model and task.")] = 4,
) -> None:
    """Write blind forms on which people judge topic models."""
    from whytopic.evaluate import write_forms
    from whytopic.evaluate.comparison import fit_baselines
    from whytopic.evaluate.gold import distinct, read_column
    from whytopic.evaluate.human.forms import check_folder
    from whytopic.io.columns import free_names
    from whytopic.text.corpus import as_texts

    check_folder(output)
    table = source.open()
    sample = reading.sample(table)
    texts, choices = as_texts(table.texts(sample)), list(filter(None, split(labels)))
    if gold:
        choices += distinct(read_column(table.strings(sample, gold), known=choices))
    with showing_progress():
        fitted = [topic_model(table, topics, reading, path) for path in model or ()]
        fitted = fitted or [topic_model(table, topics, reading, None)]
        others = fit_baselines(fitted[0], texts) if baselines else {}
        names = free_names([path.stem for path in model or ()] or ["whytopic"], others)
        models = dict(zip(names, fitted, strict=True)) | others
        write_forms(
            models,
            texts,
            output,
            labels=choices,
            raters=raters,
            questions=questions,
            seed=reading.seed,
        )
    if not choices:
        note("The forms have no labelling task: it needs --labels or --gold.")
    note(
        f"Send each rater one file from {output / 'forms'}, and keep the key to yourself.\n"
        f"Put what they send back in {output / 'answers'}, then run: whytopic ratings {output}"
    )


def ratings(
    folders: Annotated[list[Path], Argument(help="Folders written by `whytopic forms`.")],
    as_json: AsJson = False,
) -> None:
    """Score the forms that raters sent back."""
    from whytopic.evaluate import score_forms

    show({"report": score_forms(*folders)}, as_json)
