"""Fetch an article for a client, from public addresses only."""

import ipaddress
import socket
from collections.abc import Callable

import anyio
import httpx
from anyio.to_thread import run_sync
from starlette.exceptions import HTTPException

from whytopic import __version__
from whytopic.errors import InputError, require
from whytopic.web import limits

Resolver = Callable[[str], list[str]]


def addresses_of(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def is_public(written: str) -> bool:
    address = ipaddress.ip_address(written)
    if isinstance(address, ipaddress.IPv6Address) and (
        address.ipv4_mapped or address.sixtofour or address.teredo or address.is_site_local
    ):
        return False  # the first three can wrap a private IPv4 address
    return address.is_global and not (address.is_multicast or address.is_reserved)


class Fetcher:
    def __init__(
        self, resolve: Resolver = addresses_of, transport: httpx.AsyncBaseTransport | None = None
    ) -> None:
        self._extract = require("trafilatura", "web").extract
        self._resolve, self._transport = resolve, transport
        self._running = 0

    async def article(self, uri: str) -> str:
        """The main text of a web page."""
        if self._running >= limits.FETCHES:
            raise HTTPException(429, "Other articles are being fetched. Try again in a moment.")
        self._running += 1
        try:
            text: str | None = await run_sync(self._extract, await self._page(uri))
        finally:
            self._running -= 1
        if not text:
            raise InputError("That page has no article. Send its text instead.")
        if len(text) > limits.TEXT_CHARACTERS:
            raise InputError("That article is too long. Send a part of its text instead.")
        return text

    async def _page(self, uri: str) -> bytes:
        try:
            with anyio.fail_after(limits.FETCH_SECONDS):
                url = httpx.URL(uri)
                for _ in range(limits.FETCH_REDIRECTS + 1):
                    found = await self._get(url)
                    if isinstance(found, bytes):
                        return found
                    url = url.join(found)
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
            raise InputError(
                f"Could not fetch that address ({type(error).__name__}). Check it, or send `text`."
            ) from error
        raise InputError("That address redirects too often. Send the article's own address.")

    async def _get(self, url: httpx.URL) -> bytes | str:
        """The page, or the place that it redirects to."""
        if url.scheme not in ("http", "https") or not url.host or not 0 < (url.port or 1) < 2**16:
            raise InputError("Only http and https addresses are fetched. Check the `uri`.")
        host = url.raw_host.decode()
        addresses = await run_sync(self._resolve, host, abandon_on_cancel=True)
        if not addresses or not all(map(is_public, addresses)):
            raise InputError(f"{host!r} is not a public address. Send the `text` instead.")
        # The address that was checked is the one that is called: a second look-up could differ.
        pinned = url.copy_with(host=addresses[0])
        headers = {
            "Host": url.netloc.decode(),
            "User-Agent": f"whytopic/{__version__}",
            "Accept-Encoding": "identity",  # a packed page could unpack to any size
        }
        async with (
            httpx.AsyncClient(transport=self._transport, trust_env=False, timeout=None) as client,
            client.stream("GET", pinned, headers=headers, extensions={"sni_hostname": host}) as got,
        ):
            return got.headers["location"] if got.has_redirect_location else await _body(got)


async def _body(response: httpx.Response) -> bytes:
    if not response.is_success:
        raise InputError(f"That address answered {response.status_code}. Check it, or send `text`.")
    if response.headers.get("content-encoding", "identity") != "identity":
        raise InputError("That site sends only compressed pages. Send the `text` instead.")
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > limits.FETCH_BYTES:
            raise InputError(f"That page is over {limits.FETCH_BYTES / 1e6:g} MB. Send its text.")
    return bytes(body)
