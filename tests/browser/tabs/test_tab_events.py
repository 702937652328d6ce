"""What happens in an owned tab reaches its session as events."""

import asyncio

from mcp_client.client import Client


def test_notices_are_sent_redacted_and_so_is_a_tabs_end(environment, person, site, monkeypatch):
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(environment.home.path))
    url = site.page("<p>Page")

    async def listen():
        async with Client(environment.home.settings) as client, client.events() as events:

            async def next_event(wanted):
                async with asyncio.timeout(20):
                    return await anext(event async for event in events if wanted(event))

            async def open_tab():
                await client.call("open", {"url": url})
                return max(tab["id"] for tab in person.tabs())

            first = await open_tab()
            # No call is running, so only an event can tell of this.
            person.api("tabs.update", first, {"url": f"{url}?password=hunter22"})
            event = await next_event(lambda event: "password" in event.get("notice", {}).get("url", ""))
            assert (event["tabId"], event["notice"]["url"]) == (first, f"{url}?password=[redacted]")
            person.api("tabs.remove", first)
            assert (await next_event(lambda event: event["kind"] == "tabClosed"))["tabId"] == first

            second = await open_tab()
            await client.call("tabs", {"action": "release"})
            assert (await next_event(lambda event: event["kind"] == "tabReleased"))["tabId"] == second

    asyncio.run(listen())
