"""Each test here begins and ends with no cluster."""

import importlib
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from whytopic import TopicClassifier, distributed
from whytopic.errors import InputError

pytestmark = pytest.mark.usefixtures("isolated")


def test_no_cluster_is_started_unasked(folder):
    with pytest.raises(InputError, match="no Ray cluster yet"):
        distributed.fit(TopicClassifier(["sport", "food"]), folder)


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("ray://127.0.0.1:{port}", "ray job submit"),
        ("lokal", "Give HOST:PORT, auto or local"),
        ("", "Give HOST:PORT, auto or local"),
        ("127.0.0.1:port", "Give HOST:PORT, auto or local"),
        ("127.0.0.1:{port}", "No Ray cluster answers"),
    ],
)
def test_a_wrong_address_is_refused_at_once(address, message):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = address.format(port=deaf.getsockname()[1])
        with pytest.raises(InputError, match=message), distributed.connect(address):
            pass


def test_a_local_cluster_stays_on_loopback_and_leaves_nothing(
    cli, folder, tmp_path, unrouted_packets
):
    ray = importlib.import_module("ray")  # before the settings, as in a user's script
    import psutil  # Ray brings it

    settings = ("HOME", "RAY_AUTH_TOKEN", "RAY_USAGE_STATS_ENABLED")
    before = unrouted_packets(), [os.environ.get(name) for name in settings]
    others = set(psutil.Process().children(recursive=True))
    with distributed.connect("local"):
        started = set(psutil.Process().children(recursive=True)) - others
        ports = [port for port in psutil.net_connections() if port.status == "LISTEN"]
        run = cli("classify", folder, "--labels=sport,food", "--ray=local", "-o", tmp_path / "out")

    assert run.code == 0
    assert {port.laddr.ip.removeprefix("::ffff:") for port in ports} == {"127.0.0.1"}
    assert (unrouted_packets(), [os.environ.get(name) for name in settings]) == before
    assert not ray.is_initialized()
    assert started
    _, left = psutil.wait_procs(started, timeout=10)
    assert [process for process in left if process.status() != psutil.STATUS_ZOMBIE] == []


JOIN = """
import sys, ray
from whytopic import distributed
ray.__version__ = sys.argv[2] or ray.__version__
with distributed.connect(sys.argv[1]):
    print(ray.get(ray.remote(lambda: 42).remote()))
"""


def test_a_head_started_as_the_manual_says_is_joined_on_loopback(tmp_path, unrouted_packets):
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    settings = {
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    }
    start = [Path(sys.executable).with_name("ray"), "start", "--head", "--include-dashboard=false"]
    before = unrouted_packets()
    with tempfile.TemporaryDirectory() as scratch:  # short enough for the names of sockets
        own = os.environ | {"HOME": str(tmp_path), "RAY_TMPDIR": scratch}
        generate = [start[0], "get-auth-token", "--generate"]
        subprocess.run(generate, env=own, check=True, capture_output=True)

        def join(address, version=""):
            command = [sys.executable, "-c", JOIN, address, version]
            return subprocess.run(command, env=own, capture_output=True, text=True, timeout=200)

        head = subprocess.Popen([*start, "--num-cpus=1", "--block"], env=own | settings)
        try:
            while head.poll() is None and not Path(scratch, "ray/ray_current_cluster").exists():
                time.sleep(0.1)
            assert join("127.0.0.1:6379").stdout == join("auto").stdout == "42\n"
            assert "Install the cluster's versions" in join("localhost:6379", "2.0.0").stderr
        finally:
            head.terminate()
            head.wait()
    assert unrouted_packets() == before
