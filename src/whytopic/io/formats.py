"""What a file's extension says about its format."""

from pathlib import Path

TABLES = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".xlsx": "xlsx",
}
HTML = (".html", ".htm", ".xhtml")
DOCUMENTS = (".txt", ".text", ".md", ".markdown", ".rst", *HTML)


def extension(path: Path) -> str:
    """The extension in lower case, looking past a final .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
