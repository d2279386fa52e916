import json

import numpy as np
import polars as pl
import pytest

from whytopic import TopicClassifier, TopicModel, ZeSTE
from whytopic.errors import InputError
from whytopic.evaluate import (
    Corpus,
    evaluate_topics,
    papers_tables,
    read_corpora,
    study_settings,
)


@pytest.fixture
def folder(news, tmp_path):
    """The example corpus under a paper's name for a corpus, with coded labels."""
    codes = {name: f"code {number}" for number, name in enumerate(news.names)}
    frame = pl.DataFrame({"text": news.texts, "label": [codes[name] for name in news.labels]})
    frame.write_csv(tmp_path / "afp.csv")
    frame.head(20).write_csv(tmp_path / "afp_train.csv")
    (tmp_path / "labels.json").write_text(json.dumps({"afp": {c: n for n, c in codes.items()}}))
    return tmp_path


def test_a_folder_gives_its_corpora_with_their_wording_and_training_sets(folder, news):
    [corpus] = read_corpora([folder])
    train, test = corpus.split()
    assert [names[0] for names in test.gold] == news.labels
    assert [names[0] for names in train.gold] == news.labels[:20]
    with pytest.raises(InputError, match="no file named bbc"):
        read_corpora([folder.parent])


def test_splits_are_the_files_own_or_else_seeded(tmp_path, news):
    (tmp_path / "a.csv").write_text("text,label,split\nx,,test\ny,a,train\nz,b,Test\n")
    assert [part.texts for part in read_corpora([tmp_path / "a.csv"])[0].split()] == [["y"], ["z"]]
    train, test = Corpus.of("news", *news).split()
    assert sorted(train.texts + test.texts) == sorted(news.texts)
    assert len(test.texts) == round(0.3 * len(news.texts))


def test_our_figures_stand_beside_the_published_ones(cli, folder, news):
    run = cli("papers", folder, "--seeds", 1, "--markdown")
    accuracy = 100 * TopicClassifier(news.names, method="zeste").score(*news)
    assert f"| ZeSTE | {accuracy:.1f} (80.9) |" in run.out
    assert f"| ZeSTE | {accuracy:.1f} (73.8) |" in run.out
    assert "| entailment | not run (61.8) |" in run.out
    assert run.out.count("| afp | ") == 4
    assert "no table 'x'" in cli("papers", folder, "--tables", "x").err


@pytest.mark.filterwarnings("ignore:.* no usable word")
def test_the_best_seed_is_chosen_by_coherence(news):
    [table] = papers_tables([Corpus.of("news", *news)], tables=["cstm"], baselines=False, seeds=3)
    models = [TopicModel(len(news.names), method="cstm", random_state=seed) for seed in range(3)]
    reports = [evaluate_topics(model.fit(news.texts), *news) for model in models]
    best = max(reports, key=lambda report: report.embedding_coherence)
    figures = best.v_measure, best.embedding_coherence, best.npmi
    assert table.rows == [["news", "CSTM", *(f"{figure:.3f}" for figure in figures)]]


def test_the_study_changes_one_setting_at_a_time(news, tmp_path):
    study = study_settings([Corpus.of("news", *news)], seeds=1)
    shallow = TopicClassifier(news.names, method=ZeSTE(depth=1)).score(*news)
    assert study.scores["ZeSTE: depth"]["1"] == {"english": [pytest.approx(shallow)]}
    assert ["ZeSTE: depth", "1", f"{shallow:.3f}"] in study.tables()[0].rows
    pytest.importorskip("matplotlib")
    study.plot(tmp_path / "study.svg")
    assert all(setting in (tmp_path / "study.svg").read_text() for setting in study.scores)


def test_a_plot_that_cannot_be_drawn_is_refused_first(cli, tmp_path):
    assert "End its name in .svg" in cli("study", "none.csv", "--plot", tmp_path / "a.doc").err


def test_only_nodes_with_their_own_vectors_share_a_neighbourhoods_total(english):
    scorer = TopicClassifier(["sport"], method="zeste").model.scorer
    weights, own = scorer.table.rows(np.arange(len(english.lexicon))), len(english.vectors.codes)
    assert weights[:own].sum() == pytest.approx(1, abs=1e-4)
    assert not weights[own:].any()
