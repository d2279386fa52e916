"""Write the raters' forms, each one page that needs no network, and their key."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from html import escape
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from string import Template
from typing import Any

from whytopic.errors import InputError
from whytopic.evaluate.human.questions import BEST_RATING, Question, QuestionPool
from whytopic.text.corpus import Texts, as_list, as_texts

KEY = "key.json"

_INSTRUCTIONS = {
    "intrusion": ("Find the odd word", "In each group, choose the word that least belongs."),
    "labelling": (
        "Label the words",
        "Choose the label that best fits each list of words. Then rate the fit, from 0 (none of "
        "the words match) to 5 (all of them match perfectly).",
    ),
    "classification": (
        "Match the text",
        "Read the start of each text, and choose the list of words that best describes it. Then "
        "rate the match, from 0 (none at all) to 5 (perfect).",
    ),
}


def write_forms(
    models: Mapping[str, Any],
    texts: Texts,
    folder: str | os.PathLike[str],
    *,
    labels: Iterable[str] = (),
    raters: int = 12,
    questions: int = 4,
    seed: int = 0,
) -> list[Path]:
    """Write blind forms for the human evaluation of topic models, and their scoring key.

    Args:
        models: Fitted topic models by name. The forms never name them.
        texts: The texts to draw questions from.
        folder: A new or empty folder. It gets `forms`, `answers` and the key.
        labels: The choices for topic labelling. Without them, that task is left out.
        raters: How many forms. Raters 1 and 2 get the same questions, as do 3 and 4, and so on.
        questions: How many for each model and task.
        seed: The seed of the draw.

    Returns:
        The paths of the forms.
    """
    folder = check_folder(folder)
    if not models or raters < 1 or questions < 1:
        raise InputError("The forms need at least one model, one rater and one question.")
    pool = QuestionPool(models, as_texts(texts), sorted(set(as_list(labels, "labels"))), seed)
    forms = [pool.draw(questions) for _ in range(0, raters, 2)]
    key = {"models": list(models), "forms": [list(map(asdict, form)) for form in forms]}
    study = hashlib.sha256(json.dumps(key).encode()).hexdigest()[:8]
    paths = [folder / "forms" / f"rater-{rater + 1:02}.html" for rater in range(raters)]
    try:
        for part in ("forms", "answers"):
            (folder / part).mkdir(parents=True)
        (folder / KEY).write_text(json.dumps({"study": study, "raters": raters} | key, indent=1))
        for rater, path in enumerate(paths):
            path.write_text(_page(study, rater + 1, forms[rater // 2]), "utf-8", "replace")
    except OSError as error:
        raise InputError(f"Cannot write in {folder}: {error.strerror}. Choose another.") from error
    return paths


def check_folder(folder: str | os.PathLike[str]) -> Path:
    """Refuse a folder that is in use, since earlier forms are useless without their key."""
    path = Path(folder).expanduser()
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{folder} is in use. Give the name of a new or an empty folder.")
    return path


def _page(study: str, rater: int, form: list[Question]) -> str:
    parts = []
    for task, numbered in groupby(enumerate(form), lambda pair: pair[1].task):
        parts.append("<h2>{}</h2>\n<p>{}</p>".format(*_INSTRUCTIONS[task]))
        parts += [_question(number, question) for number, question in numbered]
    template = Template(files(__package__).joinpath("form.html").read_text("utf-8"))
    return template.substitute(study=study, rater=rater, questions="\n".join(parts))


def _question(number: int, question: Question) -> str:
    parts = [f"<legend>Question {number + 1}</legend>"]
    if question.prompt:
        parts.append(f'<blockquote dir="auto">{escape(question.prompt)}</blockquote>')
    parts.append(_choices(f"choice-{number}", question.options, "Your choice"))
    if question.is_rated:
        ratings = list(map(str, range(BEST_RATING + 1)))
        parts += ["<p>How well does it match?</p>", _choices(f"rating-{number}", ratings, "Rating")]
    return f'<fieldset class="{question.task}">{"".join(parts)}</fieldset>'


def _choices(name: str, options: list[str], title: str) -> str:
    chosen = " checked" * (len(options) == 1)
    buttons = (
        f'<label><input type="radio" name="{name}" value="{index}"{chosen}> {escape(text)}</label>'
        for index, text in enumerate(options)
    )
    return f'<div role="radiogroup" aria-label="{title}">{"".join(buttons)}</div>'
