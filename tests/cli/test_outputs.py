"""What an output may replace, and what is left when a run is cut short."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from whytopic import load
from whytopic.cli.console import stopping_cleanly

WHYTOPIC = [sys.executable, "-m", "whytopic"]
ROWS = "text\n" + "The striker scored twice\nThe rocket reached orbit\n" * 5


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/a.txt").write_text("The rocket reached orbit")
    Path("a.csv").write_text(ROWS)
    Path("edges.csv").write_text("zorblax,IsA,rocket\n")
    Path("review.csv").write_text("text,topic,answer\nA late goal,space,sport\n")


@pytest.mark.parametrize("command", ["classify --labels space,sport", "discover"])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.csv -o review.csv", "holds your answers"),
        ("a.csv --save review.csv", "holds your answers"),
        ("a.csv --extend edges.csv -o edges.csv", "already uses"),
        ("in -o in/out.parquet", "inside the input folder"),
        ("in --report in/out.html", "inside the input folder"),
    ],
)
def test_nothing_of_the_users_is_replaced_or_becomes_input(cli, command, arguments, message):
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    run = cli(*command.split(), *arguments.split())
    assert (run.code, message in run.err) == (1, True)
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_a_model_is_saved_though_the_reader_has_left():
    command = [*WHYTOPIC, "discover", "a.csv", "--save", "model"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        process.stdout.close()
    assert sum(topic.size for topic in load("model").topics_) == 10


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="Linux has it")
def test_a_full_standard_output_is_named():
    with Path("/dev/full").open("w") as full:
        run = subprocess.run([*WHYTOPIC, "--version"], stdout=full, stderr=subprocess.PIPE)
    assert run.returncode == 1
    assert run.stderr == b"Error: Cannot use the output: No space left on device.\n"


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="Windows has none")
def test_a_closed_terminal_unwinds_like_ctrl_c():
    earlier = signal.signal(signal.SIGHUP, lambda *_: None)  # nohup would have it ignored
    with pytest.raises(SystemExit, match="129"), stopping_cleanly():
        signal.raise_signal(signal.SIGHUP)
    signal.signal(signal.SIGHUP, earlier)


def test_commands_that_start_without_scikit_learn_give_the_same_answers(cli):
    cli("discover", "a.csv", "--save", "topics")
    for arguments, needs_it in (
        (["classify", "a.csv", "--labels", "space,sport", "--no-fit", "--save", "labels"], False),
        (["explain", "A late goal", "--model", "topics"], True),
    ):
        command = [sys.executable, "-X", "importtime", "-m", "whytopic", *arguments]
        run = subprocess.run(command, capture_output=True, text=True, check=True)
        assert (" sklearn.base" in run.stderr) == needs_it
        assert run.stdout == cli(*arguments).out
