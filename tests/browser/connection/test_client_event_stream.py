import asyncio

from mcp_client.client import Client


def test_a_client_hears_what_happens_in_its_own_tabs_alone(environment, agent, person, site, family, monkeypatch):
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(environment.home.path))
    destination = site.page("<title>Next</title>", "/next")
    url = site.page(f'<a href="{destination}">Next</a>')

    async def listen():
        async with Client(environment.home.settings) as client, client.events() as events, asyncio.timeout(60):
            tab = int((await client.call("open", {"url": url, "browser": family})).or_raise().text.split()[1])
            agent.open(url)
            agent.call("click", name="Next")
            agent.call("close")
            (await client.call("click", {"name": "Next"})).or_raise()
            person.api("tabs.remove", tab)
            heard = [await anext(events)]
            while heard[-1]["kind"] != "tabClosed":
                heard.append(await anext(events))
            return tab, heard

    tab, heard = asyncio.run(listen())
    assert {(event["browser"], event["tabId"]) for event in heard} == {(environment.browser.id, tab)}
    notices = [event["notice"] for event in heard if event["kind"] == "notice"]
    assert [notice["url"] for notice in notices if notice["kind"] == "navigation"][-1] == destination
