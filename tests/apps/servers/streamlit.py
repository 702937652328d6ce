import json
from pathlib import Path
from uuid import uuid4

from tests.apps.servers.server import Server, installed

SCRIPT = Path(__file__).parents[1] / "sites/orders.py"


class Streamlit(Server):
    def start(self):
        self.serve(
            *(installed("python/bin/streamlit"), "run", SCRIPT),
            *("--server.address=127.0.0.1", f"--server.port={self.port}", "--browser.serverAddress=127.0.0.1"),
            *("--server.headless=true", "--server.fileWatcherType=none", "--browser.gatherUsageStats=false"),
            ready_path="/_stcore/health",
        )

    def new_record(self, page):
        return Record(self, page)


class Record:
    """A page of sites/orders.py, and the file that its Save button writes."""

    def __init__(self, streamlit, page):
        self.name = name = uuid4().hex[:6]
        self.url = f"{streamlit.url}/?page={page}&record={name}"
        self._file = streamlit.folder / f"{name}.json"

    def saved(self):
        return json.loads(self._file.read_text()) if self._file.exists() else None
