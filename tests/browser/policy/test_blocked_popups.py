"""A tab that an agent's page opens sends nothing to a closed site, and the person's own tabs still do."""

import html
from contextlib import closing

import pytest

from tests.support.agent import Agent
from tests.support.site import Response
from tests.support.waiting import wait_until

LISTS = {
    "blocked": lambda site: {"blockedSites": [f"localhost:{site.other.port}"]},
    "allowed": lambda site: {"allowedSites": ["127.0.0.1", f"localhost:{site.port}"]},
}


def close_other_site(person, site, kind="blocked"):
    person.set(**LISTS[kind](site))
    person.follow("background/access/blocking", "updateBlocking", [])


def ways_to_open(site):
    """By name, markup whose one button or link sends a new tab to the other site."""

    def closed(name):
        return f"{site.other.origin}/{name}"

    def script(code):
        return f'<button onclick="{html.escape(code)}">Go</button>'

    def redirect(name, status):
        return site.route(f"/{name}", Response(status=status, headers={"Location": closed(name)}))

    onward = site.page(f"<script>location = '{closed('onward')}'</script>").replace("127.0.0.1", "localhost")
    nested = site.page(f"<script>open('{closed('nested')}') || (location = '{closed('nested')}')</script>")
    sandboxed = html.escape(script(f"window.open('{closed('sandboxed')}')"))
    return {
        "get": f"<form target=_blank action={closed('get')}><button>Go</button></form>",
        "post": f"<form target=_blank method=post action={closed('post')}><button>Go</button></form>",
        "307": f"<form target=_blank method=post action={redirect('307', 307)}><button>Go</button></form>",
        "named": f"<a target=other href={closed('named')}>Go</a>",
        "open": script(f"window.open('{closed('open')}')"),
        "noopener": script(f"window.open('{closed('noopener')}', '', 'noopener,noreferrer')"),
        "window": script(f"window.open('{closed('window')}', '', 'width=300,height=300')"),
        "blank": script(f"window.open().location = '{closed('blank')}'"),
        "302": script(f"window.open('{redirect('302', 302)}')"),
        "onward": script(f"window.open('{onward}')"),
        "nested": script(f"window.open('{nested}')"),
        "sandboxed": f'<iframe sandbox="allow-scripts allow-popups" srcdoc="{sandboxed}"></iframe>',
    }


def try_each(agent, person, site, ways, *, is_open=False):
    """The browser has refused or finished a way's request once all of its tabs have stopped loading."""
    start = site.page("<p>Start")
    agent.open(start)
    own = {tab["id"] for tab in person.tabs()}
    for name, markup in ways.items():
        agent.call("navigate", url=site.page(markup), waitUntil="load")
        agent.call("click", name="Go")
        if is_open:
            # A new tab counts as loaded until its navigation begins.
            wait_until(lambda name=name: site.other.seen(f"/{name}"))
        wait_until(lambda: all(tab["status"] == "complete" for tab in person.tabs()))
        for tab in person.tabs():
            if tab["id"] not in own:
                person.api("tabs.remove", tab["id"])
    return [request.path for request in site.other.requests]


@pytest.mark.parametrize("kind", ["blocked", pytest.param("allowed", marks=pytest.mark.long)])
def test_no_new_tab_requests_a_closed_site(agent, person, site, kind):
    close_other_site(person, site, kind)
    assert try_each(agent, person, site, ways_to_open(site)) == []


def test_the_persons_new_tabs_reach_a_closed_site(agent, person, site):
    close_other_site(person, site)
    agent.open(site.page("<p>Start"))
    person.open(site.other.page("<p>Bank", "/typed"))
    assert len(site.other.seen("/typed")) == 1
    # Not in the markup: Firefox asks for a missing image again if its preload has failed by then.
    person.open(site.page(f"<img id=picture><script>picture.src = '{site.other.origin}/picture'</script>"))
    assert len(site.other.seen("/picture")) == 1


@pytest.mark.long
def test_where_popups_are_allowed_only_the_persons_reach_a_closed_site(family, home, launch, cleanup, site):
    home.start_bridge()
    allow = {
        "chrome": {"flags": ["--disable-popup-blocking"]},
        "firefox": {"preferences": {"dom.disable_open_during_load": False}},
    }
    person = launch(family, **allow[family]).person
    agent = cleanup.enter_context(closing(Agent(home, family)))
    ways = ways_to_open(site)
    for name, features in {"first": "", "second": "noopener", "third": "width=300,height=300"}.items():
        ways[name] = f"<button>Go</button><script>open('{site.other.origin}/{name}', '', '{features}')</script>"
    ways["fetch"] = f"<button>Go</button><script>open().fetch('{site.other.origin}/fetch')</script>"
    assert set(try_each(agent, person, site, ways, is_open=True)) == {f"/{name}" for name in ways}
    site.other.requests.clear()
    close_other_site(person, site)
    assert try_each(agent, person, site, ways) == []

    person.open(site.page(f"<script>open('{site.other.page('<p>Bank', '/theirs')}')</script>"))
    wait_until(lambda: site.other.seen("/theirs"))
