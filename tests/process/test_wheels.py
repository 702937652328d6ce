import subprocess
import sys

import pytest

from tests.support.home import ROOT


@pytest.mark.long
@pytest.mark.parametrize("system", ["x86_64-apple-darwin", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"])
def test_every_dependency_has_a_wheel(system):
    """Without one, pip needs a compiler."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--constraint", "constraints.txt"]
    target = ["--python-platform", system, "--python-version", "3.11.16", "--only-binary", ":all:"]
    resolved = subprocess.run([*command, *target], cwd=ROOT, capture_output=True, text=True)
    assert resolved.returncode == 0, resolved.stderr
