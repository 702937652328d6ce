import base64
import os
import pwd
import shutil
from pathlib import Path
from uuid import uuid4

from tests.apps.servers.server import PASSWORD, USER, Server, cached, installed
from tests.support.waiting import wait_until

# Password hashing is the cheapest kind, as each API call checks the password.
CONFIG = """\
RUN_USER = {user}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = {url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {folder}/gitea.db
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = Warn
"""


class Gitea(Server):
    # Its folder in .venv/apps. tests/apps/conda/ has a list of packages by that name.
    release = "gitea"

    def start(self):
        # Gitea refuses to run as root. It runs from a copy, as `nobody` may be unable to enter the checkout.
        account = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        program = installed(f"{self.release}/bin/gitea")
        config, database = self.folder / "app.ini", self.folder / "gitea.db"
        gitea = [shutil.copy(program, self.folder), "--work-path", self.folder, "--config", config]
        config.write_text(CONFIG.format(user=account.pw_name, port=self.port, url=self.url, folder=self.folder))
        database.touch()
        self.env["USER"] = account.pw_name
        if os.geteuid() == 0:
            self.process_options = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
            for path in (self.folder, config, database):
                os.chown(path, account.pw_uid, account.pw_gid)

        def migrate(path):
            self.run(*gitea, "migrate")
            user = ["--username", USER, "--password", PASSWORD, "--email", f"{USER}@example.test"]
            self.run(*gitea, "admin", "user", "create", *user, "--must-change-password=false")
            shutil.copyfile(database, path)

        sources = [Path(__file__), installed(f"{self.release}.installed")]
        shutil.copyfile(cached(f"{self.release}-database", sources, migrate), database)
        self.http.auth = (USER, PASSWORD)
        self.serve(*gitea, "web", ready_path="/api/healthz")

    def new_repository(self):
        """One with a README and the default labels."""
        name = f"demo-{uuid4().hex[:6]}"
        self.api("POST", "/api/v1/user/repos", json={"name": name, "auto_init": True, "issue_labels": "Default"})
        return Repository(self, name)


class OldestGitea(Gitea):
    release = "gitea-oldest"
    # Cookies do not tell ports apart.
    host = "localhost"


class Repository:
    def __init__(self, gitea, name):
        self._gitea, self._path = gitea, f"/api/v1/repos/{USER}/{name}"
        self.name, self.url = name, f"{gitea.url}/{USER}/{name}"

    def get(self, path=""):
        return self._gitea.api("GET", self._path + path)

    def post(self, path, **body):
        return self._gitea.api("POST", self._path + path, json=body)

    def read(self, file):
        return base64.b64decode(self.get(f"/contents/{file}")["content"]).decode()

    def add_branch(self, branch, file, text):
        self.post(f"/contents/{file}", new_branch=branch, content=base64.b64encode(text.encode()).decode())

    def add_pull_request(self, branch, file, text):
        self.add_branch(branch, file, text)
        number = self.post("/pulls", base="main", head=branch, title=f"Add {file}")["number"]
        wait_until(lambda: self.get(f"/pulls/{number}")["mergeable"], 60)
