"""A folder of documents, one text a file, or a folder of Parquet files."""

import os
import re
from pathlib import Path

from whytopic.errors import InputError, Option, warn
from whytopic.io.columns import listed
from whytopic.io.files import File
from whytopic.io.options import FORMAT_BY_EXTENSION, ReadOptions, extension_of
from whytopic.io.readers import documents, mail, parquet
from whytopic.io.table import Source


def read(folder: Path, options: ReadOptions) -> tuple[Source, list[Path]]:
    """The folder's rows, and the files that they come from."""
    paths = _files_in(folder)
    tables = [
        path
        for path in paths
        if FORMAT_BY_EXTENSION.get(path.suffix.lower()) == "parquet"
        and not path.relative_to(folder).parts[0].startswith("_")  # Spark's own files
    ]
    wants_tables = bool(tables) and options.format in (None, "parquet")
    texts = [] if wants_tables and options.format else list(filter(_is_document, paths))
    if wants_tables and len(tables) < len(texts):
        choice = Option("format", "document"), " or ", Option("format", "parquet")
        raise InputError(f"{folder} holds documents and Parquet files. Choose with ", *choice, ".")
    if not (wants_tables or texts):
        raise InputError(
            f"{folder} has no text, Markdown, HTML, Word, PDF, transcript, e-mail or Parquet "
            "files. If the texts are in a table there, give that file's name."
        )
    if left := sorted(
        {path.name for path in (texts if wants_tables else {*paths} - {*texts})} - {"_SUCCESS"}
    ):
        kind = "Parquet" if wants_tables else "documents or e-mail"
        warn(f"Left out the files in {folder} that are not {kind}: {listed(left, most=3)}.")
    if wants_tables:
        return parquet.read_folder(folder, tables), tables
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
    if extension in (".txt", ".text", ".eml") or FORMAT_BY_EXTENSION.get(extension) == "document":
        return True
    start = File(path, path.name).start(4096)
    is_plain = not extension[1:].strip("0123456789") and b"\0" not in start
    return is_plain or (mail.looks_like_mail(start) and not start.startswith(b"From "))
