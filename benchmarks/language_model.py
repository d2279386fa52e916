"""A real language model as the labeller. It needs llama.cpp's `llama-server`."""

import numpy as np

from benchmarks.local_llm import CACHE, serving
from benchmarks.tables import heading, row
from benchmarks.task_sets import LabelledTask, load_tasks
from benchmarks.tasks import accuracy, cross_validated, fitted, without
from benchmarks.teaching import asking, gain
from whytopic import LanguageModel

MODEL, BUDGET = "HuggingFaceTB/SmolLM2-135M-Instruct", 40
TASKS = "snips", "pricerunner_products", "hint3_mattress"


def run() -> None:
    with serving(MODEL) as url:
        llm = LanguageModel(MODEL, url, timeout=600, cache=CACHE / "replies.sqlite")

        def measure(task: LabelledTask) -> dict[str, float]:
            plain, taught = fitted(task), asking(task, llm, BUDGET)
            asked, names = taught.asked_.answers, list(taught.topic_names.values())
            truth = np.array(task.labels)[task.gold.argmax(axis=1)]
            is_right = [bool(ids) and names[ids[0]] == truth[at] for at, ids in asked.items()]
            return {
                "its answers, right": 100 * np.mean(is_right),
                "ours on those texts": accuracy(plain, task.part(list(asked))),
                "learned": 100 * len(taught.asked_.learned) / BUDGET,
                "the rest, no answers": accuracy(plain, without(task, list(asked))),
                "gain": gain(taught, plain, task),
            }

        tasks = {task.name: task for task in load_tasks("single")}
        for name in TASKS:
            found = cross_validated(tasks[name], measure)
            if name == TASKS[0]:
                heading(f"{BUDGET} answers of {MODEL} (%)", ["task", *found])
            row(name, *(f"{figure:.1f}" for figure in found.values()))
