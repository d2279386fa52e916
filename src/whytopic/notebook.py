"""HTML views of explanations and models, for notebooks. They need no script."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING

from whytopic.errors import InputError

if TYPE_CHECKING:
    from whytopic import TopicClassifier, TopicModel
    from whytopic.explanation.explanation import Explanation, Highlight

_ROWS = 50
_WORDS = 10
_FAINTEST = 0.06  # of the strongest term
_BLUE = "63, 127, 219"


def explanation_html(why: "Explanation") -> str:
    strongest = max((abs(item.contribution) for item in why.evidence), default=1)
    text = "".join(_highlighted(segment, strongest) for segment in why.highlights())
    rows = [
        [f"{amount:+.3g}", re.sub(r"\[(.*?)\]", r"<b>\1</b>", _plain(reason))]
        for amount, reason in why.lines()
    ]
    passage = "white-space: pre-line; line-height: 1.8; max-height: 20em; overflow-y: auto"
    return _block(
        why.headline,
        f'<p dir="auto" style="{passage}">{text}</p>',
        _table([], rows),
        f"<p>{_plain(why.note)}</p>" if why.note else "",
    )


def classifier_html(classifier: "TopicClassifier") -> str:
    try:
        names, state = classifier.classes_, "fitted" if classifier.model.learned else "not fitted"
        described = [classifier.describe(name, _WORDS) for name in names[:_ROWS]]
    except InputError as error:
        return _block("TopicClassifier", f"<p>{_plain(str(error))}</p>")
    rows = [
        [
            f"<b>{_plain(label.label)}</b>",
            *(_plain(", ".join(x)) for x in (label.terms, label.words)),
        ]
        for label in described
    ]
    table = _table(["label", "read as", "strongest words"], rows, len(names))
    return _block(f"TopicClassifier, {state}", table)


def topic_model_html(model: "TopicModel") -> str:
    if not hasattr(model, "topics_"):
        return _block("TopicModel, not fitted")
    topics = model.topics_
    largest = max(1, *(topic.size for topic in topics))
    rows = [
        [
            str(topic.id),
            f"<b>{_plain(topic.name)}</b>",
            f'<span style="white-space: nowrap">{_bar(topic.size / largest)} {topic.size:,}</span>',
            _plain(", ".join(topic.words)),
        ]
        for topic in topics[:_ROWS]
    ]
    return _block("TopicModel", _table(["id", "name", "texts", "words"], rows, len(topics)))


def _plain(text: str) -> str:
    """A notebook would typeset what stands between two dollar signs in one element."""
    return escape(text).replace("$", "<span>$</span>").encode(errors="replace").decode()


def _highlighted(segment: "Highlight", strongest: float) -> str:
    strength = segment.contribution / strongest
    if abs(strength) < _FAINTEST:
        return _plain(segment.text)
    style = f"background: rgba({_BLUE}, {0.05 + 0.42 * strength:.2f}); border-radius: 4px"
    if strength < 0:
        style = "background: none; text-decoration: underline dotted #d6504a 2px"
    settings = (
        f'title="{segment.contribution:+.3g}" style="color: inherit; padding: 0 2px; {style}"'
    )
    return f"<mark {settings}>{_plain(segment.text)}</mark>"


def _bar(share: float) -> str:
    style = (
        f"display: inline-block; width: {60 * share:.0f}px; height: 8px; background: rgb({_BLUE})"
    )
    return f'<span style="{style}"></span>'


def _table(names: Sequence[str], rows: Sequence[Sequence[str]], total: int = 0) -> str:
    def line(tag: str, cells: Iterable[str]) -> str:
        style = "text-align: left; padding: 3px 8px"
        return "<tr>" + "".join(f'<{tag} style="{style}">{c}</{tag}>' for c in cells) + "</tr>"

    lines = [line("th", names)] * bool(names) + [line("td", row) for row in rows]
    more = f"<p>and {total - len(rows):,} more</p>" * (total > len(rows))
    return f"<table>{''.join(lines)}</table>{more}"


def _block(title: str, *parts: str) -> str:
    heading = f"<p><b>{_plain(title)}</b></p>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{heading}{"".join(parts)}</div>'
