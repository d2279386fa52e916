import importlib.util
import os
import socket
from pathlib import Path

import polars as pl
import pytest


def why_not_here():
    if not importlib.util.find_spec("ray"):
        return "Ray is not installed: it is in the extra `ray`"
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        return "Ray is tested only in a network namespace with nothing but loopback: see .ci/run"
    return None


@pytest.fixture(scope="session")
def isolated():
    """Where WHYTOPIC_REQUIRE_RAY is set, what would be a skip is a failure."""
    if reason := why_not_here():
        (pytest.fail if os.environ.get("WHYTOPIC_REQUIRE_RAY") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def unrouted_packets():
    """Counts the tries to reach an address that has no route, as all but loopback here."""

    def count():
        names, values = Path("/proc/net/snmp").read_text().splitlines()[:2]
        counters = dict(zip(names.split(), values.split(), strict=True))
        return int(counters["OutNoRoutes"])

    return count


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr("whytopic.distributed.table.SHARD_ROWS", 150)


@pytest.fixture(scope="session")
def folder(tmp_path_factory, news):
    """Files as a warehouse leaves them: uneven, partitioned, with columns that came later."""
    texts = [*news.texts, None, "", "zzqx"] * 12
    rows = pl.DataFrame({"text": texts}).with_row_index("id")
    rows = rows.with_columns(
        topic=pl.lit("mine"),
        tags=pl.concat_list("id", "id"),
        price=pl.col("id").cast(pl.Decimal(10, 2)),
        seen=pl.col("id").cast(pl.Datetime("us", "Europe/Paris")),
    )
    files = {
        "year=2023/part-2.parquet": rows[:7].drop("tags"),
        "year=2023/part-10.parquet": rows[7:20],
        "year=2024/part-0.parquet": rows[:0],
        "year=2024/part-1.parquet": rows[20:],
    }
    root = tmp_path_factory.mktemp("warehouse") / "news"
    for name, part in files.items():
        part.write_parquet(root / name, mkdir=True, row_group_size=100)
    (root / "_SUCCESS").touch()
    return root
