import pickle

import pytest

from whytopic import TopicClassifier
from whytopic.cli.console import note
from whytopic.errors import InputError, Message, Option, WhytopicWarning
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
