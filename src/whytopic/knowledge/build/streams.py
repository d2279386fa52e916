"""Read a large text file, packed with gzip or not, in bounded memory."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

from whytopic import progress
from whytopic.errors import InputError

_BLOCK = 1 << 24  # bytes


class UnusableFileError(InputError):
    """A source's file is cut short, damaged or of another kind."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path} {cause}.")
        self.path = path


def blocks_of_lines(path: Path, stage: str) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            while block := stream.read(_BLOCK):
                yield block + stream.readline()
                progress.report(stage, file.tell(), size)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UnusableFileError(path, "is cut short or damaged. Download it again") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
