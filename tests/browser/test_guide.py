"""The commands and files of docs/guide.md, as they stand there, against a shop of the test's own."""

import csv
import json
import os
import re
import shlex
import subprocess
from contextlib import closing

import pytest

from tests.support.home import ROOT
from tests.support.shop import PASSWORD, Shop
from tests.support.site import Site

BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.DOTALL | re.MULTILINE)


class Reader:
    """Follows a section in a folder of its own: saves the blocks that have a title, and keeps the commands to run."""

    def __init__(self, home, site, folder):
        self._site, self.folder = site, folder
        program = folder / "browser-bridge"
        program.write_text(f'#!/bin/sh\nexec {shlex.join(home.command())} "$@"\n')
        program.chmod(0o700)
        self._env = home.env | {"PATH": f"{folder}{os.pathsep}{home.env['PATH']}"}
        self.commands = []

    def read(self, heading):
        sections = (ROOT / "docs/guide.md").read_text(encoding="utf-8").split("\n## ")
        (text,) = (section for section in sections if section.startswith(heading))
        text = re.sub("https://shop.example|http://localhost:3000", self._site.origin, text)
        for example, site in {"shop.example": self._site, "docs.example": self._site.other}.items():
            text = text.replace(example, site.origin.removeprefix("http://"))
        for language, title, body in BLOCK.findall(text):
            if title:
                (self.folder / title).write_text(body, encoding="utf-8")
            elif language == "sh":
                self.commands.append(body)

    def run(self, commands, typed=""):
        options = {"cwd": self.folder, "env": self._env, "input": typed, "capture_output": True, "text": True}
        return subprocess.run(["sh", "-ec", commands], **options)

    def run_next(self, typed=""):
        done = self.run(self.commands.pop(0), typed)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def table(self, name):
        with (self.folder / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))


@pytest.fixture
def shop(site):
    return Shop(site)


@pytest.fixture
def reader(environment, site, tmp_path):
    following = Reader(environment.home, site, tmp_path)
    yield following
    assert following.commands == [], "the guide has commands that this test did not run"


def test_record_a_task_and_replay_it_for_each_row_of_a_spreadsheet(reader, shop):
    reader.read("Record and replay")
    reader.read("Fill a form")
    try:
        reader.run_next()
        reader.run_next()
        assert shop.orders == [["Harbour Books", "Dotted", "12"], ["North School", "Ruled", "40"]]

        shop.orders.clear()
        reader.commands *= 2
        reader.run_next()
        reader.run_next()
    finally:
        reader.run("browser-bridge routine delete order")
    assert shop.orders == reader.table("orders.csv")[1:]
    assert [row[:4] for row in reader.table("results.csv")[1:]] == [[*order, "done"] for order in shop.orders]


def test_collect_a_table_behind_a_login(reader, shop):
    shop.orders = [[f'Customer {number}, "Zoë"', "Plain", str(number)] for number in range(1, 6)]
    reader.read("Collect a table")
    reader.run_next(typed=PASSWORD)
    try:
        assert reader.run_next() == "5 orders\n"
    finally:
        reader.run("browser-bridge secret remove shop")
    assert reader.table("collected.csv") == shop.orders


def test_test_a_local_app(reader, shop, site):
    reader.read("Test a local app")
    (command,) = reader.commands
    reader.run_next()
    assert shop.orders == [["Test customer", "Plain", "2"]]

    site.route(
        "/new", lambda request: shop.new_order(request) + "<script>broken()</script>" * (request.method == "POST")
    )
    failed = reader.run(command)
    assert failed.returncode == 1
    assert "broken is not defined" in failed.stdout + failed.stderr


def test_limit_an_agent_to_two_sites(reader, shop, site, new_agent, cleanup):
    reader.read("Limit an agent")
    server = json.loads((reader.folder / "mcp.json").read_text())["mcpServers"]["browser-bridge"]
    agent = new_agent(env=server["env"])
    third = cleanup.enter_context(closing(Site()))
    assert agent.fails("open", url=third.page("Mail")).startswith("site_blocked")
    assert third.requests == []

    assert "Paper sizes" in agent.open(site.other.page("<h1>Paper sizes</h1><button>Vote</button>"))
    assert agent.fails("click", name="Vote").startswith("site_blocked")

    agent.open(f"{site.origin}/new")
    agent.call(
        "fill_form", fields=[{"name": "Customer", "value": "A"}, {"name": "Quantity", "value": "1"}], submit=True
    )
    assert shop.orders == [["A", "Plain", "1"]]
    assert "BROWSER_BRIDGE_SCRIPTS" in agent.fails("evaluate", expression="1")
    assert re.search(r"fill_form +ok", reader.run_next())
