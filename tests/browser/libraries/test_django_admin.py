import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.waiting import wait_until


@pytest.fixture
def database(tmp_path):
    return tmp_path / "site.sqlite3"


@pytest.fixture
def admin_url(database):
    command = [sys.executable, Path(__file__).with_name("django_site.py"), database]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f"http://127.0.0.1:{int(server.stdout.readline())}/admin/"
        finally:
            server.terminate()


def books(database):
    with closing(sqlite3.connect(database)) as connection:
        query = "SELECT title, name, in_print FROM auth_book JOIN auth_author ON author_id = auth_author.id"
        return connection.execute(query).fetchall()


def test_log_in_add_with_a_popup_edit_and_delete(agent, admin_url, database):
    def tabs():
        return {tab["tabId"]: tab for tab in agent.json("tabs")}

    selected = [tab_id for tab_id, tab in tabs().items() if tab["active"]]
    main = int(re.match(r"tab (\d+)", agent.call("open", url=f"{admin_url}auth/book/add/"))[1])
    login = [{"name": "Username:", "value": "admin"}, {"name": "Password:", "value": "correct horse"}]
    assert "Add book" in agent.call("fill_form", fields=login, submit=True)

    agent.call("wait", loadState="load")
    agent.call("fill", selector="#id_title", text="Émile")
    popup = int(re.search(r"new tab (\d+)", agent.call("click", selector="#add_id_author"))[1])
    agent.call("wait", tabId=popup, selector="#id_name")
    agent.call("fill", tabId=popup, selector="#id_name", text="Rousseau")
    agent.call("click", tabId=popup, name="Save", role="button")
    wait_until(lambda: popup not in tabs())
    agent.call("click", tabId=main, name="Save", role="button")
    assert books(database) == [("Émile", "Rousseau", 0)]

    agent.call("click", selector="#result_list tbody a")
    edits = [{"selector": "#id_title", "value": "Julie"}, {"name": "In print", "value": True}]
    agent.call("fill_form", fields=edits, submit=True)
    assert books(database) == [("Julie", "Rousseau", 1)]

    agent.call("click", selector="#result_list tbody a")
    agent.call("click", selector="a.deletelink")
    agent.call("click", name="Yes, I’m sure")
    assert books(database) == []
    assert [tab_id for tab_id, tab in tabs().items() if tab["active"]] == selected
