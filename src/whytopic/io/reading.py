"""Open any supported file, folder or pipe as a table."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from itertools import islice
from pathlib import Path

from whytopic.errors import InputError, Message, Option, warn
from whytopic.io.files import File
from whytopic.io.options import FORMAT_BY_EXTENSION, FORMATS, ReadOptions, extension_of
from whytopic.io.readers import delimited, documents, folders, json_rows, mail, parquet, spss
from whytopic.io.readers.transcripts import TRANSCRIPT_START
from whytopic.io.table import Source, Table

__all__ = ["ReadOptions", "Table", "open_table"]

_FORMAT_BY_SIGNATURE = {
    b"PAR1\x15": "parquet",
    b"%PDF-": "document",
    b"$FL2": "spss",
    b"$FL3": "spss",
}
_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as .xlsx or .docx",
    b"{\\rtf": "a rich text file. Save it as plain text",
    b"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it first",
    b"\xfd7zXZ": "packed with xz. Unpack it first",
    b"BZh91AY": "packed with bzip2. Unpack it first",
    b"SQLite format 3\0": "a database. Export the table as CSV",
    b"ARROW1\0": "an Arrow file. Save it as Parquet",
}
_FORMAT_BY_MEMBER = {"word/document": "document", "xl/workbook.xml": "xlsx"}
_UNSUPPORTED_BY_MEMBER = {
    "model.json": Message("a saved model. Give it as ", Option("model"), ", beside the texts"),
    "content.xml": "an OpenDocument file. Save it as .xlsx, .docx or .csv",
    "xl/workbook.bin": "a binary workbook. Save it as .xlsx or .csv",
    "ppt/presentation.xml": "a presentation. Save it as PDF",
}
_JSON_START = re.compile(r'\s*(\[\s*)*(\{\s*["}]|\[\s*["\]])')


def open_table(source: Path | str, options: ReadOptions = ReadOptions()) -> Table:  # noqa: B008
    """Open a file, a folder, or standard input ("-").

    The whole input is checked here, so that a fault in its last row shows before the long work.
    """
    name, path = "standard input" if str(source) == "-" else str(source), Path(source).expanduser()
    files = []
    try:
        if str(source) == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise InputError("Nothing is piped in. Name a file, or pipe texts to whytopic.")
            rows = _read_file(File(sys.stdin.buffer, name, options.encoding), "", options)
            with suppress(OSError):
                files = [os.fstat(sys.stdin.fileno())]
        elif path.is_dir():
            rows, paths = folders.read(path, options)
            files = [member.stat() for member in paths]
        else:
            with path.open("rb") as stream:  # a named pipe can be read only once
                file = File(path if path.is_file() else stream, name, options.encoding)
            rows, files = _read_file(file, extension_of(path), options), [path.stat()]
    except FileNotFoundError as error:
        raise InputError(f"There is no file {error.filename or name}. Check the path.") from error
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"Cannot read {error.filename or name}: {cause}.") from error
    if not rows.count or not rows.columns:
        raise InputError(f"{name} has no rows. Check that it was exported in full.")
    if rows.encoding_doubt:
        warn(rows.encoding_doubt)
    return Table(name, rows, options.text_columns, files)


def may_have_column(path: Path, column: str) -> bool:
    """A quick test, which spares the opening of most large files that lack the column."""
    path = path.expanduser()
    found = FORMAT_BY_EXTENSION.get(extension_of(path)) if path.is_file() else None
    if found not in ("csv", "tsv", "jsonl", "json"):
        return found in ("parquet", "xlsx")
    lines = islice(File(path, str(path)).lines(), 30)
    return any(re.search(rf'(?i)(^|[,;|\t"]){re.escape(column)}\b', line) for line in lines)


def _read_file(file: File, extension: str, options: ReadOptions) -> Source:
    readers: dict[str, Callable[[], Source]] = {
        "csv": lambda: delimited.read(file, options, usual_delimiter=","),
        "tsv": lambda: delimited.read(file, options, usual_delimiter="\t"),
        "jsonl": lambda: json_rows.read(file, expect_lines=True),
        "json": lambda: json_rows.read(file, expect_lines=False),
        "parquet": lambda: parquet.read_file(file),
        # openpyxl is slow to import.
        "xlsx": lambda: import_module("whytopic.io.readers.workbook").read(file, options),
        "spss": lambda: spss.read(file),
        "text": lambda: documents.read_lines(file),
        "document": lambda: documents.read([file], file.name),
        "email": lambda: documents.read([file], file.name, all_mail=True),
        "mbox": lambda: mail.read_mbox(file),
    }
    source = readers[options.format or _format_of(file, extension, options)]()
    return replace(source, encoding_doubt=source.encoding_doubt or file.encoding_doubt)


def _format_of_archive(file: File) -> str:
    members = file.members()
    for member, found in _FORMAT_BY_MEMBER.items():
        if any(name.startswith(member) for name in members):
            return found
    problem = next(filter(None, map(_UNSUPPORTED_BY_MEMBER.get, members)), None)
    raise InputError(f"{file.name} is ", problem or "a zip archive. Unpack it first", ".")


def _format_of(file: File, extension: str, options: ReadOptions) -> str:
    start = file.start(4096)
    if not start:
        raise InputError(f"{file.name} is empty. Check that it was exported in full.")
    for signature, found in _FORMAT_BY_SIGNATURE.items():
        if start.startswith(signature):
            return found
    if start.startswith(b"PK\x03\x04"):
        return _format_of_archive(file)
    for signature, problem in _UNSUPPORTED.items():
        if start.startswith(signature):
            raise InputError(f"{file.name} is {problem}.")
    by_extension = FORMAT_BY_EXTENSION.get(extension)
    if by_extension in ("parquet", "xlsx", "email", "mbox"):
        return by_extension
    text = "".join(line[:4096] for line in islice(file.lines(), 20))
    if text.count("\0") > 1 + len(text) // 20:
        cause = f"{file.name} is binary, or UTF-16 without a byte-order mark. "
        raise InputError(cause, "Save it as UTF-8, or pass ", Option("encoding", "utf-16-le"), ".")
    if by_extension:
        return by_extension
    if TRANSCRIPT_START.match(text) and not options.is_literal:
        return "document"
    if _JSON_START.match(text):
        return "json"
    if mail.looks_like_mail(start):
        return "mbox" if start.startswith(b"From ") else "email"
    if delimited.looks_like_table(file, options):
        return "csv"
    if extension in ("", ".txt", ".text", ".log") or extension[1:].isdigit():
        return "text"
    cause = f"Cannot tell the format of {file.name}. "
    raise InputError(cause, "Name it with ", Option("format"), f": {', '.join(FORMATS)}.")
