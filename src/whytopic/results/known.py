"""Answers that were given for texts, and that stand in place of a model's."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from whytopic.errors import InputError, WhytopicWarning
from whytopic.results.cells import SEPARATOR, Ids, read_answers
from whytopic.results.codebook import Codebook

if TYPE_CHECKING:
    from whytopic.io.table import Table

MODEL, USER = "model", "user"  # in the column `decided_by`

_CONFLICTS_SHOWN, _CHARACTERS_SHOWN = 3, 60


class Given(NamedTuple):
    """An answer, and who gave it."""

    topics: Ids
    by: str = USER
    score: float = 1.0  # a fallible labeller's answer is only as sure as the model is of it


@dataclass
class KnownAnswers:
    """The answers for a table. A text's copies share its answer, unless a row has its own."""

    by_text: dict[str, Given] = field(default_factory=dict)
    by_row: dict[int, Given] = field(default_factory=dict)

    def learn(self, answered: Sequence[tuple[int, str | None, Ids]], codebook: Codebook) -> None:
        """Take each text's commonest answer, from lines of a row, a text and its topics."""
        answers = majority_answers(((text, ids) for _, text, ids in answered), codebook)
        self.by_text |= {text: Given(ids) for text, ids in answers.items()}

    def keep_rows(self, answered: Iterable[tuple[int, str | None, Ids]]) -> None:
        """Let these rows keep their own answers, where their text has another or none."""
        given = ((row, text, Given(ids)) for row, text, ids in answered)
        self.by_row |= {row: x for row, text, x in given if self.by_text.get(text or "") != x}

    def __bool__(self) -> bool:
        return bool(self.by_text or self.by_row)

    def of(self, texts: Iterable[str | None], first_row: int = 0) -> dict[int, Given]:
        """The answers for consecutive rows, by index among them."""
        found = (
            self.by_row.get(row) or self.by_text.get(text or "")
            for row, text in enumerate(texts if self else (), first_row)
        )
        return {index: given for index, given in enumerate(found) if given}


def answers_in(
    table: "Table", column: str, codebook: Codebook
) -> Iterator[tuple[int, str | None, Ids]]:
    """Each row of a table that has an answer in a column: its index, its text and its topics."""
    if table.source.question_column:
        raise InputError(
            f"The column {column!r} does not say which question it answers. Give the answers in "
            "a file with a row for each, as this command writes it."
        )
    start = 0

    def name_row(row: int) -> str:
        return f"Row {start + row + 1} below the header of {table.name}"

    for batch in table.batches():
        answers = read_answers(table.strings(batch, column), codebook, name_row=name_row).topics
        for row, (text, ids) in enumerate(zip(table.texts(batch), answers, strict=True), start):
            if ids is not None:
                yield row, text, tuple(sorted(ids))
        start += len(batch)


def majority_answers(
    answered: Iterable[tuple[str | None, Ids]], codebook: Codebook
) -> dict[str, Ids]:
    """Each text's commonest answer. A tie gives none, and any disagreement is warned of."""
    votes: dict[str, list[Ids]] = defaultdict(list)
    for text, ids in answered:
        if text:
            votes[text].append(tuple(sorted(ids)))
    answers, conflicts = {}, []
    for text, given in votes.items():
        if len(set(given)) == 1:
            answers[text] = given[0]
            continue
        ranked = Counter(given).most_common()
        conflicts.append((text, ranked))
        if ranked[0][1] > ranked[1][1]:
            answers[text] = ranked[0][0]
    if conflicts:
        warnings.warn(_conflict_message(conflicts, codebook), WhytopicWarning, stacklevel=4)
    return answers


def _conflict_message(
    conflicts: Sequence[tuple[str, list[tuple[Ids, int]]]], codebook: Codebook
) -> str:
    def vote(ids: Ids, count: int) -> str:
        return f"{SEPARATOR.join(codebook.names[id_] for id_ in ids) or 'none'}: {count:,}"

    shown = [
        f"{text[:_CHARACTERS_SHOWN]!r} ({', '.join(vote(*pair) for pair in ranked)})"
        for text, ranked in conflicts[:_CONFLICTS_SHOWN]
    ]
    count = f"{len(conflicts):,} {'text is' if len(conflicts) == 1 else 'texts are'}"
    more = ", and others" * (len(conflicts) > len(shown))
    return (
        f"{count} coded in more than one way: {', '.join(shown)}{more}. The commonest answer is "
        "learned, and none in a tie."
    )
