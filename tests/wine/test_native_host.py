"""The store builds and their native messaging host on Windows. The test starts the host, as Wine has no browser."""

import json
import subprocess
import sys

import pytest

from bridge.shared.families import EXTENSION_IDS
from tests.support.home import ROOT
from tests.wine.conftest import windows_path

pytestmark = [pytest.mark.long, pytest.mark.timeout(900)]

ASK = r"""
import json, subprocess, sys, winreg

def ask(vendor, *arguments):
    try:
        manifest = winreg.QueryValue(winreg.HKEY_CURRENT_USER, rf"Software\{vendor}\NativeMessagingHosts\browser_bridge")
    except FileNotFoundError:
        return None
    command = subprocess.list2cmdline([json.load(open(manifest))["path"], *arguments])
    output = subprocess.run(command, shell=True, input=b"\2\0\0\0{}", capture_output=True).stdout
    assert int.from_bytes(output[:4], "little") == len(output) - 4, output
    return json.loads(output[4:]).get("token", "refused")

chrome, firefox = sys.argv[1:]
callers = [("Chromium", f"chrome-extension://{chrome}/", "--parent-window=0"), ("Mozilla", "a b.json", firefox)]
print(json.dumps([ask(*caller) for caller in (*callers, ("Mozilla", "a b.json", "other@extension.invalid"))]))
"""


def test_the_registry_leads_to_a_host_that_answers_until_uninstall(home, tmp_path):
    def tokens():
        return json.loads(home.python(ASK, EXTENSION_IDS["chrome"], EXTENSION_IDS["firefox"]))

    home.env["BROWSER_BRIDGE_NATIVE_MESSAGING"] = "true"
    for family, name in {"CHROME": "chromium.exe", "FIREFOX": "firefox.exe"}.items():
        (program := tmp_path / name).touch(0o700)
        home.env[f"BROWSER_BRIDGE_{family}"] = windows_path(program)
    home.output("setup", "--store")
    assert tokens() == [home.token, home.token, "refused"]
    home.output("uninstall")
    assert tokens() == [None] * 3

    env = {"BROWSER_BRIDGE_HOME": str(tmp_path / "linux")}
    subprocess.run([sys.executable, "build_ext.py", "--store"], cwd=ROOT, env=env, check=True)
    for name in ("chrome.zip", "firefox.xpi", "source.zip"):
        built = f"build/store/{name}"
        assert (home.path / built).read_bytes() == (tmp_path / "linux" / built).read_bytes(), name
