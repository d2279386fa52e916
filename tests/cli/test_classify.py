import csv
import io
import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import polars as pl
import pytest
from llvmlite import binding as llvm
from typer.main import get_command

import whytopic
from whytopic.classify.classifier import Classifier
from whytopic.cli import app

LABELS = "business,health,politics,space,sport"


def read(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_output_keeps_the_rows_and_adds_topic_and_score(cli, news_file, tmp_path):
    run = cli("classify", news_file, "--labels", LABELS, "--output", tmp_path / "out.csv")
    rows = read(tmp_path / "out.csv")
    assert (run.code, run.out) == (0, "")
    assert list(rows[0]) == ["date", "text", "label", "topic", "score"]
    assert [dict(list(row.items())[:3]) for row in rows] == read(news_file)
    assert sum(row["topic"] == row["label"] for row in rows) >= 55


def test_a_pipe_gets_json_lines_and_empty_rows_are_counted(cli, tmp_path):
    (tmp_path / "in.csv").write_text("id,text\n007,the goalkeeper\n008,\n009,n/a\n")
    run = cli("classify", tmp_path / "in.csv", "--labels", "Ball games=football; tennis, space")
    assert [(row["id"], row["topic"]) for row in run.rows] == [
        ("007", "Ball games"),
        ("008", None),
        ("009", None),
    ]
    assert run.rows[1]["score"] is None
    assert "no label: 2" in run.err


def test_why_and_top_add_columns(cli, news_file):
    first = cli("classify", news_file, "--labels", LABELS, "--why", "--top", 3).rows[0]
    assert "orbit" in first["why"]
    assert first["runner_up"] == first["topic_2"] != first["topic"]
    assert first["score"] >= first["score_2"] >= first["score_3"]


def test_the_review_loop_keeps_the_users_answers(cli, news_file, tmp_path):
    review = tmp_path / "review.csv"
    cli("classify", news_file, "--labels", LABELS, "--review", 4, "--output", review)
    rows = read(review)
    assert [row["answer"] for row in rows] == [""] * 4
    pl.DataFrame(rows).with_columns(answer=pl.lit(" Health")).write_csv(review)
    run = cli("classify", news_file, "--labels", LABELS, "--examples-from", review)
    answered = [row for row in run.rows if row["text"] in {row["text"] for row in rows}]
    assert [(row["topic"], row["score"]) for row in answered] == [("health", 1)] * 4


def test_examples_come_from_a_column(cli, tmp_path):
    (tmp_path / "in.csv").write_text(
        "text,mine\nfootball match,QX1\nrocket orbit,QX2\ntennis match,\n"
    )
    run = cli("classify", tmp_path / "in.csv", "--labels", "QX1,QX2", "--examples", "mine")
    assert [row["topic"] for row in run.rows] == ["QX1", "QX2", "QX1"]


def test_a_saved_model_reproduces_a_run(cli, news_file, tmp_path):
    model = tmp_path / "news.whytopic"
    rows = cli("classify", news_file, "--labels", LABELS, "--save", model, "--seed", 7).rows
    assert cli("classify", news_file, "--model", model).rows == rows
    why = json.loads(cli("explain", rows[3]["text"], "--model", model, "--json").out)
    assert (why["label"], round(why["confidence"], 4)) == (rows[3]["topic"], rows[3]["score"])
    info = cli("info", model).out
    assert "random_state = 7" in info
    assert whytopic.Knowledge.load().info.checksum in info
    assert "WordNet licence" in info


def test_min_score_0_lifts_a_saved_models_cutoff(cli, news_file, tmp_path):
    whytopic.TopicClassifier(LABELS.split(","), min_score=1).save(tmp_path / "strict")
    strict = "classify", news_file, "--model", tmp_path / "strict"
    assert not any(row["topic"] for row in cli(*strict).rows)
    assert all(row["topic"] for row in cli(*strict, "--min-score", 0).rows)


def test_a_model_saved_under_the_home_folder_opens_from_there(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    whytopic.TopicClassifier(["space", "sport"]).save("~/model")
    assert cli("explain", "An orbit", "--model", "~/model").out.startswith("space")


def test_explain_compares_two_labels(cli):
    run = cli("explain", "A rocket and a goal", "--labels", "space,sport", "--against", "sport")
    assert run.out.startswith("space against sport: ")
    assert "[rocket]" in run.out and "[goal]" in run.out


def test_explain_takes_a_topic_by_its_id_or_its_name(cli, news, tmp_path):
    whytopic.TopicModel(3).fit(news.texts).rename(2, "third").save(tmp_path / "topics")
    for topic in 2, "third":
        run = cli("explain", "An orbit", "--model", tmp_path / "topics", "--label", topic, "--json")
        assert (run.rows[0]["topic"], run.rows[0]["label"]) == (2, "third")


def test_an_error_cannot_steer_the_terminal(cli):
    run = cli("explain", "An orbit", "--labels", "space,sport\x1b[2J=sport", "--label", "art")
    assert run.code == 1 and "sport" in run.err and "\x1b" not in run.err


def test_describe_heeds_the_mode_however_the_labels_are_given(cli):
    named = cli("describe", "cars", "motorcycles", "--multi-label").out
    assert named == cli("describe", "--labels", "cars,motorcycles", "--multi-label").out
    assert named != cli("describe", "cars", "motorcycles").out


def test_describe_shows_the_labels(cli):
    assert "industrial" in cli("describe", "plant", "--labels", "plant,warehouse,office").out
    assert "football" in cli("describe", "sport").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give the labels"),
        (["--labels", "sport,xqzvw"], "describe it in other words"),
        (["--labels", "sport,,space"], "empty"),
        (["--labels", LABELS, "--method", "magic"], "no method 'magic'"),
        (["--labels", LABELS, "--knowledge", "klingon"], "no pack named 'klingon'"),
        (["--labels", LABELS, "--text-column", "body"], "body"),
        (["--labels", "sport", "--examples", "label"], "news.csv has the label 'space'"),
        (["--labels", LABELS, "--examples", "label", "--no-fit"], "needs a fit"),
        (["--labels", LABELS, "--output", "{input}"], "is the input"),
        (["--labels", LABELS, "--save", "{input}"], "already uses"),
        (["--labels", LABELS, "--save", "{input}.csv", "--output", "{input}.csv"], "already uses"),
        (["--labels", LABELS, "--save", "{input}/nowhere/model"], "no folder"),
        (["--model", "{input}"], "not a whytopic model"),
        (["--model", "{input}", "--multi-label"], "Leave out --multi-label"),
    ],
)
def test_a_mistake_gets_one_line_and_loses_nothing(cli, news_file, tmp_path, arguments, message):
    copy = Path(shutil.copy(news_file, tmp_path))
    run = cli("classify", copy, *(argument.format(input=copy) for argument in arguments))
    assert (run.code, run.out) == (1, "")
    [line] = run.err.splitlines()
    assert message in line
    assert list(tmp_path.iterdir()) == [copy]
    assert copy.read_bytes() == news_file.read_bytes()


def test_a_closed_pipe_is_quiet(news_file, tmp_path):
    (tmp_path / "many.txt").write_text("The goalkeeper saved a penalty.\n" * 20_000)
    command = [
        sys.executable,
        "-m",
        "whytopic",
        "classify",
        tmp_path / "many.txt",
        "--labels",
        LABELS,
        "--no-fit",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["topic"] == "sport"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_terminal_gets_a_table_and_progress(news_file):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "whytopic", "classify", news_file, "--labels", LABELS]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    shown = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        while b"sport: " not in shown:
            shown += os.read(ours, 65536)
    os.close(ours)
    assert b"Starting" in shown
    assert b"The rocket lifted off" in shown
    assert b'{"' not in shown


def test_help_loads_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "whytopic", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "classify" in run.stdout
    assert "numpy" not in run.stderr


def test_kernels_work_where_no_cache_can_be_written(tmp_path):
    """A file stands where each cache folder would go, which stops even root."""
    (tmp_path / "__pycache__").touch()
    (tmp_path / "loop.py").write_text(
        "from whytopic.compiled import kernel\n"
        "@kernel\ndef double(x):\n    return 2 * x\nprint(double(21))"
    )
    blocked = str(tmp_path / "__pycache__" / "cache")
    environment = os.environ | {
        "NUMBA_CACHE_DIR": blocked,
        "XDG_CACHE_HOME": blocked,
        "HOME": blocked,
    }
    assert (
        subprocess.check_output([sys.executable, tmp_path / "loop.py"], env=environment) == b"42\n"
    )


def test_a_warning_is_given_once(cli, tmp_path):
    french = "Les joueurs sont dans le stade avec une balle pour les matchs qui sont des fêtes"
    (tmp_path / "in.txt").write_text(f"{french}\nA late goal\nA rocket in orbit\n" * 20, "utf-8")
    for command in ["classify", "--labels", LABELS], ["discover"]:
        assert cli(*command, tmp_path / "in.txt").err.count("in French. To read them") == 1


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_explain_reads_a_piped_text_as_it_was_saved(cli, monkeypatch, encoding):
    text = "The astronaut’s café is in orbit"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode(encoding)), "utf-8"))
    assert json.loads(cli("explain", "-", "--labels", LABELS, "--json").out)["text"] == text


def test_a_terminated_run_leaves_no_files(cli, news_file, tmp_path, monkeypatch):
    monkeypatch.setattr(Classifier, "fit", lambda *_, **__: signal.raise_signal(signal.SIGTERM))
    run = cli("classify", news_file, "--labels", LABELS, "--output", tmp_path / "out.csv")
    assert (run.code, list(tmp_path.iterdir())) == (143, [])


@pytest.mark.parametrize(
    ("text", "labels"), [("Astronauts played football", ["sport", "space"]), ("n/a", [None])]
)
def test_explain_gives_the_reasons_for_each_of_several_labels(cli, text, labels):
    run = cli("explain", text, "--labels", "space,sport,health", "--multi-label", "--json")
    assert [why["label"] for why in run.rows] == labels


def test_ctrl_c_is_not_lost_while_the_first_run_compiles(cli, news_file, tmp_path, monkeypatch):
    def compile_and_work(*_, **__):
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        machine = llvm.Target.from_default_triple().create_target_machine()
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        engine.set_object_cache(lambda *_: signal.raise_signal(signal.SIGINT))
        engine.finalize_object()
        for _ in range(500):
            time.sleep(0.01)

    monkeypatch.setattr(Classifier, "fit", compile_and_work)
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job has none
    run = cli("classify", news_file, "--labels", LABELS, "--output", tmp_path / "out.csv")
    signal.signal(signal.SIGINT, earlier)
    assert (run.code, run.err, list(tmp_path.iterdir())) == (130, "", [])


def test_ctrl_c_inside_a_kernel_does_not_crash():
    script = """
import ctypes, signal, time, numba, numpy as np
from whytopic.cli.console import stopping_cleanly

send = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)(("raise", ctypes.CDLL(None)))
interrupted = numba.njit(lambda: (np.zeros(send(2)), np.zeros(1)))
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with stopping_cleanly():
        interrupted()
        for _ in range(500):
            time.sleep(0.01)
except KeyboardInterrupt:
    print("stopped")
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, "stopped\n", "")


def test_help_groups_the_commands_and_every_option(cli):
    assert cli("--help").out.index("classify") < cli("--help").out.index("Research commands")
    commands = get_command(app).commands
    for name in "classify", "discover":
        options = [p for p in commands[name].params if p.opts[0].startswith("-")]
        assert [p.name for p in options if not p.rich_help_panel] == []


def test_a_fit_that_expects_to_be_often_wrong_says_so(cli, news_file):
    assert "own estimate" not in cli("classify", news_file, "--labels", LABELS).err
    run = cli("classify", news_file, "--labels", "fishing,furniture,geology,jazz,knitting")
    assert "Examples are the remedy" in " ".join(run.err.split())
