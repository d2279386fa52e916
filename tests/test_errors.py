import ast
import pickle
import re
from pathlib import Path

import pytest

import whytopic
from whytopic import TopicClassifier
from whytopic.cli.console import note
from whytopic.errors import InputError, Message, Option, WhytopicWarning
from whytopic.text.languages import unread_message
from whytopic.web.schemas import for_clients


@pytest.mark.parametrize(
    ("option", "in_python", "flag", "field"),
    [
        (Option("text_column"), "`text_column`", "--text-column", "`text_columns`"),
        (Option("header_row", 0), "`header_row=0`", "--header-row 0", "`header_row=0`"),
        (Option("multi_label", True), "`multi_label=True`", "--multi-label", "`multi_label=true`"),
        (Option("day_first", False), "`day_first=False`", "--month-first", "`day_first=false`"),
        (
            Option("labels", {"a": "b c"}),
            "`labels={'a': 'b c'}`",
            '--labels "a=b c"',
            '`labels={"a": "b c"}`',
        ),
    ],
)
@pytest.mark.parametrize("kind", [InputError, WhytopicWarning, Message])
def test_each_front_words_an_option_and_leaves_the_users_text(
    kind, option, in_python, flag, field, capsys
):
    message = pickle.loads(pickle.dumps(kind("'--sheet': ", Message("use ", option), ".")))
    note(message)
    assert str(message) == f"'--sheet': use {in_python}."
    assert capsys.readouterr().err == f"'--sheet': use {flag}.\n"
    assert for_clients(message) == f"'--sheet': use {field}."


def test_an_error_carries_its_option():
    with pytest.raises(InputError) as caught:
        TopicClassifier(["space", "sport"]).fit(["A rocket"], [["space", "sport"]])
    assert caught.value.options == [Option("multi_label", True)]


def test_a_command_is_named_only_where_there_is_a_terminal():
    message = pickle.loads(pickle.dumps(unread_message({"in Spanish": 2}, ["en"])))
    assert "run `whytopic knowledge install multilingual --language es`, then" in message
    assert "runs this server to install a multilingual pack for Spanish" in for_clients(message)
    assert "--" not in for_clients(message)


def test_no_message_that_the_app_can_show_spells_out_a_flag_or_a_command():
    """Those that are left out are for whoever installs packs, or sets a server up."""
    root = Path(whytopic.__file__).parent
    for_terminals = r"cli/|distributed/|evaluate/human/|knowledge/(build/|home|installing|request)"
    for_terminals += r"|web/(access|guard|server|zeste)|.*/build/"
    for path in root.rglob("*.py"):
        if re.match(for_terminals, path.relative_to(root).as_posix()):
            continue
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            name = getattr(getattr(call, "func", None), "id", "")
            if re.search("Error|Exception|Warning|Message|^warn$", name):
                own = (x for x in call.args if isinstance(x, ast.Constant | ast.JoinedStr))
                assert not re.search(r" --[a-z]|`whytopic ", " ".join(map(ast.unparse, own))), path
