"""Copies of the product's source, which stand for other installations and for the last release."""

import io
import shutil
import subprocess
import sys
import tarfile

from tests.support.home import ROOT

RELEASE = "70c2cee"
PACKAGES = ("bridge", "mcp_client", "repl", "extension_src")


def _uninstall(folder):
    for package in PACKAGES:
        shutil.rmtree(folder / package, ignore_errors=True)


def install_release(folder):
    """Puts the release in `folder`, in place of what is there."""
    _uninstall(folder)
    archive = subprocess.check_output(["git", "archive", RELEASE, *PACKAGES], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
    return folder


def install_checkout(folder):
    """Puts this checkout's source in `folder`, in place of what is there."""
    _uninstall(folder)
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package)
    return folder


def run_from(home, folder):
    """Makes the commands of `home` those of the installation in `folder`."""
    home.env["PYTHONPATH"] = str(folder)
    # Without -P the working folder, which may be this checkout, would come first.
    home.command = lambda *args: [sys.executable, "-P", "-m", "mcp_client", *map(str, args)]
