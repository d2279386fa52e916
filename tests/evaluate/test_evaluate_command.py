import polars as pl
import pytest

from whytopic import TopicModel


@pytest.fixture
def labels(news):
    return ["--labels", ",".join(news.names)]


@pytest.fixture
def checked(news, tmp_path):
    """Ten rows are examples; those and thirty more have a gold label, in capitals."""
    gold = [label.upper() if row < 40 else None for row, label in enumerate(news.labels)]
    known = [label if row < 10 else None for row, label in enumerate(news.labels)]
    pl.DataFrame({"text": news.texts, "gold": gold, "known": known}).write_csv(tmp_path / "a.csv")
    return tmp_path / "a.csv"


@pytest.mark.parametrize("options", [[], ["--no-fit"], ["--method", "zeste"], ["--min-score", 0.8]])
def test_it_scores_what_classify_gives(cli, news_file, labels, options, tmp_path):
    cli("classify", news_file, *labels, *options, "-o", tmp_path / "sorted.csv")
    rows = pl.read_csv(tmp_path / "sorted.csv")
    [direct] = cli("evaluate", news_file, "--gold", "label", *labels, *options, "--json").rows
    columns = ["--gold", "label", "--predicted", "topic", "--score-column", "score"]
    [later] = cli("evaluate", tmp_path / "sorted.csv", *columns, "--json").rows
    assert direct["accuracy"]["value"] == (rows["topic"] == rows["label"]).sum() / len(rows)
    assert direct["by_label"] == later["by_label"]
    assert direct["cutoffs"][0] == later["cutoffs"][0]


def test_blank_rows_and_examples_are_left_out(cli, checked, labels, news, tmp_path):
    run = cli("evaluate", checked, "--gold", "gold", *labels, "--examples", "known")
    assert "30 texts scored" in run.out
    assert f"{len(news.texts) - 40} with no gold label and 10 used as examples" in run.out
    cli("classify", checked, *labels, "--examples", "known", "--save", tmp_path / "model")
    assert cli("evaluate", checked, "--gold", "gold", "--model", tmp_path / "model").out == run.out


def test_baselines_come_with_one_flag(cli, news_file, labels):
    run = cli("evaluate", news_file, "--gold", "label", *labels, "--baselines", "--json")
    assert {"ZeSTE", "averaged vectors"} < set(run.rows[0]["baselines"]["methods"])
    assert "LDA" in cli("evaluate", news_file, "--topics", 3, "--baselines").out


def test_without_labels_it_scores_topics(cli, news, news_file, tmp_path):
    TopicModel(4).fit(news.texts).save(tmp_path / "model")
    scoring = ["--gold", "label", "--json"]
    [fresh] = cli("evaluate", news_file, "--topics", 4, *scoring).rows
    assert cli("evaluate", news_file, "--model", tmp_path / "model", *scoring).rows == [fresh]
    cli("discover", news_file, "--topics", 4, "-o", tmp_path / "topics.csv")
    [later] = cli("evaluate", tmp_path / "topics.csv", "--predicted", "topic", *scoring).rows
    assert later["ami"] == pytest.approx(fresh["ami"])
    assert "V-measure" not in cli("evaluate", news_file).out


def test_predictions_need_no_texts(cli, tmp_path):
    (tmp_path / "a.csv").write_text("right;ours;sure\na;A;0,9\nb;a;0,6\n;a;\n")
    options = ["--gold", "right", "--predicted", "ours", "--score-column", "sure", "--json"]
    [report] = cli("evaluate", tmp_path / "a.csv", *options).rows
    assert [(c["coverage"], c["precision"]["value"]) for c in report["cutoffs"]] == [
        (1, 0.5),
        (0.5, 1),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--labels sport,space", "--gold label"),
        ("--labels sport,space --gold nothing", "no column 'nothing'"),
        ("--labels sport,space --gold label", "the labels do not"),
        ("--labels sport --gold label --topics 3", "--topics has no use with labels"),
        ("--labels sport --gold label --no-fit --examples label", "--examples has no use"),
        ("--gold label --min-score 0.5", "--min-score has no use without labels"),
        ("--gold label --predicted date", "No prediction"),
        ("--gold label --predicted label --score-column text", "must be numbers"),
    ],
)
def test_a_mistake_gets_one_line(cli, news_file, options, message):
    run = cli("evaluate", news_file, *options.split())
    assert (run.code, run.err.count("\n")) == (1, 1)
    assert message in run.err


def test_on_bbc(cli, shared):
    labels = ["--labels", "business,entertainment,politics,sport,tech", "--json"]
    [report] = cli("evaluate", shared / "corpora" / "bbc.parquet", "--gold", "label", *labels).rows
    assert report["texts"] == 2225
    assert report["accuracy"]["low"] > 0.9
