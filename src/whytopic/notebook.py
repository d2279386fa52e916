"""HTML views of explanations and models, for notebooks. They need no script.

They take plain data, so that this module depends on none of the classes that it shows.
"""

import re
from collections.abc import Iterable, Sequence
from html import escape

ROWS = 50
WORDS = 10
_FAINTEST = 0.06  # of the strongest term
_BLUE = "63, 127, 219"


def explanation_html(
    headline: str,
    segments: Sequence[tuple[str, float]],
    strongest: float,
    lines: Sequence[tuple[float, str]],
    note: str | None,
) -> str:
    """The text's segments, shaded by their contributions, over the lines of the score."""
    text = "".join(_highlighted(*segment, strongest) for segment in segments)
    rows = [
        [f"{amount:+.3g}", re.sub(r"\[(.*?)\]", r"<b>\1</b>", _plain(reason))]
        for amount, reason in lines
    ]
    passage = "white-space: pre-line; line-height: 1.8; max-height: 20em; overflow-y: auto"
    return _block(
        headline,
        f'<p dir="auto" style="{passage}">{text}</p>',
        _table([], rows),
        f"<p>{_plain(note)}</p>" if note else "",
    )


def labels_html(
    title: str, labels: Sequence[tuple[str, Sequence[str], Sequence[str]]], total: int
) -> str:
    """The first of so many labels, each as its name, its terms and its strongest words."""
    rows = [
        [f"<b>{_plain(name)}</b>", _plain(", ".join(terms)), _plain(", ".join(words))]
        for name, terms, words in labels
    ]
    return _block(title, _table(["label", "read as", "strongest words"], rows, total))


def topics_html(topics: Sequence[tuple[int, str, int, Sequence[str]]]) -> str:
    """Each topic comes as its id, name, size and words."""
    largest = max(1, *(size for _, _, size, _ in topics))
    rows = [
        [
            str(id_),
            f"<b>{_plain(name)}</b>",
            f'<span style="white-space: nowrap">{_bar(size / largest)} {size:,}</span>',
            _plain(", ".join(words)),
        ]
        for id_, name, size, words in topics[:ROWS]
    ]
    return _block("TopicModel", _table(["id", "name", "texts", "words"], rows, len(topics)))


def message_html(title: str, message: str = "") -> str:
    return _block(title, f"<p>{_plain(message)}</p>" if message else "")


def _plain(text: str) -> str:
    """A notebook would typeset what stands between two dollar signs in one element."""
    return escape(text).replace("$", "<span>$</span>").encode(errors="replace").decode()


def _highlighted(text: str, contribution: float, strongest: float) -> str:
    strength = contribution / strongest
    if abs(strength) < _FAINTEST:
        return _plain(text)
    style = f"background: rgba({_BLUE}, {0.05 + 0.42 * strength:.2f}); border-radius: 4px"
    if strength < 0:
        style = "background: none; text-decoration: underline dotted #d6504a 2px"
    settings = f'title="{contribution:+.3g}" style="color: inherit; padding: 0 2px; {style}"'
    return f"<mark {settings}>{_plain(text)}</mark>"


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
