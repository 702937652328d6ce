import json
import subprocess
import sys
import zipfile

from bridge.shared.version import VERSION
from tests.support.home import ROOT, Home


def test_a_home_with_spaces_and_other_letters_builds_and_serves(tmp_path, cleanup):
    home = Home(tmp_path / "Zoë's 家 folder")
    cleanup.callback(home.kill_bridge)
    subprocess.run([sys.executable, "build_ext.py"], cwd=ROOT, env=home.env | {"PATH": ""}, check=True)
    build = home.path / "build"
    with zipfile.ZipFile(build / "firefox.xpi") as xpi:
        assert xpi.read("manifest.json") == (build / "firefox/manifest.json").read_bytes()
    for family, version in (("chrome", 3), ("firefox", 2)):
        manifest = json.loads((build / family / "manifest.json").read_text())
        assert (manifest["manifest_version"], manifest["version"]) == (version, VERSION)
    assert not any(
        path.stat().st_mode & 0o077 for path in (build, build / "firefox.xpi", build / "chrome/pairing.json")
    )
    assert home.run("call", "list").stdout.strip() == "[]"
