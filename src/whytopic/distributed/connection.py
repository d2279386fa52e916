"""Join a Ray cluster, or start one that stays on this machine."""

import ipaddress
import logging
import os
import secrets
import site
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from whytopic import progress
from whytopic.errors import InputError, require
from whytopic.parallel import thread_count

_NO_REPORTS = {"RAY_USAGE_STATS_ENABLED": "0"}
_ONLY_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}  # on Linux too, despite its name
_QUIET = {"logging_level": logging.ERROR, "log_to_driver": False}
_TIMEOUT_SECONDS = 10


@contextmanager
def connect(address: str) -> Iterator[None]:
    """Connect to a Ray cluster for the length of a `with` block.

    A connection that this process already has is used instead, and is left open.

    Args:
        address: The head's HOST:PORT, "auto" for the cluster that this machine is in, or
            "local" for a new one on this machine, which ends with the block.

    Raises:
        InputError: No cluster answers at that address.
    """
    with ExitStack() as stack:
        stack.enter_context(_environment(_NO_REPORTS))
        ray = require("ray", "ray")
        if not ray.is_initialized():
            progress.report("Connecting to Ray")
            stack.enter_context(_start() if address == "local" else _join(address))
        yield


@contextmanager
def _start() -> Iterator[None]:
    import ray

    with ExitStack() as stack:
        # Without this file Ray asks the clouds' metadata addresses, even with reports off.
        home = stack.enter_context(tempfile.TemporaryDirectory(prefix="whytopic-"))
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        stack.enter_context(_environment({"RAY_AUTH_TOKEN": secrets.token_hex(32)}))
        stack.enter_context(_on_loopback())
        tokens = ray._raylet.AuthenticationTokenLoader.instance()
        tokens.reset_cache()
        stack.callback(tokens.reset_cache)
        stack.callback(ray.shutdown)
        with _environment(_user_folders() | {"HOME": home, "USERPROFILE": home}):
            ray.init("local", num_cpus=thread_count(), include_dashboard=False, **_QUIET)
        yield


@contextmanager
def _on_loopback() -> Iterator[None]:
    """Keep Ray from looking for this machine's outside address.

    It reads that setting once, as it does its token, and has no public way to reset either. So
    pyproject.toml bounds its version.
    """
    import ray

    constants = ray._private.ray_constants
    before, constants.ENABLE_RAY_CLUSTER = constants.ENABLE_RAY_CLUSTER, False
    try:
        with _environment(_ONLY_LOOPBACK):
            yield
    finally:
        constants.ENABLE_RAY_CLUSTER = before


@contextmanager
def _join(address: str) -> Iterator[None]:
    import ray

    if address != "auto":
        _check_listens(address)
    with ExitStack() as stack:
        if _is_loopback(_last_started() if address == "auto" else address):
            stack.enter_context(_on_loopback())
        stack.callback(ray.shutdown)
        try:
            ray.init(address, **_QUIET)
        except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
            cause = " ".join(str(error).split())
            if "Version mismatch" in cause:
                cause += ". Install the cluster's versions of Ray and Python here."
            raise InputError(f"Cannot join the Ray cluster at {address}: {cause}") from error
        yield


def _last_started() -> str:
    """The address that "auto" stands for, where it is known without a search."""
    import ray

    return os.environ.get("RAY_ADDRESS") or ray._private.utils.read_ray_address() or ""


def _is_loopback(address: str) -> bool:
    host = address.rpartition(":")[0].strip("[]").lower()
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _check_listens(address: str) -> None:
    """Fail fast on a wrong address, which Ray would retry for minutes."""
    if "://" in address:
        raise InputError(
            f"Ray Data cannot be driven through {address}. Run this on a machine of the cluster, "
            "or with `ray job submit`, and give the address auto."
        )
    try:
        url = urlsplit(f"//{address}")
        host, port = url.hostname, url.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise InputError(f"{address!r} is not a Ray address. Give HOST:PORT, auto or local.")
    try:
        socket.create_connection((host, port), _TIMEOUT_SECONDS).close()
    except OSError as error:
        raise InputError(
            f"No Ray cluster answers at {address} ({error.strerror or error}). "
            "Give the address that `ray start --head` printed."
        ) from error


def _user_folders() -> dict[str, str]:
    """Settings by which workers with another HOME still find packages and compiled code."""
    cache = os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")
    return {"PYTHONUSERBASE": site.getuserbase(), "XDG_CACHE_HOME": cache}


@contextmanager
def _environment(settings: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name in settings:
            os.environ.pop(name, None)
        os.environ.update(before)
