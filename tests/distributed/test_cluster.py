"""On a real cluster of two workers, which all these tests shard."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from whytopic import Knowledge, TopicClassifier, TopicModel, distributed, load
from whytopic.coding import Coding
from whytopic.distributed.table import ClusterTable
from whytopic.distributed.workers import on_workers
from whytopic.errors import InputError, WhytopicError, WhytopicWarning
from whytopic.io.reading import open_table
from whytopic.knowledge.home import locate
from whytopic.results.totals import Totals

pytestmark = pytest.mark.usefixtures("cluster", "small_shards")


@pytest.fixture(scope="module")
def cluster(isolated, unrouted_packets):
    """The address of the cluster. Nothing that the tests do on it may try to reach outside."""
    before = unrouted_packets()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WHYTOPIC_THREADS", "2")
        with distributed.connect("local"):
            import ray

            yield ray.get_runtime_context().gcs_address
    assert unrouted_packets() == before


@pytest.fixture(scope="module")
def classifier(news):
    return TopicClassifier(news.names).fit(news.texts)


def read(path):
    return open_table(path).read()


@pytest.mark.parametrize("size", [3, 100, 5000])
def test_the_sample_is_that_of_one_machine(folder, size):
    table = open_table(folder)
    assert_frame_equal(ClusterTable(table).sample(size, seed=7), table.sample(size, seed=7))


@pytest.mark.parametrize("command", ["classify --labels {} --sentiment", "discover --about praise"])
def test_sentiment_is_that_of_one_machine(cli, cluster, folder, news, tmp_path, command):
    name, *options = command.split()
    command = name, folder, *(option.format(",".join(news.names)) for option in options), "-o"
    one = cli(*command, tmp_path / "one.parquet")
    many = cli(*command, tmp_path / "many", "--ray", cluster)
    assert_frame_equal(read(tmp_path / "many"), read(tmp_path / "one.parquet"))
    assert many.out == one.out and "(row " in many.out


@pytest.mark.parametrize(
    "command",
    [
        "classify --labels {labels} --why --top 3",
        "classify --labels {labels} --no-fit --multi-label",
        "classify --labels {labels} --examples-from {examples} --examples label",
        "discover --topics 5 --reduce 4 --details",
    ],
)
def test_a_command_gives_the_rows_of_one_machine(
    command, cli, cluster, folder, news, news_file, tmp_path, monkeypatch
):
    monkeypatch.setattr("whytopic.learning.settings.SAMPLE_SIZE", 300)
    parts = [p.format(labels=",".join(news.names), examples=news_file) for p in command.split()]
    alone = cli(*parts, folder, "-o", tmp_path / "one.parquet")
    shared = cli(*parts, folder, "-o", tmp_path / "many", "--ray", cluster)

    assert shared.code == 0
    assert (shared.out, shared.err) == (alone.out, alone.err.replace("one.parquet", "many"))
    rows = read(tmp_path / "many")
    assert len(list((tmp_path / "many").iterdir())) > 3
    assert_frame_equal(rows, read(tmp_path / "one.parquet"), check_exact=True)
    assert_frame_equal(rows.select(read(folder).columns), read(folder))


def test_python_gives_the_model_and_the_rows_of_the_command(cli, folder, news, tmp_path):
    saved, alone = tmp_path / "model", tmp_path / "one.parquet"
    labels = ",".join(news.names)
    cli("classify", folder, "--labels", labels, "--why", "--seed=3", "-o", alone, "--save", saved)
    fitted = distributed.fit(TopicClassifier(news.names, random_state=3), folder)
    written = distributed.apply(fitted, folder, tmp_path / "many", why=True)

    scores = [model.decision_function(news.texts) for model in (fitted, load(saved))]
    assert np.array_equal(*scores)
    assert_frame_equal(read(tmp_path / "many"), read(alone), check_exact=True)
    assert written.columns["topic"] == "topic_2"
    assert written.counts == Counter(read(alone)["topic_2"])


@pytest.mark.filterwarnings("ignore:.* have no usable word")
def test_python_finds_the_topics_of_the_command(cli, folder, tmp_path):
    cli("discover", folder, "--topics", 4, "-o", tmp_path / "one.parquet")
    found = distributed.fit(TopicModel(4), folder, text_column="text")
    written = distributed.apply(found, folder, tmp_path / "many")

    assert_frame_equal(read(tmp_path / "many"), read(tmp_path / "one.parquet"), check_exact=True)
    assert written.counts == Counter(found.labels_.tolist())
    with pytest.raises(InputError, match="need a classifier"):
        distributed.apply(found, folder, tmp_path / "more", why=True)


def test_another_process_joins_by_address(cluster, classifier, folder, tmp_path):
    classifier.save(tmp_path / "model")
    command = ["classify", os.path.relpath(folder, tmp_path), "--model=model", "-o", "out"]
    run = subprocess.run(
        [sys.executable, "-m", "whytopic", *command, "--ray", cluster],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stdout, len(run.stderr.splitlines())) == (0, "", 3), run.stderr
    expected = classifier.predict(read(folder)["text"].to_list())
    assert read(tmp_path / "out")["topic_2"].to_list() == expected.tolist()


def test_a_killed_worker_loses_and_doubles_no_row(classifier, folder, tmp_path):
    table, victim = ClusterTable(open_table(folder)), tmp_path / "victim"

    def answer(batch, first_row):
        # The first shard has three batches. Its worker stops after two, with its file begun.
        if 20 in batch["id"] and not victim.is_symlink():
            victim.symlink_to(str(os.getpid()))
            time.sleep(120)
        return Coding(classifier, table).answer(batch, first_row)

    def kill():
        deadline = time.monotonic() + 60
        while not victim.is_symlink() and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not (tmp_path / "out").exists()
        os.kill(int(victim.readlink().name), signal.SIGKILL)

    with ThreadPoolExecutor(1) as pool:
        killing = pool.submit(kill)
        written = table.write(answer, tmp_path / "out")
        killing.result()

    rows, expected = read(tmp_path / "out"), classifier.predict(table.texts(table.read()))
    assert rows["id"].to_list() == list(range(table.count()))
    assert rows["topic_2"].to_list() == expected.tolist()
    assert written.counts == Counter(expected)
    assert list(tmp_path.rglob(".*")) == []


def test_each_worker_unpacks_the_model_once_and_never_opens_a_pack(news, tmp_path):
    pack = shutil.copytree(locate("english"), tmp_path / "pack")
    unfitted = TopicClassifier(news.names, knowledge=Knowledge.load(pack))
    expected = unfitted.predict(news.texts).tolist()
    shutil.rmtree(pack)

    def has_a_pack_open():
        return ".npy" in Path("/proc/self/maps").read_text()

    def work(text):
        unfitted.calls = getattr(unfitted, "calls", 0) + 1
        [label] = unfitted.predict([text])
        packs = has_a_pack_open() or isinstance(unfitted.knowledge, Knowledge)
        return label, os.getpid(), unfitted.calls, packs

    results = dict(on_workers(work, news.texts[:12]))
    labels, workers, calls, packs = zip(*(results[place] for place in range(12)), strict=True)
    assert list(labels) == expected[:12]
    assert calls.count(1) == len(set(workers)) < 12
    assert has_a_pack_open() and not any(packs)


def test_a_failure_leaves_no_output(folder, tmp_path):
    def answer(batch, first_row):
        return {"topic": pl.Series([1 / (700 - n) for n in batch["id"]])}, Totals()

    with pytest.raises(WhytopicError, match=r"could not finish \(.*division by zero\)"):
        ClusterTable(open_table(folder)).write(answer, tmp_path / "out")
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_workers_cannot_read_is_named(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "in")
    table = ClusterTable(open_table(copy))
    (copy / "year=2024" / "part-1.parquet").write_bytes(b"PAR1")
    with pytest.raises(InputError, match=r"part-1\.parquet is damaged"):
        table.write(lambda batch, _: ({"topic": batch["id"]}, Totals()), tmp_path / "out")
    assert list(tmp_path.iterdir()) == [copy]


def test_a_warning_from_the_workers_is_given_once(classifier, tmp_path):
    french = "Le match est fini et les joueurs sont dans le stade pour une heure"
    pl.DataFrame({"text": [french] * 400}).write_parquet(tmp_path / "in.parquet")
    with pytest.warns(WhytopicWarning, match="French") as caught:
        distributed.apply(classifier, tmp_path / "in.parquet", tmp_path / "out")
    assert [warning.category for warning in caught].count(WhytopicWarning) == 1


def test_any_dataset_gets_the_same_columns(classifier, news):
    import ray.data

    texts = [*news.texts, None]
    dataset = ray.data.from_items(
        [{"id": row, "Body": text, "score": "mine"} for row, text in enumerate(texts)],
        override_num_blocks=3,
    )
    rows = distributed.assign(classifier, dataset, text_column="body").take_all()
    expected = classifier.result_columns(texts)
    assert sorted(rows, key=lambda row: row["id"]) == [
        {"id": row, "Body": text, "score": "mine", "topic": topic, "score_2": score}
        for row, (text, topic, score) in enumerate(zip(texts, *expected.values(), strict=True))
    ]
