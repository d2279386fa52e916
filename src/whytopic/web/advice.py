"""The library's remedies speak of Python and of flags. A request has fields."""

import re

_FIELDS = (
    "allow_other day_first delimiter encoding format group_column header_row ignore knowledge "
    "labels min_score multi_label sheet time_column topics"
)
_FIELD_BY_FLAG = {f"--{name.replace('_', '-')}": name for name in _FIELDS.split()} | {
    "--text-column": "text_columns"
}
_REWORDINGS = {
    r" in Python, \".*\" in --labels": " in `labels`",
    r"Pass --day-first or --month-first": "Set `day_first` to true or false",
    r"--day-first, --month-first": "`day_first`",
}
_COMMAND_OR_FLAG = re.compile(r"`[^`]*`|--[a-z-]+")


def for_clients(message: str) -> str:
    """A message whose remedy a client can follow. Commands in backticks stay as they are."""
    for pattern, wording in _REWORDINGS.items():
        message = re.sub(pattern, wording, message)
    return _COMMAND_OR_FLAG.sub(
        lambda found: f"`{field}`" if (field := _FIELD_BY_FLAG.get(found[0])) else found[0], message
    )
