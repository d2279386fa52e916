"""The further header rows of survey exports, whose questions then name the columns."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, zip_longest
from typing import NamedTuple

from whytopic.io.columns import name_key

Cells = Sequence[str]
NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d\s.,:/TZ+-]*([AP]M)?")
_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']""")  # Qualtrics' third row
_ANSWER_TYPES = ("Open-Ended Response", "Response")  # in SurveyMonkey's second row


class Header(NamedTuple):
    last_row: int  # counted from 1; 0 for none
    titles: Cells
    aliases: Sequence[Cells] = ()  # rows of other names that options may use


def survey_header(rows: Sequence[Cells], start: int, may_infer: bool) -> Header | None:
    """The header that starts at this index, if it has a row of questions or of their options."""
    numbers = [n for n, row in enumerate(rows, 1) if n > start and "".join(row).strip()]
    if len(numbers) < 3:
        return None
    filled = [[" ".join(cell.split()) for cell in rows[n - 1]] for n in numbers]
    first, second, *below = _transposed(_transposed(filled))  # all of one width
    if any(map(_IMPORT_ID.match, second)):
        return Header(numbers[1], first)
    has_ids = any(map(_IMPORT_ID.match, below[0]))
    if has_ids or _has_questions(first, second, below, may_infer):
        return Header(numbers[1 + has_ids], labelled(first, second), [first, second])
    fills_gaps = "" in first and all(a or b for a, b in zip(first, second, strict=True))
    has_options = fills_gaps and may_infer and not any(map(NUMBER_OR_DATE.fullmatch, second[:3]))
    is_below_ids = first[0] and not second[0] and all(row[0] for row in below)
    if _ANSWER_TYPES[0] in second or (is_below_ids and (has_options or "Response" in second)):
        questions: Iterable[str] = accumulate(first, lambda question, cell: cell or question)
        titles = [
            question if option in ("", *_ANSWER_TYPES) else f"{question} - {option}"
            for question, option in zip(questions, second, strict=True)
        ]
        return Header(numbers[1], titles, [first, second])
    return None


def labelled(codes: Cells, labels: Cells) -> list[str]:
    """Each variable's label, with its code where the label is shared, or says no more."""
    uses = Counter(labels)
    return [
        code
        if name_key(label) in ("", name_key(code))
        else (f"{code}: {label}" if uses[label] > 1 else label)
        for code, label in zip(codes, labels, strict=True)
    ]


def _has_questions(codes: Cells, row: Cells, below: Sequence[Cells], may_infer: bool) -> bool:
    """Whether a full row spells out a code ("Start Date"), or has words above all the numbers."""
    pairs = [(code, cell) for code, cell in zip(codes, row, strict=True) if code]
    if not all(cell for _, cell in pairs):
        return False
    above_numbers = [
        cell
        for cell, column in zip(row, _transposed(below), strict=True)
        if any(column) and all(map(NUMBER_OR_DATE.fullmatch, filter(None, column)))
    ]
    phrases = {cell for cell in above_numbers if re.match(r"[^\W\d]{3}\D{5}|.*\?", cell)}
    return any(" " not in a and " " in b and name_key(a) == name_key(b) for a, b in pairs) or (
        may_infer and len(phrases) > 1 and not any(map(NUMBER_OR_DATE.fullmatch, above_numbers))
    )


def _transposed(rows: Sequence[Cells]) -> list[Cells]:
    return list(zip_longest(*rows, fillvalue=""))
