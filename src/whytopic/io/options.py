"""File formats, their extensions, and the options for reading an ambiguous file."""

from dataclasses import dataclass
from pathlib import Path

from whytopic.errors import InputError, Option

_TABLES = ("csv", "tsv", "jsonl", "json", "parquet", "xlsx")  # which are written too
FORMATS = (*_TABLES, "spss", "text", "document", "email", "mbox")
TABLE_FORMATS = {f".{name}": name for name in _TABLES}
TABLE_FORMATS |= {".tab": "tsv", ".ndjson": "jsonl", ".pq": "parquet"}
HTML_EXTENSIONS = (".html", ".htm", ".xhtml")
_DOCUMENTS = (".md", ".markdown", ".rst", ".docx", ".pdf", ".vtt", ".srt", *HTML_EXTENSIONS)
FORMAT_BY_EXTENSION = TABLE_FORMATS | dict.fromkeys(_DOCUMENTS, "document")
FORMAT_BY_EXTENSION |= {".eml": "email", ".mbox": "mbox"}


@dataclass(frozen=True)
class ReadOptions:
    """How to read a table. Each field has a flag of its name; unset ones are worked out."""

    text_columns: tuple[str, ...] = ()
    format: str | None = None
    sheet: str | int | None = None  # a name, or a position counted from 1
    delimiter: str | None = None
    encoding: str | None = None
    header_row: int | None = None  # counted from 1; 0 says that there is no header
    is_codebook: bool = False  # whether to look for a sheet of labels, and not of texts
    is_literal: bool = False  # no survey headers, merged cells or cues, as in projects of 0.2

    def __post_init__(self) -> None:
        if self.delimiter in ("tab", r"\t"):
            object.__setattr__(self, "delimiter", "\t")
        if self.format not in (None, *FORMATS):
            known = ", ".join(FORMATS)
            raise InputError(Option("format", self.format), f" is unknown. Use one of {known}.")
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise InputError(Option("delimiter"), " takes one character, or the word tab.")
        if (self.header_row or 0) < 0:
            raise InputError(Option("header_row"), " counts from 1. Use 0 for no header.")
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError:
            unknown = Option("encoding", self.encoding)
            raise InputError(unknown, " is unknown. Use a name such as utf-8 or cp1252.") from None


def extension_of(path: Path) -> str:
    """The extension in lower case, looking past a final .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
