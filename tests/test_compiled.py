import os
import subprocess
import sys

import numpy as np
import pytest
from numba.core.errors import NumbaError

from whytopic.compiled import inlined, kernel, no_refcount

PROGRAM = """
import collections, whytopic
whytopic.__version__ = "{version}"
from whytopic.compiled import kernel
{name} = collections.namedtuple("{name}", "x y")
@kernel
def add(pair):
    return pair.x + pair.y
print(add({name}(40, 2)))
"""


def test_numbas_private_option_still_turns_reference_counting_off():
    """Without its runtime, which does the counting, Numba cannot allocate."""

    def first(values):
        return values[0]

    def allocate(size):
        return len(np.empty(size))

    assert no_refcount(first)(np.array([7])) == 7
    with pytest.raises(NumbaError):
        no_refcount(allocate)(3)
    assert kernel(allocate)(3) == 3


def test_an_older_releases_cache_is_not_read(tmp_path):
    """pip leaves Numba's cache files behind, and they name classes that may be gone."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    for version, name in ("1.0", "Before"), ("2.0", "After"):
        (tmp_path / "kernels.py").write_text(PROGRAM.format(version=version, name=name))
        command = [sys.executable, "-B", "-c", "import kernels"]
        assert subprocess.check_output(command, cwd=tmp_path, env=environment) == b"42\n"


def test_a_damaged_cache_is_rebuilt(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    (tmp_path / "kernels.py").write_text(PROGRAM.format(version="1.0", name="Pair"))
    command = [sys.executable, "-B", "-c", "import kernels"]
    for damaged in "*.nbi", "*.nbc", None:
        assert subprocess.check_output(command, cwd=tmp_path, env=environment) == b"42\n"
        assert [path.stat().st_size > 100 for path in tmp_path.rglob("*.nb?")] == [True, True]
        if damaged:
            next(tmp_path.rglob(damaged)).write_bytes(b"")


def test_a_kernel_serves_python_and_other_kernels_with_any_types():
    @inlined
    def twice(value):
        return value + value

    @kernel
    def total(values):
        return twice(values[0]) + twice(0.25) + twice(1)

    assert (twice(4), total(np.array([3]))) == (8, 8.5)
