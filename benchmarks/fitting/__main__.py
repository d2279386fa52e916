"""Fit the classifier's weights across the tasks, and write them.

The package gets those of all the tasks. `folds.json` gets one set for each fold, fitted without
that fold's tasks, with which `python -m benchmarks tasks` scores them.
"""

import copy
import json
import warnings

from benchmarks.fitting.episodes import (
    one_label_episodes,
    one_subject_episode,
    several_labels_episodes,
)
from benchmarks.fitting.folds import FOLDS_PATH
from benchmarks.fitting.stages import fit_one_label, fit_several_labels
from benchmarks.task_sets import FOLDS, load_tasks
from whytopic.errors import WhytopicWarning
from whytopic.learning.fitted import FITTED, PATH


def lines(value: dict, indent: str = "") -> str:
    """JSON with a line for each source."""
    if not isinstance(next(iter(value.values())), dict):
        return json.dumps(value)
    items = (f'{indent} "{key}": {lines(item, indent + " ")}' for key, item in value.items())
    return "{\n" + ",\n".join(items) + f"\n{indent}}}"


warnings.simplefilter("ignore", WhytopicWarning)
single = [episode for task in load_tasks("single") for episode in one_label_episodes(task)]
several = [episode for task in load_tasks("multi") for episode in several_labels_episodes(task)]
several += map(one_subject_episode, load_tasks("single"))
fits = []
for held_out in (*range(FOLDS), None):
    fit_one_label([episode for episode in single if episode.fold != held_out])
    fit_several_labels([episode for episode in several if episode.fold != held_out])
    fits.append(copy.deepcopy(FITTED))
PATH.write_text(lines(fits.pop()) + "\n")
FOLDS_PATH.write_text(json.dumps(fits) + "\n")
