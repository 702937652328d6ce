"""`dom`, and how selectors and names find elements."""

from tests.support.reading import table


def names(agent, **target):
    return [item["name"] for item in agent.json("dom", **target)]


def test_each_action(agent, site):
    style = "position:absolute;left:10px;top:20px;width:30px;height:40px;color:red"
    agent.open(site.page(f'<div id=a data-x="1" style="{style}"><p>One  <b>two</b></p><p hidden>no</p>a &lt; b</div>'))
    (item,) = agent.json("dom", selector="#a")
    assert item == {"ref": item["ref"], "tag": "div", "role": "generic", "name": ""}

    def facts(action, **args):
        (found,) = agent.json("dom", ref=item["ref"], action=action, **args)
        assert found.pop("ref") == item["ref"]
        return found

    assert facts("html") == {"html": agent.evaluate("a.outerHTML")}
    assert facts("text") == {"text": "One two\na < b"}
    assert facts("attributes") == {"attributes": {"id": "a", "data-x": "1", "style": style}}
    assert facts("styles", properties=["color", "zIndex"]) == {"styles": {"color": "rgb(255, 0, 0)", "zIndex": "auto"}}
    assert facts("rect") == {"x": 10, "y": 20, "width": 30, "height": 40, "visible": True}
    assert agent.json("dom", selector="p", action="count") == 2
    assert agent.json("dom", selector="nav", action="count") == 0
    assert agent.fails("dom").startswith("invalid_argument:")


def test_selectors_enter_shadow_roots_and_frames(agent, site):
    frame = site.other.page("<button>Framed</button>")
    html = f"""<button title=">>>">A</button><div id=host></div><button hidden>C</button><iframe src="{frame}"></iframe>
    <script>host.attachShadow({{mode: "closed"}}).innerHTML = "<button>B</button>"</script>"""
    agent.open(site.page(html), waitUntil="load")
    assert names(agent, selector="button") == ["A", "B", "C"]
    assert names(agent, selector="#host >>> button") == ["B"]
    assert names(agent, selector='[title=">>>"]') == ["A"]
    assert names(agent, selector="iframe >>> button") == names(agent, name="framed") == ["Framed"]
    assert names(agent, name="absent") == []
    assert (
        '<template shadowrootmode="closed"><button>B' in agent.json("dom", selector="#host", action="html")[0]["html"]
    )


def test_a_name_finds_its_best_matches(agent, site):
    html = """<h2>Save</h2><button>Save</button><button><b>Save</b> all</button><button hidden>Save</button>
    <label>Email <input></label><input aria-label=Query placeholder="Search here"><p>Plain <i>words</i></p>
    <button hidden>Delete</button><button>Delete all</button><a href=/><img alt=Home src="data:,"></a>"""
    agent.open(site.page(html))

    def found(**target):
        return [(item["tag"], item["name"]) for item in agent.json("dom", **target)]

    assert found(name="Save") == found(name="save") == [("button", "Save")]
    assert found(name="Sav") == [("button", "Save"), ("button", "Save all")]
    assert found(name="Save", role="heading") == [("h2", "Save")]
    assert found(name="Email") == [("input", "Email")]
    assert found(name="Search here") == [("input", "Query")]
    assert found(name="Plain words") == [("p", "")]
    assert found(name="Delete") == [("button", "Delete")]
    assert found(name="Home") == [("a", "Home")]
    assert found(role="img") == [("img", "Home")]


def test_a_cut_answer_is_json_and_says_so(agent, site):
    agent.open(site.page(table(200)))
    *items, last = agent.json("dom", selector="button", maxChars=1000)
    assert last == {"cut": 200 - len(items)}
    assert len(agent.call("dom", selector="button", maxChars=1000)) <= 1000
    assert names(agent, selector="button", limit=2) == ["Edit 0", "Edit 1"]
    assert agent.json("dom", action="html", maxChars=500)[0]["html"].endswith("(cut)")
