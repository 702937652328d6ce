import re

LISTENER = "<script>heard = []; addEventListener('message', (event) => heard.push(String(event.data)), true)</script>"


def test_each_frame_is_found_in_its_place_and_no_message_listener_hears_of_it(agent, site):
    sites = {"near": site, "far": site.other}
    places = [f"{where}-{name}-{copy}" for where in ("light", "shadow") for name in sites for copy in "ab"]
    sources = {place: sites[place.split("-")[1]].page(f"<p>inside {place}</p>") for place in places}
    # Each is put before the last, so that the frames are made in another order than the document's.
    agent.open(
        site.page(f"""{LISTENER}<div id=light></div><div id=host></div><script>
        const shadow = host.attachShadow({{mode: "closed"}});
        for (const [title, src] of Object.entries({sources}))
          (title.startsWith("light") ? light : shadow)
            .prepend(Object.assign(document.createElement("iframe"), {{title, src, height: 40}}));
        </script>""")
    )
    agent.call("wait", text="inside shadow-far-b")

    pairs = re.findall(r'iframe "([\w-]+)".*\n\s*"inside ([\w-]+)"', agent.call("snapshot"))

    assert sorted(pairs) == sorted((place, place) for place in places)
    assert agent.evaluate("heard") == []
