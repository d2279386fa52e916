"""ZeSTE's two tables and CSTM's Table 1, each figure beside the published one."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from whytopic import pretrained, progress
from whytopic.classify.estimator import TopicClassifier
from whytopic.classify.student import Training, train_student
from whytopic.errors import InputError
from whytopic.estimator import fit_quietly
from whytopic.evaluate.baselines import Entailment, supervised
from whytopic.evaluate.classification import accuracy
from whytopic.evaluate.coherence import embedding_coherence
from whytopic.evaluate.comparison import ZERO_SHOT, topic_baselines, zeste
from whytopic.evaluate.papers import published
from whytopic.evaluate.papers.corpora import Corpus
from whytopic.evaluate.tables import ResultTable, cell
from whytopic.evaluate.topics import coherence_pack, evaluate_topics, topic_words
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike

TABLES = ("zeste", "bootstrap", "cstm")
Measured = dict[str, dict[str, float]]  # by method, then by corpus


def papers_tables(
    corpora: Sequence[Corpus],
    knowledge: KnowledgeLike = None,
    *,
    tables: Iterable[str] = TABLES,
    baselines: bool = True,
    entailment: Entailment | None = None,
    student: Training | None = None,
    seeds: int = 5,
) -> Iterator[ResultTable]:
    """Rerun the experiments of the ZeSTE and CSTM papers.

    Args:
        corpora: From `read_corpora`.
        knowledge: A `Knowledge`, or a pack's name or folder. The default is the built-in pack.
        tables: Any of "zeste", "bootstrap" and "cstm".
        baselines: False leaves out those that make no use of the pack's graph or vectors.
        entailment: An entailment model to add as a baseline.
        student: Settings for a transformer that is trained on ZeSTE's pseudo-labels.
        seeds: The best topic model of this many is kept.

    Returns:
        Each printable table as it is finished, with the published figures beside ours.
    """
    pack = Knowledge.load(knowledge)
    runs = {
        "zeste": lambda: whole_sets(corpora, pack, baselines, entailment),
        "bootstrap": lambda: bootstrapped(corpora, pack, student),
        "cstm": lambda: topic_models(corpora, pack, baselines, seeds),
    }
    wanted = list(tables)
    if unknown := [name for name in wanted if name not in runs]:
        raise InputError(f"There is no table {unknown[0]!r}. Choose from {', '.join(TABLES)}.")
    return (runs[name]() for name in wanted)


def whole_sets(
    corpora: Sequence[Corpus], pack: Knowledge, baselines: bool, entailment: Entailment | None
) -> ResultTable:
    measured: Measured = defaultdict(dict)
    for corpus in corpora:
        progress.report(f"ZeSTE and its baselines on {corpus.name}")
        task = corpus.task(pack)
        for method, predict in ZERO_SHOT.items():
            measured[method][corpus.name] = accuracy(corpus.gold, predict(task, corpus.texts))
        if entailment:
            few = corpus.sample(entailment.texts)
            predicted = entailment.predict(task.labels, few.texts)
            measured["entailment"][corpus.name] = accuracy(few.gold, predicted)
        if baselines:
            train, test = corpus.split()
            predicted = supervised(
                task.tokenizer, train.texts, [g[0] for g in train.gold], test.texts
            )
            measured["supervised"][corpus.name] = accuracy(test.gold, predicted)
    note = "The supervised model is scored on the test set." * baselines
    if entailment:
        note += f" Entailment is scored on at most {entailment.texts} texts a corpus."
    title = f"Classification on whole sets, with the pack {pack.info.name}"
    return _accuracies(title, corpora, measured, published.WHOLE_SETS, note)


def bootstrapped(
    corpora: Sequence[Corpus], pack: Knowledge, student: Training | None
) -> ResultTable:
    """Train a student on ZeSTE's pseudo-labels for the training set, with no gold label."""
    measured: Measured = defaultdict(dict)
    for corpus in corpora:
        progress.report(f"Bootstrapping on {corpus.name}")
        task, (train, test) = corpus.task(pack), corpus.split()
        measured["ZeSTE"][corpus.name] = accuracy(test.gold, zeste(task, test.texts))
        predicted = supervised(task.tokenizer, train.texts, zeste(task, train.texts), test.texts)
        measured["ZeSTE + logistic regression"][corpus.name] = accuracy(test.gold, predicted)
        if student:
            teacher = TopicClassifier(task.labels, method="zeste", knowledge=pack)
            predicted = _student_answers(teacher, train.texts, test.texts, student)
            measured["ZeSTE + encoder"][corpus.name] = accuracy(test.gold, predicted)
    title = f"Bootstrapping on test sets, with the pack {pack.info.name}"
    note = f"The encoder is {student.encoder}; the paper's is BERT." if student else ""
    return _accuracies(title, corpora, measured, published.TEST_SETS, note)


def _student_answers(
    teacher: TopicClassifier, train: list[str], test: list[str], training: Training
) -> list[str | None]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = train_student(teacher, train, Path(scratch) / "student", training)
        _, transformers = pretrained.libraries()
        model = transformers.pipeline("text-classification", str(folder))
        return [answer["label"] for answer in model(test, truncation=True, batch_size=16)]


def topic_models(
    corpora: Sequence[Corpus], pack: Knowledge, baselines: bool, seeds: int
) -> ResultTable:
    """As many topics as gold labels; of several seeds, the best by embedding coherence."""
    rows = []
    for corpus in corpora:
        draws = [
            topic_baselines(corpus.group_count, knowledge=pack, random_state=seed)
            for seed in range(seeds)
        ]
        for method in draws[0] if baselines else ["CSTM"]:
            progress.report(f"{method} on {corpus.name}")
            best = max((fit_quietly(draw[method], corpus.texts) for draw in draws), key=_coherence)
            report = evaluate_topics(best, corpus.texts, corpus.groups)
            ours = report.v_measure, report.embedding_coherence, report.npmi
            theirs = published.TOPICS.get(corpus.name, {}).get(method, [None] * 3)
            cells = (_beside(a, b, ".3f") for a, b in zip(ours, theirs, strict=True))
            rows.append([corpus.name, method, *cells])
    return ResultTable(
        f"Topic discovery, with the pack {pack.info.name}",
        ["corpus", "method", "V-measure", "embedding coherence", "NPMI"],
        rows,
        f"Published figures are in brackets. Ours are the best of {seeds} by embedding coherence.",
    )


def _coherence(model: Any) -> float:
    words = topic_words(model).values()
    return float(embedding_coherence(words, knowledge=coherence_pack(model)).mean())


def _accuracies(
    title: str, corpora: Sequence[Corpus], ours: Measured, theirs: Measured, note: str
) -> ResultTable:
    names, rows = [corpus.name for corpus in corpora], []
    for method in dict.fromkeys([*theirs, *ours]):
        percents = {name: 100 * share for name, share in ours.get(method, {}).items()}
        cells = [_beside(percents.get(n), theirs.get(method, {}).get(n), ".1f") for n in names]
        rows += [[method, *cells]] if any(cells) else []
    note = f"Accuracy in %. Published figures are in brackets. {note.strip()}".strip()
    return ResultTable(title, ["", *names], rows, note)


def _beside(ours: float | None, theirs: float | None, form: str) -> str:
    if theirs is None:
        return cell(ours, form)
    return f"{cell(ours, form) or 'not run'} ({theirs:{form}})"
