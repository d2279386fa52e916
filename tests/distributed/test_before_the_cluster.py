"""What needs no Ray: how the work is divided, and what is refused before it starts."""

import sys

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whytopic import TopicClassifier, distributed
from whytopic.distributed import table as cluster_table
from whytopic.errors import InputError, MissingExtraError
from whytopic.io.atomic import new_folder
from whytopic.io.readers.parquet import FileSlice


@pytest.fixture(autouse=True)
def _without_ray(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)


@given(st.lists(st.integers(0, 4 * cluster_table.SHARD_ROWS), max_size=12))
def test_every_row_is_in_one_bounded_shard_in_order(news_file, sizes):
    files = [
        FileSlice(n, news_file, {}, range(size), pl.DataFrame(), None)
        for n, size in enumerate(sizes)
    ]
    reached, total = [0] * len(sizes), 0
    divided = cluster_table.divide(files)
    for shard in divided:
        assert shard.rows.start == total
        assert 0 < len(shard.rows) <= cluster_table.SHARD_ROWS + len(shard.parts)
        for part in shard.parts:
            assert reached[: part.name] == sizes[: part.name]
            assert part.rows.start == reached[part.name]
            reached[part.name] = part.rows.stop
            total += len(part.rows)
        assert shard.rows.stop == total
    assert reached == sizes
    assert len(divided) <= 2 * sum(sizes) / cluster_table.SHARD_ROWS + 1.1


def test_long_texts_make_shards_of_fewer_rows(news_file, monkeypatch):
    monkeypatch.setattr(cluster_table, "SHARD_BYTES", news_file.stat().st_size / 3.5)
    divided = cluster_table.divide([FileSlice("", news_file, {}, range(40), pl.DataFrame(), None)])
    assert [len(shard.rows) for shard in divided] == [10, 10, 10, 10]


def test_a_worker_without_the_storage_says_so(tmp_path):
    shard = cluster_table.Shard(
        range(1), (FileSlice("", tmp_path / "gone", {}, range(1), pl.DataFrame(), None),)
    )
    with pytest.raises(InputError, match="mounts at the same path"):
        next(shard.batches())


def test_a_folder_appears_with_only_the_finished_files(tmp_path):
    with new_folder(tmp_path / "out", ["a"]) as workshop:
        (workshop / "a").touch()
        (workshop / "half-written").touch()
        assert not (tmp_path / "out").exists()
    assert sorted(tmp_path.rglob("*")) == [tmp_path / "out", tmp_path / "out" / "a"]


def test_a_folder_that_another_run_made_meanwhile_is_kept(tmp_path):
    with pytest.raises(InputError, match="Cannot write"), new_folder(tmp_path / "out", []):
        (tmp_path / "out" / "theirs").mkdir(parents=True)
    assert sorted(tmp_path.rglob("*")) == [tmp_path / "out", tmp_path / "out" / "theirs"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("{folder}", "Name it with --output"),
        ("{folder} -o -", "Name it with --output"),
        ("{folder} -o {folder}", "is the input"),
        ("{folder} -o {folder}/sorted", "or inside it"),
        ("{folder} -o {tmp}/link/sorted", "or inside it"),
        ("{folder} -o {tmp}", "exists already"),
        ("{folder} -o {tmp}/out.csv", "a folder of Parquet files"),
        ("{folder} -o {tmp}/no/out", "Create it first"),
        ("{folder} -o s3://bucket/out", "Mount that storage"),
        ("s3://bucket/in -o {tmp}/out", "Mount that storage"),
        ("{csv} -o {tmp}/out", "Ray reads only Parquet"),
        ("{folder} -o {tmp}/out --overwrite-input", "Leave out --overwrite-input or --ray"),
        ("{folder} -o {tmp}/out --review 5", "Leave out --review or --ray"),
        ("{folder} -o {tmp}/out --report {tmp}/r.html", "Leave out --report or --ray"),
        ("{folder} -o {tmp}/out --save {tmp}/out", "already uses"),
        ("{folder} -o {tmp}/out", '-m pip install "whytopic[ray]"'),
    ],
)
def test_what_cannot_work_is_refused(arguments, message, cli, folder, news_file, tmp_path):
    (tmp_path / "link").symlink_to(folder)
    filled = [part.format(folder=folder, tmp=tmp_path, csv=news_file) for part in arguments.split()]
    run = cli("classify", *filled, "--labels", "sport,food", "--ray", "local")
    assert (run.code, run.err.count("\n")) == (1, 1)
    assert message in run.err
    assert [path.name for path in tmp_path.iterdir()] == ["link"]


@pytest.mark.parametrize("option", ["--time-column", "--group-column", "--report"])
def test_discover_refuses_what_needs_one_machine(option, cli, folder, tmp_path):
    run = cli("discover", folder, option, "seen", "-o", tmp_path / "out", "--ray", "local")
    assert run.code == 1
    assert f"Leave out {option} or --ray" in run.err


def test_python_names_the_missing_extra(folder):
    with pytest.raises(MissingExtraError, match=r"\[ray\]"):
        distributed.fit(TopicClassifier(["sport", "food"]), folder)
