"""Option groups that commands share, and those that choose the model."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, get_args

from typer import Option
from typer.models import OptionInfo

import whytopic
from whytopic.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from whytopic import Knowledge, Label
    from whytopic.classify.classifier import Classifier
    from whytopic.io.table import Table
    from whytopic.predictor import Predictor

E = TypeVar("E", bound="Predictor")
C = TypeVar("C", bound="Classifier")

_COMMANDS = {"TopicClassifier": "classify", "TopicModel": "discover"}

Fit = Annotated[
    bool, Option(help="Learn from the file's own texts first.", rich_help_panel="Model")
]
ModelFile = Annotated[
    Path | None, Option("--model", help="Use a saved model.", rich_help_panel="Model")
]


class OptionGroup:
    """The base of dataclasses whose fields are Typer options."""

    def __init_subclass__(cls, panel: str | None = None) -> None:
        """`panel` is the heading that `--help` lists them under."""
        for annotation in inspect.get_annotations(cls).values():
            if isinstance(option := get_args(annotation)[1], OptionInfo):
                option.rich_help_panel = panel


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Expand each `OptionGroup` parameter of a command into the group's fields."""
    groups: dict[str, type[OptionGroup]] = {}
    parameters: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        if inspect.isclass(parameter.annotation) and issubclass(parameter.annotation, OptionGroup):
            groups[name] = parameter.annotation
            parameters += inspect.signature(parameter.annotation).parameters.values()
        else:
            parameters.append(parameter)

    @functools.wraps(command)
    def run(**values: Any) -> None:
        for name, group in groups.items():
            fields = inspect.signature(group).parameters
            values[name] = group(**{field: values.pop(field) for field in fields})
        command(**values)

    keywords = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def refuse(message: str, **options: object) -> None:
    """Stop if one of these options was given. Its flag fills the message's `{flag}`."""
    for name, value in options.items():
        if value:
            raise InputError(message.format(flag="--" + name.replace("_", "-")))


def split(values: list[str] | None) -> list[str]:
    """The items of an option that may be repeated, and may have several items between commas."""
    return [item.strip() for value in values or () for item in value.split(",")]


def id_or_name(topic: str) -> int | str:
    return int(topic) if topic.strip().isdecimal() else topic.strip()


@dataclass(frozen=True)
class PackOptions(OptionGroup, panel="Model"):
    knowledge: Annotated[
        str | None, Option(help="A pack's name or folder.  [default: the built-in English pack]")
    ] = None
    extend: Annotated[
        list[Path] | None, Option(help="Add your own edges: a table of term, relation, term.")
    ] = None

    def load(self, model: Path | None = None) -> "Knowledge | str | None":
        """The value for an estimator's `knowledge`. A saved model knows which pack to extend."""
        if not self.extend:
            return self.knowledge
        from whytopic.io.models import read_about
        from whytopic.knowledge.home import EXTENDED

        base = self.knowledge
        if model and not base:
            base = read_about(model)["pack"]["name"].removesuffix(EXTENDED)
        return whytopic.Knowledge.load(base).extend(*self.extend)


@dataclass(frozen=True)
class ModelOptions(PackOptions, panel="Model"):
    ignore: Annotated[
        list[str] | None, Option(help="Words and phrases that never count, between commas.")
    ] = None
    email: Annotated[
        bool, Option("--email", help="Read only the subject and the writer's own words.")
    ] = False
    method: Annotated[
        str | None, Option(help="zeste or cstm, for the papers' methods as published.")
    ] = None
    encoder: Annotated[
        str | None,
        Option(help="A sentence-transformers model, by name or folder, to teach the fit."),
    ] = None
    seed: Annotated[int, Option(min=0, max=2**31 - 1, help="The seed of a fit.")] = 0

    def settings(self, *, is_email: bool = False) -> dict[str, Any]:
        """The parameters that both estimators take."""
        return {
            "knowledge": self.load(),
            "encoder": self.encoder,
            "ignore": tuple(filter(None, split(self.ignore))),
            "email": self.email or is_email,
            "random_state": self.seed,
        } | ({"method": self.method} if self.method else {})

    def sample(self, table: "Table") -> "pl.DataFrame":
        """The rows that a fit learns from."""
        from whytopic.learning.settings import SAMPLE_SIZE

        return table.sample(SAMPLE_SIZE, self.seed)

    def saved(self, path: Path, kind: type[E]) -> E:
        """A saved model, which must be of the kind that the command needs."""
        from whytopic.io.models import read_about
        from whytopic.predictor import restored

        refuse_with_model(self, "ignore", "email", "method", "encoder")
        if (found := read_about(path).get("kind")) in _COMMANDS and found != kind._KIND:
            raise InputError(f"{path} is a {found}. Use it with `whytopic {_COMMANDS[found]}`.")
        return restored(path, [kind], self.load(path))


@dataclass(frozen=True)
class LabelOptions(OptionGroup, panel="Labels"):
    labels: Annotated[
        list[str] | None,
        Option(help='Names between commas. Describe one as "RMA=return or refund; -exchange".'),
    ] = None
    labels_file: Annotated[
        Path | None,
        Option(help="A list or a table of labels, with words, descriptions or parents."),
    ] = None
    allow_other: Annotated[
        bool, Option("--allow-other", help="Give no label to a text about something else.")
    ] = False
    multi_label: Annotated[
        bool, Option("--multi-label", help="Give a text every label that fits it.")
    ] = False
    min_score: Annotated[
        float | None, Option(min=0, max=1, help="Give no label below this probability.")
    ] = None

    def given(self) -> "list[Label]":
        parts = (item.partition("=") for item in split(self.labels))
        labels = [whytopic.Label.described(name.strip(), words) for name, _, words in parts]
        return labels + (whytopic.read_labels(self.labels_file) if self.labels_file else [])

    def classifier(
        self, kind: type[C], reading: ModelOptions, model: Path | None, *, is_email: bool = False
    ) -> C:
        """A `TopicClassifier`, or the `Classifier` beneath it, which is quicker to import."""
        if model:
            self.refuse_with_model()
            classifier = reading.saved(model, kind)
            if self.min_score is not None:
                classifier.min_score, classifier.routing_ = self.min_score, None
            return classifier
        if not (labels := self.given()):
            raise InputError(
                'Give the labels, as in --labels "sport,politics", or a saved --model.'
            )
        return kind(
            labels,
            allow_other=self.allow_other,
            multi_label=self.multi_label,
            min_score=self.min_score,
            **reading.settings(is_email=is_email),
        )

    def refuse_with_model(self) -> None:
        refuse_with_model(self, "labels", "labels_file", "allow_other", "multi_label")


def refuse_with_model(group: OptionGroup, *names: str) -> None:
    given = {name: getattr(group, name) for name in names}
    refuse("A saved model has its own settings. Leave out {flag} or --model.", **given)
