"""The study of ZeSTE's and CSTM's settings. It redraws the plot in the docs."""

from pathlib import Path

from benchmarks.papers import FOLDER, installed, show
from whytopic.evaluate import read_corpora, study_settings

TEXTS = 2000
PLOT = Path(__file__).parents[1] / "docs" / "benchmarks" / "settings.svg"


def run() -> None:
    corpora = [corpus.sample(TEXTS) for corpus in read_corpora([FOLDER])]
    study = study_settings(corpora, installed("conceptnet-en", "english"))
    show(study.tables())
    study.plot(PLOT)
