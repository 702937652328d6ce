import json
import secrets
from uuid import uuid4

from tests.apps.servers.server import Server, installed


class JupyterLab(Server):
    def start(self):
        self.root, self.token = self.folder / "files", secrets.token_hex(16)
        self.root.mkdir()
        # The prompt to fetch news would cover a corner of every page.
        settings = self.folder / ".jupyter/lab/user-settings/@jupyterlab/apputils-extension"
        settings.mkdir(parents=True)
        (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false", "checkForUpdates": false}')
        # The kernel is started as `python`.
        self.env |= {"PATH": f"{installed('python/bin')}:{self.env['PATH']}", "SHELL": "/bin/sh"}
        self.http.headers["Authorization"] = f"token {self.token}"
        self.serve(
            installed("python/bin/jupyter-lab"),
            *("--allow-root", "--no-browser", "--ip=127.0.0.1", f"--port={self.port}", "--ServerApp.port_retries=0"),
            f"--IdentityProvider.token={self.token}",
            f"--ServerApp.root_dir={self.root}",
            "--LabApp.news_url=",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
            ready_path="/api/status",
        )

    def new_folder(self):
        folder = self.root / f"work-{uuid4().hex[:6]}"
        folder.mkdir()
        return folder

    def url_of(self, path):
        """Opens a file or folder in a workspace of its own, so that no earlier layout is restored."""
        return f"{self.url}/lab/workspaces/{uuid4().hex[:6]}/tree/{path.relative_to(self.root)}?token={self.token}"

    def end_kernels_and_terminals(self):
        for session in self.api("GET", "/api/sessions"):
            self.http.delete(f"/api/sessions/{session['id']}")
        for terminal in self.api("GET", "/api/terminals"):
            self.http.delete(f"/api/terminals/{terminal['name']}")


def text_files(folder):
    paths = (path for path in folder.rglob("*.txt") if ".ipynb_checkpoints" not in path.parts)
    return {str(path.relative_to(folder)): path.read_text() for path in paths}


def write_notebook(path, sources):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [cell | {"id": f"cell-{index}", "source": source} for index, source in enumerate(sources)]
    kernel = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
    path.write_text(
        json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells})
    )


def read_notebook(path):
    """Each cell's type, source and printed text."""
    return [
        (
            cell["cell_type"],
            "".join(cell["source"]),
            "".join("".join(out.get("text", "")) for out in cell.get("outputs", ())),
        )
        for cell in json.loads(path.read_text())["cells"]
    ]
