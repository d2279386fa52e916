"""Each stage's weights, fitted in turn into `FITTED`, so that the next stage sees them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.fitting.episodes import COMPONENTS, Episode
from whytopic.classify.semantic.settings import MULTI_LABEL
from whytopic.learning.confidence import IS_RIGHT, confidence_sources
from whytopic.learning.fitted import FITTED
from whytopic.learning.links import ONE_LABEL, SEVERAL_LABELS, Link
from whytopic.learning.logit import Lesson, combined, fit_weights, in_context, stacked
from whytopic.learning.settings import ENGINE
from whytopic.scoring.calibration import AdaptiveSoftmax, Sigmoid


class Design(NamedTuple):
    """The sources of a stage, and the context that their weights depend on."""

    sources: tuple[str, ...]
    context: tuple[str, ...]
    robustness: float = 0.5
    penalty: float = 3e-4  # on the coefficients of the context


_NAMES = ("names", "standardised names", "catch-all", "teacher")
_SMOOTHED = ("names by terms", "teacher by regression")
_EXAMPLES = ("examples", "errors on examples", "examples by teacher")
_CORPUS = ("start", "regression", "excess on examples")
_SHARES = ("naive Bayes", "expected share", "share")
_CONFIDENCE = (
    *("constant", "engine", "start", "typicality", "size"),
    *("mean start", "mean guess", "mean agreement", "surprise on examples"),
)
_CONTEXT = ("always", "examples", "few texts", "uneven", "one-sided", "teacher")
_WORDS = ("constant", "more labels", "words", "log subject", "words of the subject")
_CLARITY = ("always", "examples", "clear subjects")
DESIGNS = {
    ONE_LABEL.name: {
        "zero-shot": Design((*COMPONENTS, "catch-all", "more labels"), ("always",), 0.7, 1e-5),
        "start": Design(_NAMES + _SMOOTHED + _EXAMPLES, _CONTEXT[:-1]),
        "rounds": Design(_NAMES + _CORPUS + _SHARES, _CONTEXT),
        "confidence": Design(_CONFIDENCE, ("always", "examples"), 0),
    },
    SEVERAL_LABELS.name: {
        "start": Design(_WORDS + _EXAMPLES[:2], _CLARITY, 0.3),
        "rounds": Design(("constant", "words", *_CORPUS), (*_CLARITY, "few texts"), 0.3),
        "confidence": Design(_CONFIDENCE[:3], ("always", "examples"), 0),
    },
}
_STEPS = 12
_ZERO_SHOT_SCALE = 0.25  # robust weights are large; this brings scores near those of a fit


def fit_one_label(episodes: Sequence[Episode]) -> None:
    plain = [episode for episode in episodes if episode.kind in ("whole", "catch-all")]
    design, lessons = DESIGNS[ONE_LABEL.name]["zero-shot"], []
    for episode in plain:
        other = episode.scores.is_catch_all
        sources = episode.plain | {"catch-all": other, "more labels": other * np.log(other.size)}
        scaled = {name: source / _ZERO_SHOT_SCALE for name, source in sources.items()}
        lessons.append(_lesson(episode, design, scaled, {"always": 1}))
    _fit(ONE_LABEL, "zero-shot", lessons)
    _calibrate_one_label([e for e in episodes if e.kind in ("whole", "off-topic")])
    _fit_engine(ONE_LABEL, episodes)


def fit_several_labels(episodes: Sequence[Episode]) -> None:
    plain = [episode for episode in episodes if episode.kind == "whole"]

    def mean_f1(gain: float) -> float:
        FITTED[SEVERAL_LABELS.name]["zero-shot"]["nearest"]["always"] = gain
        found = [episode.name_scores().nearest > MULTI_LABEL.threshold for episode in plain]
        return np.mean([micro_f1(some, e.gold) for some, e in zip(found, plain, strict=True)])

    mean_f1(max(range(10, 80, 2), key=mean_f1))
    _calibrate_several_labels(plain)
    _fit_engine(SEVERAL_LABELS, episodes)


def micro_f1(found: np.ndarray, gold: np.ndarray) -> float:
    return 2 * (found & gold).sum() / max(found.sum() + gold.sum(), 1)


def _fit_engine(link: Link, episodes: Sequence[Episode]) -> None:
    """The rounds share their weights, which are fitted to what each round would see."""
    designs = DESIGNS[link.name]
    engines = [(episode, episode.engine()) for episode in episodes]
    taught = [(episode, engine) for episode, engine in engines if episode.kind != "off-topic"]
    lessons = [_lesson(e, designs["start"], x.start_sources, x.context) for e, x in taught]
    _fit(link, "start", lessons)

    lessons, states = [], [engine.start for _, engine in taught]
    for done in range(ENGINE.rounds):
        seen = [x.round_sources(state) for (_, x), state in zip(taught, states, strict=True)]
        for (episode, engine), sources in zip(taught, seen, strict=True):
            part = slice(done, None, ENGINE.rounds)
            lessons.append(_lesson(episode, designs["rounds"], sources, engine.context, part))
        weights = _fit(link, "rounds", lessons)
        states = [
            combined(sources, in_context(weights, engine.context))
            for (_, engine), sources in zip(taught, seen, strict=True)
        ]

    lessons, design = [], designs["confidence"]
    for episode, engine in engines:
        documents, labels = np.nonzero(link.applies(logits := engine.logits()))
        if len(rows := np.flatnonzero(np.isin(documents, episode.scored))):
            sources = stacked(confidence_sources(engine, logits), design.sources, rows)
            right = episode.gold[documents, labels][rows, None].astype(np.float32)
            context = np.array([engine.context[name] for name in design.context])
            lessons.append(Lesson(sources, right, context, episode.importance))
    _fit(link, "confidence", lessons, IS_RIGHT)


def _lesson(episode: Episode, design: Design, sources, context, part=slice(None)) -> Lesson:
    rows = episode.scored[part]
    return Lesson(
        stacked(sources, design.sources, rows),
        episode.gold[rows].astype(np.float32),
        np.array([context[name] for name in design.context]),
        episode.importance,
    )


def _fit(link: Link, stage: str, lessons: list[Lesson], loss: Link | None = None):
    design = DESIGNS[link.name][stage]
    lessons = [lesson for lesson in lessons if len(lesson.answers)]
    prior = np.zeros((len(design.sources), len(design.context)))
    # A penalty should not depend on a source's unit.
    squares = np.array([(lesson.sources**2).mean(axis=(1, 2)) for lesson in lessons])
    squares = squares.sum(axis=0) / np.maximum((squares > 0).sum(axis=0), 1)
    penalty = np.full(prior.shape, design.penalty) * np.clip(squares, 1e-3, 1)[:, None]
    penalty[:, 0] /= 10
    found = fit_weights(lessons, loss or link, prior, penalty, _STEPS, design.robustness)
    FITTED[link.name][stage] = {
        source: {name: round(x, 3) for name, x in zip(design.context, row, strict=True)}
        for source, row in zip(design.sources, found.tolist(), strict=True)
    }
    return FITTED[link.name][stage]


def _calibrate_one_label(episodes: Sequence[Episode]) -> None:
    scores = [episode.name_scores().plain[episode.scored] for episode in episodes]

    def loss(parameters: np.ndarray) -> float:
        total = 0
        for episode, raw in zip(episodes, scores, strict=True):
            right = episode.gold[episode.scored, raw.argmax(axis=1)]
            best = AdaptiveSoftmax(*parameters)(raw).max(axis=1)
            total += episode.importance * np.mean((best - right) ** 2)
        return total

    _store_calibration(ONE_LABEL, loss, inverse_temperature=2)


def _calibrate_several_labels(episodes: Sequence[Episode]) -> None:
    scores = [episode.name_scores().nearest for episode in episodes]

    def loss(parameters: np.ndarray) -> float:
        calibrator = Sigmoid(MULTI_LABEL.threshold, *parameters)
        pairs = zip(episodes, scores, strict=True)
        return sum(np.sum((calibrator(raw) - e.gold) ** 2) / e.gold.sum() for e, raw in pairs)

    _store_calibration(SEVERAL_LABELS, loss, inverse_temperature=1, ceiling=0.8)


def _store_calibration(link: Link, loss, **start: float) -> None:
    found = minimize(loss, list(start.values()), method="Nelder-Mead", options={"xatol": 0.01}).x
    FITTED[link.name]["calibration"] = {
        name: {"always": round(x, 2)} for name, x in zip(start, found.tolist(), strict=True)
    }
