"""Access control: allowed hosts and origins, and the bearer token."""

import hmac
import ipaddress
import re
from dataclasses import dataclass, field

from whytopic.errors import InputError

LOOPBACK = "127.0.0.1"

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::\d{1,5})?")
_ORIGIN = re.compile(rf"\*|[a-z][a-z-]*://{_HOST.pattern}")
_TOKEN = re.compile(r"[!-~]{16,}")


@dataclass(frozen=True)
class Access:
    """The access rules. `host` is where the server listens; `names` are its other names."""

    host: str = LOOPBACK
    token: str | None = field(default=None, repr=False)
    origins: tuple[str, ...] = ()
    names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        origins = tuple(origin.lower().rstrip("/") for origin in self.origins)
        object.__setattr__(self, "origins", origins)
        if self.token is None and not _is_loopback(self.host):
            raise InputError(
                f"Others could reach a server on {self.host!r}, so it needs a token. "
                "Set WHYTOPIC_TOKEN, or pass --token."
            )
        if self.token is not None and not _TOKEN.fullmatch(self.token):
            raise InputError("A token needs 16 or more ASCII letters, digits or signs, no spaces.")
        for origin in origins:
            if not _ORIGIN.fullmatch(origin):
                raise InputError(
                    f"{origin!r} is not an origin. Write it like http://localhost:3000."
                )

    def knows_host(self, header: str) -> bool:
        """Whether a Host header names this server, which guards against DNS rebinding."""
        name = _name_in(header)
        if name is None:
            return False
        if _is_loopback(name) or name in map(_name_in, (self.host, *self.names)):
            return True
        return not _is_loopback(self.host) and _address(name) is not None

    def allows_origin(self, origin: str, host: str) -> bool:
        own = (f"http://{host}".lower(), f"https://{host}".lower())
        return "*" in self.origins or origin.lower() in (*own, *self.origins)

    def accepts(self, authorization: str) -> bool:
        if self.token is None:
            return True
        scheme, _, token = authorization.partition(" ")
        is_right = hmac.compare_digest(token.strip().encode(), self.token.encode())
        return is_right and scheme.lower() == "bearer"


def _name_in(host: str) -> str | None:
    match = _HOST.fullmatch(host.lower())
    return (match[1] or match[2]) if match else None


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return name == "localhost" if address is None else address.is_loopback
