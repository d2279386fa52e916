"""Resumable HTTP downloads, with retries and checksum verification."""

import hashlib
import re
import time
from pathlib import Path

import httpx

from whytopic import progress
from whytopic.errors import InputError

_RETRY_DELAYS = (0.5, 1, 2)  # seconds; an attempt that gets more of the file does not count
_TIMEOUT = 30  # seconds of silence
_RETRY_STATUSES = {408, 429, 500, 502, 503, 504}


def is_url(location: object) -> bool:
    return isinstance(location, str) and location.lower().startswith(("http://", "https://"))


class Download:
    """A download into `folder`. A URL that ends in `#sha256=...` is verified against that."""

    def __init__(self, url: str, folder: Path) -> None:
        self._url, _, checksum = url.partition("#sha256=")
        self._checksum = checksum.lower()
        # The query may hold a key, so messages and names leave it out.
        self._name = re.sub(r"[^\w.-]", "_", self._url.split("?")[0].rsplit("/", 1)[-1])[-80:]
        self.path = folder / f"{hashlib.sha256(url.encode()).hexdigest()[:12]}-{self._name}"
        self._part = self.path.with_name(f"{self.path.name}.part")
        self._version = self.path.with_name(f"{self.path.name}.version")

    def fetch(self) -> Path:
        if not self.path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._complete()
            self._check()
            self._part.replace(self.path)
        return self.path

    def discard(self) -> None:
        for path in (self.path, self._part, self._version):
            path.unlink(missing_ok=True)

    @property
    def _size(self) -> int:
        return self._part.stat().st_size if self._part.exists() else 0

    def _complete(self) -> None:
        failures, furthest = 0, self._size
        while True:
            try:
                return self._resume()
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                cause, retry = str(error).rstrip(".") or "no answer", True
                if isinstance(error, httpx.HTTPStatusError):
                    status = error.response.status_code
                    cause, retry = f"the server answered {status}", status in _RETRY_STATUSES
                if self._size > furthest:
                    failures, furthest = 0, self._size
                    continue
                if failures == len(_RETRY_DELAYS) or not retry:
                    raise InputError(
                        f"The download of {self._name} failed: {cause}. Check the address and "
                        "the connection, and run the command again to resume."
                    ) from error
                time.sleep(_RETRY_DELAYS[failures])
                failures += 1

    def _resume(self) -> None:
        headers = {"Accept-Encoding": "identity"}
        if self._size:
            headers["Range"] = f"bytes={self._size}-"
            if self._version.exists() and (version := self._version.read_text()):
                headers["If-Range"] = version  # a file that has changed comes whole
        with httpx.stream(
            "GET", self._url, headers=headers, follow_redirects=True, timeout=_TIMEOUT
        ) as response:
            if response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE and self._size:
                if response.headers.get("Content-Range") == f"bytes */{self._size}":
                    return None  # the part is the whole file
                self.discard()
                return self._resume()
            self._receive(response.raise_for_status())
        return None

    def _receive(self, response: httpx.Response) -> None:
        is_partial = response.status_code == httpx.codes.PARTIAL_CONTENT
        with self._part.open("ab" if is_partial else "wb") as file:
            headers = response.headers
            self._version.write_text(headers.get("ETag") or headers.get("Last-Modified", ""))
            length = headers.get("Content-Length")
            total = file.tell() + int(length) if length else None
            for chunk in response.iter_raw():
                file.write(chunk)
                progress.report(f"Downloading {self._name}", file.tell(), total)

    def _check(self) -> None:
        if not self._checksum:
            return
        progress.report(f"Checking {self._name}")
        with self._part.open("rb") as file:
            found = hashlib.file_digest(file, "sha256").hexdigest()
        if found != self._checksum:
            self.discard()
            raise InputError(
                f"The download of {self._name} has the checksum {found}, not {self._checksum}, "
                "so it was deleted. Try again, or give a copy that you trust as a local file."
            )
