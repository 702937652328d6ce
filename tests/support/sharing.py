"""What the tests of a shared browser have in common."""

import json

from tests.support.agent import ToolError

COUNTER = (
    "<title>Counter</title><button onclick=\"fetch('/hit' + location.search, {method: 'POST'});"
    'this.nextSibling.textContent++">Add</button><p>0</p>'
)


def owners(agent, **arguments):
    return {tab["tabId"]: tab["owner"] for tab in agent.json("tabs", **arguments)}


def tab_ids(person):
    return {tab["id"] for tab in person.tabs()}


def owner_of(person, tab_id):
    return person.follow("background/tabs/tabs", "knownTab", [tab_id], "owner")


def group_of(person, tab_id):
    return person.api("tabs.get", tab_id)["groupId"]


def calls_running(person):
    return person.follow("background/core/call", "runningCalls", "size")


def badge(person, family):
    return person.api(f"{'action' if family == 'chrome' else 'browserAction'}.getBadgeText", {})


class HttpAgent:
    """A session as curl has one. It costs no process."""

    def __init__(self, home, name):
        self.home, self.name = home, name

    def result(self, tool, /, **arguments):
        answer = self.home.http("POST", f"/v1/tools/browser_{tool}", self.name, json=arguments).json()
        return answer["isError"], answer["content"][0]["text"]

    def call(self, tool, /, **arguments):
        failed, text = self.result(tool, **arguments)
        if failed:
            raise ToolError(text)
        return text

    def fails(self, tool, /, **arguments):
        failed, text = self.result(tool, **arguments)
        assert failed, f"{tool} succeeded:\n{text}"
        return text

    def json(self, tool, /, **arguments):
        return json.loads(self.call(tool, **arguments))

    def open(self, url, **arguments):
        return int(self.call("open", url=url, **arguments).split()[1])

    def close(self, **query):
        self.home.http("DELETE", "/v1/session", self.name, params=query)


def other_session(environment, cleanup, name="other"):
    session = HttpAgent(environment.home, name)
    cleanup.callback(session.close)
    return session
