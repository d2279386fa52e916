"""The options that name a language model, and what a command says of the texts that it sends."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Option

import whytopic
from whytopic.cli.console import note
from whytopic.cli.settings import OptionGroup
from whytopic.errors import InputError, require

if TYPE_CHECKING:
    from whytopic import LanguageModel, TopicModel
    from whytopic.classify.labellers import Asked

DEFAULT_BUDGET = 200
Budget = Annotated[
    int | None,
    Option(
        min=1,
        help=f"The most texts to ask the --llm about.  [default: {DEFAULT_BUDGET}]",
        rich_help_panel="Language model",
    ),
]

_POINTS_SHOWN = 5


@dataclass(frozen=True)
class LlmOptions(OptionGroup, panel="Language model"):
    llm: Annotated[
        str | None,
        Option(
            metavar="MODEL", help="A language model to send some texts to, for labels or names."
        ),
    ] = None
    llm_url: Annotated[
        str | None,
        Option(
            metavar="URL",
            help="Its server, such as http://localhost:11434/v1. A key goes in WHYTOPIC_LLM_KEY.",
        ),
    ] = None

    def model(self, budget: int | None = None) -> "LanguageModel | None":
        if not (self.llm or self.llm_url or budget):
            return None
        if not (self.llm and self.llm_url):
            raise InputError(
                "Give both the model and its server, as in "
                "--llm llama3.2 --llm-url http://localhost:11434/v1. There is no default."
            )
        require("openai", "llm")
        return whytopic.LanguageModel(self.llm, self.llm_url)


def name_topics_with(llm: "LanguageModel", found: "TopicModel") -> None:
    from whytopic.discover.topic import EXAMPLES

    found.namer = llm.name_topic
    note(
        f"Sending each topic's words and up to {EXAMPLES} of its texts to {llm.name} at {llm.url}."
    )


def note_asked(llm: "LanguageModel", asked: "Asked") -> None:
    unusable = sum(ids is None for ids in asked.answers.values())
    note(
        f"{llm.name} was asked about {len(asked.answers):,} texts ({llm.sent:,} were sent, and the "
        f"rest had stored answers). Learned: {len(asked.learned):,}. Not among the labels: "
        f"{unusable:,}. Overruled: {len(asked.answers) - len(asked.learned) - unusable:,}."
    )
    points = asked.curve[:: -(len(asked.curve) // _POINTS_SHOWN + 1)][::-1]
    curve = (
        f"{x.accuracy:.0%} after {x.answers:,}" for x in dict.fromkeys(asked.curve[:1] + points)
    )
    note(f"Estimated accuracy, by answers: {', '.join(curve)}.")
