"""A folder of documents, one text a file, or a folder of Parquet files."""

import os
import re
import warnings
from pathlib import Path

from whytopic.errors import InputError, Option, WhytopicWarning
from whytopic.io.columns import listed
from whytopic.io.files import File
from whytopic.io.options import (
    DOCUMENT_EXTENSIONS,
    TABLE_FORMATS,
    ReadOptions,
    extension_of,
)
from whytopic.io.readers import documents, mail, parquet
from whytopic.io.table import Source


def read(folder: Path, options: ReadOptions) -> tuple[Source, list[Path]]:
    """The folder's rows, and the files that they come from."""
    paths = _files_in(folder)
    tables = [
        path
        for path in paths
        if TABLE_FORMATS.get(path.suffix.lower()) == "parquet"
        and not path.relative_to(folder).parts[0].startswith("_")  # Spark's own files
    ]
    if tables and options.format in (None, "parquet"):
        if options.format or len(tables) >= sum(map(_is_document, paths)):
            return parquet.read_folder(folder, tables), tables
        raise InputError(
            f"{folder} holds documents and Parquet files. Choose with ",
            Option("format", "document"),
            " or ",
            Option("format", "parquet"),
            ".",
        )
    texts = list(filter(_is_document, paths))
    if not texts:
        raise InputError(
            f"{folder} has no text, Markdown, HTML, Word, PDF, e-mail or Parquet files. "
            "If the texts are in a table there, give that file's name."
        )
    if skipped := sorted({path.name for path in set(paths) - set(texts)}):
        warnings.warn(
            f"Left out the files in {folder} that are not documents or e-mail: "
            f"{listed(skipped, most=3)}.",
            WhytopicWarning,
            stacklevel=2,
        )
    files = (File(path, path.relative_to(folder).as_posix(), options.encoding) for path in texts)
    return documents.read(files, str(folder), all_mail=options.format == "email"), texts


def _files_in(folder: Path) -> list[Path]:
    """All but hidden files and Word's locks, at any depth, with 2.txt before 10.txt."""

    def refuse(error: OSError) -> None:
        raise error

    paths = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        paths += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
    return sorted(filter(Path.is_file, paths), key=_natural_order)


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix()), str(path)


def _is_document(path: Path) -> bool:
    extension = extension_of(path)
    if extension in (*DOCUMENT_EXTENSIONS, ".eml"):
        return True
    start = File(path, path.name).start(4096)
    is_plain = not extension[1:].strip("0123456789") and b"\0" not in start
    return is_plain or (mail.looks_like_mail(start) and not start.startswith(b"From "))
