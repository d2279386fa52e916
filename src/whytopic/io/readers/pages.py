"""The text that a reader sees in an HTML page."""

import re
from html.parser import HTMLParser

_HIDDEN = frozenset({"script", "style", "template", "noscript", "svg", "nav"})
_BLOCKS = re.compile(
    "p|div|br|hr|h[1-6]|li|ul|ol|d[dlt]|t[dhr]|table|caption|title|pre|blockquote|section|article"
    "|header|footer|aside|main|figure|figcaption|address|option|button|summary|body"
)


def visible_text(html: str) -> str:
    """A line for each paragraph, heading or cell."""
    page = _Page()
    page.feed(html.replace("<![", "<!"))  # Word's <![if ...]> sections stop Python's parser
    page.close()
    lines = (" ".join(line.split()) for line in "".join(page.parts).split("\n"))
    return "\n".join(filter(None, lines))


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._hidden_depth = 0

    def handle_starttag(self, tag: str, attrs: object, step: int = 1) -> None:
        self._hidden_depth = max(self._hidden_depth + step * (tag in _HIDDEN), 0)
        if _BLOCKS.fullmatch(tag):
            self.parts.append("\n")

    def handle_endtag(self, tag: str) -> None:
        self.handle_starttag(tag, (), step=-1)

    def handle_data(self, data: str) -> None:
        if not self._hidden_depth:
            self.parts.append(data.replace("\n", " "))
