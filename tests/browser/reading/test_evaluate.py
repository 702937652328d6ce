import json

import pytest

from bridge.shared.reply import to_json

STRICT = {"Content-Security-Policy": "default-src 'none'; frame-src *; require-trusted-types-for 'script'"}
VALUES = {
    "1 + 1;": 2,
    "{a: 1, b: [true, null]}": {"a": 1, "b": [True, None]},
    "const a = await Promise.resolve(2); a * 3 // six": 6,
    "if (true) return 'early'; 'late'": "early",
    "async () => document.title": "Ünï 😀",
    "undefined": None,
    "[10n ** 20n, NaN, -Infinity, Symbol('s'), function named() {}]": [
        "100000000000000000000n",
        "NaN",
        "-Infinity",
        "Symbol(s)",
        "[function named]",
    ],
    "const loop = {name: 'a'}; loop.self = loop; loop": {"name": "a", "self": "[circular]"},
    "const twice = {}; [twice, twice]": [{}, {}],
    "[new Date(0), new Map([['k', 1]]), new Set([2]), /r/g, new RangeError('far')]": [
        "1970-01-01T00:00:00.000Z",
        [["k", 1]],
        [2],
        "/r/g",
        "RangeError: far",
    ],
    "document.querySelectorAll('p')": ['<p id="p">Text'],
    "window": "[window]",
}


@pytest.mark.parametrize("headers", [{}, STRICT], ids=["plain", "strict"])
def test_values_come_back_readable(agent, site, headers):
    agent.open(site.page("<title>Ünï 😀</title><p id=p>Text", headers=headers))
    assert {code: agent.evaluate(code) for code in VALUES} == VALUES
    assert agent.evaluate("(element) => element.id", name="Text") == "p"
    assert agent.evaluate("'a\\ud800b'") in ("a\ud800b", "a\ufffdb")
    assert agent.fails("evaluate", expression="null.x").startswith('script_error: the code threw "TypeError')
    assert '{\\"code\\":7}' in agent.fails("evaluate", expression="Promise.reject({code: 7})")
    assert "SyntaxError" in agent.fails("evaluate", expression="1 +* 2")
    assert agent.fails("evaluate", expression="new Promise(() => {})", timeoutMs=500).startswith("timeout:")


def test_any_frame_under_a_strict_policy(agent, site):
    frames = [site.other.page("<title>other</title>", headers=STRICT), site.page("<title>same</title>", headers=STRICT)]
    html = "".join(f"<iframe src='{url}'></iframe>" for url in frames)
    html += "<iframe srcdoc='<title>srcdoc</title>'></iframe><iframe sandbox=allow-scripts srcdoc='<title>sandboxed</title>'></iframe>"
    agent.open(site.page(f"<title>top</title>{html}"), waitUntil="load")
    titles = {
        agent.evaluate("document.title", frameId=frame["frameId"]) for frame in agent.json("tabs", action="frames")
    }
    assert titles == {"top", "other", "same", "srcdoc", "sandboxed"}
    assert agent.fails("evaluate", expression="1", frameId=987654).startswith("not_found:")


def test_a_page_that_overwrites_built_ins(agent, site):
    vandal = """window.own = 5; JSON.stringify = JSON.parse = () => "no"; Array.prototype.toJSON = Object.prototype.toJSON = () => "no";
        Array.prototype.map = Array.prototype.push = null; Promise = null"""
    agent.open(site.page(f"<script>{vandal}</script>"))
    assert agent.evaluate("({list: [own, {deep: await 1}]})") == {"list": [5, {"deep": 1}]}


def test_a_cut_value_is_still_json(agent, site):
    agent.open(site.page("<p>"))
    for code in ("'x'.repeat(5e6)", "Array.from({length: 1e5}, (_, i) => ({i}))", "({a: 'é\\n'.repeat(999), b: 1})"):
        text = agent.call("evaluate", expression=code, maxChars=200)
        assert len(text) <= 200
        assert "(cut)" in to_json(json.loads(text))


@pytest.mark.only("chrome")
def test_without_the_debugger_eval_serves_where_the_policy_allows(agent, site, person):
    person.set(trustedInput=False)
    agent.open(site.page("<script>window.own = 5</script><button id=b onclick='own++'>Go</button>"))
    assert "DOM input was used" in agent.call("click", name="Go")
    assert agent.evaluate("own") == 6
    assert agent.evaluate("(element) => element.id", name="Go") == "b"
    assert "`focus`" in agent.fails("screenshot")
    agent.call("navigate", url=site.page("<p>Strict", headers=STRICT))
    assert agent.fails("evaluate", expression="1").startswith("unsupported: the page's CSP forbids eval")
