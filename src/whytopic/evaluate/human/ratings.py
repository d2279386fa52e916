"""Score the raters' answers into the CSTM paper's Table 2."""

import json
import os
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from whytopic.errors import InputError, WhytopicWarning
from whytopic.evaluate.human.forms import KEY
from whytopic.evaluate.human.questions import BEST_RATING, TASKS, Question
from whytopic.evaluate.tables import ResultTable, Tabulated, cell


class RaterAnswer(NamedTuple):
    task: str
    choice: int | None  # None where there was only one option
    points: dict[str, float]  # from 0 to 1, for each model that the question judges


Sheet = dict[int, RaterAnswer]  # one rater's, by question


@dataclass(frozen=True)
class Score:
    share: float  # of the most that could be had
    answers: int


@dataclass(frozen=True, repr=False)
class Ratings(Tabulated):
    """Human evaluation results: `scores[model][task]`, and inter-rater agreement.

    `correlation` is the mean over pairs of Pearson's r between the points that each gave.
    """

    scores: dict[str, dict[str, Score]]
    raters: int
    missing: int  # forms that have not come back
    skipped: int  # questions left wholly or partly open
    pairs: int
    correlation: float | None
    same_choice: dict[str, float]  # by task

    def tables(self) -> list[ResultTable]:
        rows = [
            [model, *(f"{s.share:.1%} of {s.answers}" if (s := its.get(t)) else "" for t in TASKS)]
            for model, its in self.scores.items()
        ]
        note = (
            f"Each is a share of the best score on that many answers. Raters: {self.raters}. "
            f"Forms not returned: {self.missing}. Questions skipped: {self.skipped}."
        )
        agreement = [
            ["pairs with the same form", str(self.pairs)],
            ["correlation of their points", cell(self.correlation, ".2f") or "cannot be told"],
            *([f"same choice: {task}", f"{s:.0%}"] for task, s in self.same_choice.items()),
        ]
        return [
            ResultTable("Human evaluation", ["model", *TASKS], rows, note),
            ResultTable("Agreement between raters", ["", ""], agreement),
        ]


def score_forms(*folders: str | os.PathLike[str]) -> Ratings:
    """Score the forms that raters sent back.

    Args:
        *folders: Folders from `write_forms`, with the raters' files in `answers`. Several are
            pooled by model name.

    Returns:
        A printable result, with `scores[model][task]` and the agreement between raters.
    """
    sheets: list[Sheet] = []
    pairs: list[tuple[Sheet, Sheet]] = []
    points: dict[str, dict[str, list[float]]] = {}
    handed_out = asked = 0
    for folder in dict.fromkeys(Path(folder).expanduser().resolve() for folder in folders):
        key, forms = _read_key(folder / KEY)
        returned = _returned(folder / "answers", key, forms)
        sheets += returned.values()
        pairs += [(s, returned[r + 1]) for r, s in returned.items() if r % 2 and r + 1 in returned]
        handed_out += key["raters"]
        asked += sum(len(forms[(rater - 1) // 2]) for rater in returned)
        points |= {model: defaultdict(list) for model in key["models"]}
    for answer in (answer for sheet in sheets for answer in sheet.values()):
        for model, gained in answer.points.items():
            points[model][answer.task].append(gained)
    scores = {
        model: {task: Score(float(np.mean(values)), len(values)) for task, values in its.items()}
        for model, its in points.items()
    }
    counts = len(sheets), handed_out - len(sheets), asked - sum(map(len, sheets)), len(pairs)
    return Ratings(scores, *counts, *_agreement(pairs))


def _agreement(pairs: list[tuple[Sheet, Sheet]]) -> tuple[float | None, dict[str, float]]:
    correlations, same = [], defaultdict(list)
    for first, second in pairs:
        both = [(first[number], second[number]) for number in first if number in second]
        for a, b in both:
            if a.choice is not None:
                same[a.task].append(a.choice == b.choice)
        points = np.array([(a.points[m], b.points[m]) for a, b in both for m in a.points])
        if len(points) and np.ptp(points, axis=0).all():
            correlations.append(np.corrcoef(points.T)[0, 1])
    correlation = float(np.mean(correlations)) if correlations else None
    return correlation, {task: float(np.mean(agreed)) for task, agreed in same.items()}


def _read_key(path: Path) -> tuple[dict[str, Any], list[list[Question]]]:
    try:
        key = json.loads(path.read_bytes())
        forms = [[Question(**question) for question in form] for form in key["forms"]]
        return {name: key[name] for name in ("study", "raters", "models")}, forms
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is missing or damaged. Give the folder that `whytopic forms` wrote."
        ) from error


def _returned(folder: Path, key: dict[str, Any], forms: list[list[Question]]) -> dict[int, Sheet]:
    """Each rater's sheet. Two that agree are joined. Other files are passed over."""
    sheets: dict[int, Sheet] = {}
    for path in sorted(path for path in folder.rglob("[!.]*") if path.is_file()):
        try:
            content = path.read_bytes()
            if not _is_for_study(content, key["study"]):
                message = f"{path} has no answers to these forms, and is left out."
                warnings.warn(message, WhytopicWarning, stacklevel=3)
                continue
            saved = json.loads(content)
            rater = _within(saved["rater"], range(1, key["raters"] + 1))
            sheet = dict(_answers(forms[(rater - 1) // 2], saved["answers"]))
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"Cannot score {path} ({error}). Take it out, and ask the rater for the file "
                'that "Save my answers" gives.'
            ) from error
        earlier = sheets.get(rater, {})
        if any(earlier.get(number, answer) != answer for number, answer in sheet.items()):
            raise InputError(f"{path} is a second, different answer of rater {rater}. Keep one.")
        sheets[rater] = earlier | sheet
    if not sheets:
        raise InputError(f"{folder} has no answers. Put the files that raters send back there.")
    return sheets


def _is_for_study(content: bytes, study: str) -> bool:
    """Whether a file is JSON that names the study, however damaged it may be otherwise."""
    text = content.decode(json.detect_encoding(content), "replace")
    return bool(re.match(rf'\s*{{.*"study"\s*:\s*"{study}"', text, re.DOTALL))


def _answers(form: list[Question], saved: dict[str, int]) -> Iterator[tuple[int, RaterAnswer]]:
    for number, question in enumerate(form):
        has_choice = len(question.options) > 1
        choice = saved.get(f"choice-{number}", None if has_choice else 0)
        rating = saved.get(f"rating-{number}") if question.is_rated else BEST_RATING
        if choice is not None and rating is not None:
            gainers = question.credits[_within(choice, range(len(question.options)))]
            gain = _within(rating, range(BEST_RATING + 1)) / BEST_RATING
            points = {model: gain * (model in gainers) for model in question.models}
            yield number, RaterAnswer(question.task, choice if has_choice else None, points)


def _within(value: int, allowed: range) -> int:
    if value not in allowed:
        raise ValueError(f"{value!r} is not from {allowed[0]} to {allowed[-1]}")
    return value
