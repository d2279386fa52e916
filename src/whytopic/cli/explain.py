"""`whytopic explain`, `whytopic describe` and `whytopic info`."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import whytopic
from whytopic.cli.console import AsJson, printable
from whytopic.cli.settings import LabelOptions, ModelFile, ModelOptions, id_or_name, refuse
from whytopic.errors import InputError


def explain(
    text: Annotated[str, Argument(help="The text, or - to read it from standard input.")],
    labelling: LabelOptions,
    reading: ModelOptions,
    label: Annotated[
        str | None, Option(help="Explain this label or topic, not the best one.")
    ] = None,
    against: Annotated[
        str | None, Option(help="Compare with this label or topic: give the words that part them.")
    ] = None,
    sentiment: Annotated[
        bool, Option("--sentiment", help="Explain its sentiment, and no topic.")
    ] = False,
    question: Annotated[str | None, Option(help="With --sentiment, what the text answers.")] = None,
    model: ModelFile = None,
    as_json: AsJson = False,
) -> None:
    """Say why a text gets its topic."""
    from whytopic.classify.classifier import Classifier
    from whytopic.io.files import decode
    from whytopic.io.models import read_about

    refuse("{flag} teaches a fit, and this command makes none.", encoder=reading.encoder)
    text = decode(sys.stdin.buffer.read()) if text == "-" else text
    explanations: Sequence[whytopic.Explanation]
    if sentiment:
        others = {"labels": labelling.given(), "label": label, "against": against, "model": model}
        refuse("--sentiment explains the whole text. Leave out {flag}.", **others)
        explanations = [whytopic.SentimentModel(question).explain(text)]
    elif question:
        raise InputError("--question applies to sentiment. Add --sentiment.")
    elif model and read_about(model).get("kind") == "TopicModel":
        labelling.refuse_with_model()
        topic, rival = (id_or_name(name) if name else None for name in (label, against))
        explanations = [
            reading.saved(model, whytopic.TopicModel).explain(text, topic, against=rival)
        ]
    else:
        classifier = labelling.classifier(Classifier, reading, model)
        is_open = classifier.multi_label and not label
        ids = classifier.decide([text]).selected()[0] if is_open else []
        given = [classifier.topic_names[id_] for id_ in ids]
        names: Sequence[str | None] = [name for name in given if name != against] or [label]
        explanations = [classifier.explain(text, name, against=against) for name in names]
    for why in explanations:
        print(json.dumps(why.to_dict()) if as_json else printable(str(why)))


def describe(
    labelling: LabelOptions,
    reading: ModelOptions,
    names: Annotated[
        list[str] | None, Argument(help="The labels to show.  [default: all]", show_default=False)
    ] = None,
    model: ModelFile = None,
    as_json: AsJson = False,
) -> None:
    """Show what labels were taken to mean."""
    from whytopic.classify.classifier import Classifier

    refuse("{flag} teaches a fit, and this command makes none.", encoder=reading.encoder)
    if names and not (model or labelling.given()):
        labelling, names = replace(labelling, labels=names), None
    classifier = labelling.classifier(Classifier, reading, model)
    for name in names or classifier.topic_names.values():
        description = classifier.describe(name)
        print(json.dumps(asdict(description)) if as_json else printable(str(description)))


def info(model: Annotated[Path, Argument(help="A saved model.")], as_json: AsJson = False) -> None:
    """Show how a saved model was made, so that a result can be cited and rerun."""
    from whytopic.io.models import read_about

    about = read_about(model)
    if as_json:
        print(json.dumps(about))
        return
    pack, fitted = about["pack"], "fitted" if about["fitted"] else "not fitted"
    lines = [
        f"{about['kind']}, {fitted}, model format {about['format']}",
        "made with: " + ", ".join(f"{name} {number}" for name, number in about["versions"].items()),
        f"pack: {pack['name']} ({pack['language']}), checksum {pack['checksum']}",
        *(f"  {credit['name']}: {credit['licence']}" for credit in pack["credits"]),
        "settings:",
        *(f"  {name} = {value}" for name, value in about["settings"].items()),
    ]
    print(printable("\n".join(lines)))
