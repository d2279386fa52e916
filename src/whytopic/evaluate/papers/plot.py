"""The study of settings as one picture."""

import math
import os
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from whytopic.errors import InputError, require
from whytopic.io.atomic import check_writable, replace_when_done

Panels: TypeAlias = dict[str, dict[str, dict[str, list[float]]]]

_FORMATS = (".svg", ".png", ".pdf")
_COLUMNS = 4
_MARKERS = "os^Dv"


def check_plot(path: Path) -> Any:
    """Refuse a plot that could not be drawn, before the long work; give matplotlib's Figure."""
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"Cannot draw to {path}. End its name in {', '.join(_FORMATS)}.")
    check_writable(path)
    return require("matplotlib.figure", "plots").Figure


def save_plot(panels: Panels, path: str | os.PathLike[str]) -> None:
    rows = math.ceil(len(panels) / _COLUMNS)
    figure = check_plot(Path(path))(figsize=(3 * _COLUMNS, 3 * rows), layout="constrained")
    for place, (setting, values) in enumerate(panels.items()):
        axes = figure.add_subplot(rows, _COLUMNS, place + 1, title=setting, ylim=(0, 1))
        for number, pack in enumerate(next(iter(values.values()))):
            means = [np.mean(by_pack[pack]) for by_pack in values.values()]
            axes.plot(means, marker=_MARKERS[number % len(_MARKERS)], linewidth=0.8, label=pack)
        axes.set_xticks(range(len(values)), values, rotation=25)
        axes.set_ylabel("accuracy" if setting.startswith("ZeSTE") else "V-measure")
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
        axes.margins(x=0.1)
    figure.axes[0].legend(title="pack", frameon=False)
    with replace_when_done(Path(path)) as temporary:
        figure.savefig(temporary)
