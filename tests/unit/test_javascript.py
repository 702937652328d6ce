"""Runs each file of tests/unit/js in Node's own test runner."""

import subprocess
from pathlib import Path

import pytest

FILES = sorted(Path(__file__).with_name("js").rglob("*.test.js"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_in_node(path):
    assert subprocess.run(["node", "--test", "--test-reporter=spec", path]).returncode == 0
