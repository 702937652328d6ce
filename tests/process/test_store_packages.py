import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support.home import ROOT, Home

ARCHIVES = ("chrome.zip", "firefox.xpi", "source.zip")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("store"))
    subprocess.run([sys.executable, "build_ext.py", "--store"], cwd=ROOT, env=home.env, check=True)
    assert not any(home.token.encode() in (home.path / "build/store" / name).read_bytes() for name in ARCHIVES)
    return home.path / "build/store"


def test_the_source_archive_alone_gives_the_same_bytes_with_other_settings(store, tmp_path):
    shutil.unpack_archive(store / "source.zip", tmp_path)
    assert "-m bridge.extension.store" in (tmp_path / "README.md").read_text()
    env = {"BROWSER_BRIDGE_HOME": ".", "BROWSER_BRIDGE_PORT": "4", "TZ": "Asia/Tokyo", "LC_ALL": "C"}
    subprocess.run([sys.executable, "-m", "bridge.extension.store"], cwd=tmp_path, env=env, check=True, umask=0o027)
    for name in ARCHIVES:
        assert (tmp_path / "build/store" / name).read_bytes() == (store / name).read_bytes(), name


def test_chromes_archive_is_its_folder_without_the_key(store):
    with zipfile.ZipFile(store / "chrome.zip") as archive:
        differing = [
            name for name in archive.namelist() if archive.read(name) != (store / "chrome" / name).read_bytes()
        ]
        assert differing == ["manifest.json"] and "key" not in json.loads(archive.read("manifest.json"))


def test_addons_linter_finds_no_error_and_only_the_warnings_that_are_explained(store):
    linter = shutil.which("addons-linter", path=f"{ROOT / 'node_modules/.bin'}{os.pathsep}{os.environ['PATH']}")
    assert linter, "addons-linter is not installed; scripts/test installs it"
    report = json.loads(subprocess.run([linter, "--output=json", store / "firefox.xpi"], stdout=subprocess.PIPE).stdout)
    assert report["errors"] == []
    section = (ROOT / "docs/publishing.md").read_text().partition("## addons-linter")[2].partition("\n## ")[0]
    rows = [line.split(" | ") for line in section.splitlines() if line.startswith("| `")]
    explained = [(code.strip("|` "), file.strip("`")) for code, file, count, _ in rows for _ in range(int(count))]
    assert sorted((one["code"], one["file"]) for one in report["warnings"]) == sorted(explained)
