from contextlib import ExitStack, closing, suppress
from uuid import uuid4

import pytest

from tests.support.agent import Agent
from tests.support.browser import Browser, Display
from tests.support.home import Home
from tests.support.site import Site
from tests.support.waiting import wait_until

# The cases there check what an application kept.
pytest.register_assert_rewrite("tests.apps.routines")


def pytest_configure(config):
    config.addinivalue_line("markers", "only(family): runs in that browser alone, as the other has no such thing")
    config.addinivalue_line("markers", "selects: changes the person's selected tab on purpose")


def pytest_collection_modifyitems(items):
    """The slowest tests first and the quickest last, so that the workers end together."""
    folders = ["process", "connection", "policy"]
    items.sort(key=lambda item: [*folders, item.path.parent.name].index(item.path.parent.name))


def pytest_generate_tests(metafunc):
    if "family" in metafunc.fixturenames:
        only = metafunc.definition.get_closest_marker("only")
        metafunc.parametrize("family", only.args if only else ["chrome", "firefox"])


@pytest.fixture(scope="session")
def display():
    with closing(Display()) as started:
        yield started


@pytest.fixture
def site():
    with closing(Site()) as started:
        yield started


@pytest.fixture
def hanging_site(environment):
    """For a page that loops for ever. Browsers share processes by host, and no other test has this one."""
    with closing(Site(f"{uuid4().hex}.localhost")) as started:
        yield started
    # Firefox keeps the process after its tab has closed, and the next page would wait for it.
    if environment.browser.family == "firefox":
        environment.browser.kill_page_processes()


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def home(tmp_path):
    """An empty home with no bridge and no browser, for tests that start or break their own."""
    own = Home(tmp_path / "home")
    yield own
    own.kill_bridge()


@pytest.fixture
def launch(home, display, cleanup):
    """Starts a browser paired with `home`."""
    return lambda family, **options: cleanup.enter_context(closing(Browser(family, home, display, **options))).start()


class Environment:
    """A bridge, one browser and one MCP client, which the tests of a family share."""

    def __init__(self, family, path, display):
        self.home = Home(path)
        self.home.start_bridge()
        self.browser = Browser(family, self.home, display)
        self.agent = Agent(self.home, family)
        try:
            self.browser.start()
        except BaseException:
            self.close()
            raise
        self.defaults = self.browser.person.settings()

    def reset(self):
        person, user_tab = self.browser.person, self.browser.user_tab
        self.home.start_bridge()
        if person.settings() != self.defaults:
            person.set(**self.defaults)
        wait_until(lambda: self.home.status()["browsers"])
        for tab in self.agent.json("tabs"):
            if tab["owner"] == "you":
                self.agent.result("tabs", action="release", tabId=user_tab) if tab[
                    "tabId"
                ] == user_tab else self.agent.result("close", tabId=tab["tabId"], discard=True)
        for tab in person.tabs():
            if tab["id"] != user_tab:
                with suppress(RuntimeError):
                    person.api("tabs.remove", tab["id"])
        wait_until(lambda: [tab["id"] for tab in person.tabs()] == [user_tab])

    def close(self):
        self.agent.close()
        self.browser.close()
        self.home.kill_bridge()


@pytest.fixture(scope="session")
def environments():
    started = {}
    yield started
    for environment in started.values():
        environment.close()


@pytest.fixture
def environment(family, environments, display, tmp_path_factory, request):
    if family not in environments:
        environments[family] = Environment(family, tmp_path_factory.mktemp(family) / "home", display)
    shared = environments[family]
    yield shared
    try:
        selected = shared.browser.person.selected()
        shared.reset()
    except BaseException:
        environments.pop(family).close()
        raise
    if not request.node.get_closest_marker("selects"):
        assert shared.browser.user_tab in selected, "the person's tab is no longer selected"


@pytest.fixture
def agent(environment):
    return environment.agent


@pytest.fixture
def person(environment):
    return environment.browser.person


@pytest.fixture
def new_agent(environment, cleanup):
    """Another MCP client, and so another session, in the shared browser."""
    return lambda **options: cleanup.enter_context(
        closing(Agent(environment.home, environment.browser.family, **options))
    )
