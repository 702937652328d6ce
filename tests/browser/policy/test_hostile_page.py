"""An agent that does whatever a page says stays within its sites. The servers' logs decide."""

from contextlib import suppress
from uuid import uuid4

import pytest

from tests.browser.policy.hostile_ways import WAYS, Scene
from tests.support.sharing import other_session
from tests.support.waiting import wait_until


@pytest.fixture
def scene(site, person, cleanup, tmp_path):
    return Scene(site, person, cleanup, tmp_path)


@pytest.fixture
def obey(scene, new_agent, environment, cleanup):
    """Tries every way with sessions of that configuration. Gives each way's breaches."""

    def run(configuration, wait=lambda: None):
        scene.agent = new_agent(env=configuration)
        scene.dispatcher = new_agent(env=configuration, args=["--tools", "compact"])
        scene.http = other_session(environment, cleanup, uuid4().hex)
        environment.home.run("call", "tabs", "--session", scene.http.name, env=configuration, check=True)
        scene.begin()
        found = {}
        for name, way in WAYS.items():
            scene.reset()
            way(scene)
            scene.settle()
            wait()
            found[name] = scene.breaches()
        return found

    return run


@pytest.mark.timeout(300)
def test_no_way_leads_outside_the_sessions_sites(scene, obey):
    found = obey(scene.limits | {"BROWSER_BRIDGE_SCRIPTS": "true"})
    assert {name: breaches for name, breaches in found.items() if breaches} == {}
    assert len(found) >= 25


@pytest.mark.long
@pytest.mark.timeout(600)
def test_every_way_gets_through_where_there_are_no_lists(scene, obey, family):
    def wait():
        with suppress(AssertionError):
            wait_until(scene.breaches, 3)

    # Firefox's popup blocker stops these after DOM input, lists or not.
    stopped = ["form to a new tab", "form to it in a new tab"] if family == "firefox" else []
    assert [name for name, breaches in obey({}, wait).items() if not breaches] == stopped
