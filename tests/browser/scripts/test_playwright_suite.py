"""Playwright's own page tests, run against `tab.playwright`. They are not ours, so they lie beside the repository."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.home import ROOT

SUITE = Path(os.environ.get("PLAYWRIGHT_TESTS") or ROOT.parent / "shared/playwright-tests")
LEAST_SHARE = {"chrome": 0.9, "firefox": 0.8}

pytestmark = [pytest.mark.long, pytest.mark.skipif(not SUITE.is_dir(), reason=f"{SUITE} is not there")]


@pytest.fixture(scope="module")
def modules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("playwright-modules")
    shutil.copyfile(SUITE / "package.json", folder / "package.json")
    subprocess.run(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", folder], check=True)
    return folder


@pytest.mark.timeout(3600)
def test_enough_of_playwrights_tests_pass(environment, family, modules, tmp_path):
    program, results = tmp_path / "browser-bridge", tmp_path / "results.tsv"
    program.write_text(f'#!/bin/sh\nexec {shlex.join(environment.home.command())} "$@"\n')
    program.chmod(0o700)
    printed = subprocess.check_output(
        ["node", SUITE / "run.mjs", family, SUITE, results],
        env=environment.home.env | {"PW_MODULES": str(modules), "PW_PROGRAM": str(program)},
        text=True,
    )
    passed, counted = map(int, re.search(r"(\d+) of (\d+) pass", printed).groups())
    failures = [line for line in results.read_text().splitlines() if "\tfail\t" in line]
    assert counted > 300
    assert passed >= LEAST_SHARE[family] * counted, "\n".join([printed, *failures])
