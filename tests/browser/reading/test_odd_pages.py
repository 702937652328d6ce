"""Ordinary but awkward documents read right in `snapshot`, `read` and `dom`."""

import io
import json

import pytest
from PIL import Image

from tests.support.reading import all_pages, plain
from tests.support.site import Response

HOSTILE = """<script>
JSON = Promise = Map = Set = null;
Array.prototype.push = Array.prototype.map = () => { throw 1 };
Object.prototype.toJSON = () => "x";
Element.prototype.getAttribute = getComputedStyle = null;
</script><button>Still here</button>"""
FIELDS = """id children childNodes firstChild nextSibling parentNode getAttribute localName nodeType matches closest
textContent firstElementChild querySelectorAll getBoundingClientRect hasAttributes isConnected contains scrollHeight
innerText shadowRoot openOrClosedShadowRoot previousElementSibling"""
GLOBALS = "body documentElement querySelectorAll activeElement getElementsByTagName elementFromPoint baseURI"
CLOBBERED = f"""<form style="overflow:auto">{"".join(f"<input name={name}>" for name in FIELDS.split())}
<a href=/x>Send it</a></form>{"".join(f"<img name={name}>" for name in GLOBALS.split())}"""
DEEP = """<body><script>
let at = document.body;
for (let n = 0; n < 2000; n++) at = at.appendChild(document.createElement("{}"));
at.innerHTML = "<button>Bottom</button>";
</script>"""
SVG = """<svg xmlns="http://www.w3.org/2000/svg">
<text y="20">Chart title</text><a href="/x"><text y="50">Go</text></a></svg>"""

PAGES = {
    "shift-jis": (
        Response("<p>日本語のページ".encode("shift_jis"), type="text/html; charset=shift_jis"),
        "日本語のページ",
    ),
    "windows-1252": (Response("<p>café “€”".encode("cp1252"), type="text/html; charset=windows-1252"), "café “€”"),
    "right-to-left": (Response("<!doctype html><html dir=rtl><h1>שלום עולם</h1>"), "שלום עולם"),
    "surrogates": (Response("<p id=p></p><script>p.textContent = '👩‍👧 ok \\ud83d'</script>"), "👩‍👧 ok"),
    "quirks": (Response("<font size=2><center><table><td>Old times</table>"), "Old times"),
    "svg": (Response(SVG, type="image/svg+xml"), "Chart title"),
    "xml": (Response("<feed><title>Feed title</title><item>Body</item></feed>", type="application/xml"), "Feed title"),
    "json": (Response('{"answer": [4242]}', type="application/json"), "4242"),
    "text": (Response("one <b> two", type="text/plain"), "one <b> two"),
    "overwritten built-ins": (Response(HOSTILE), "Still here"),
    "clobbering names": (Response(CLOBBERED), "Send it"),
    "deep blocks": (Response(DEEP.format("div")), "Bottom"),
    "deep groups": (Response(DEEP.format("article")), "Bottom"),
}


@pytest.mark.parametrize("kind", PAGES)
def test_the_text_is_read(agent, site, kind):
    response, text = PAGES[kind]
    assert text in agent.open(site.route("/odd", response), waitUntil="load")
    assert text in agent.call("snapshot")
    # Firefox stops laying out at a depth of about a thousand, so nothing deeper has a box.
    if not (kind.startswith("deep") and agent.family == "firefox"):
        assert text in agent.call("snapshot", mode="surface")
    assert text in agent.call("snapshot", find=text)
    assert text in agent.call("read")
    assert text in agent.json("dom", action="text")[0]["text"]
    assert agent.json("dom", name=text, action="count") == 1


def test_a_frameset(agent, site):
    left, right = site.page("<a href=/x>Menu</a>"), site.other.page("<p>Content")
    agent.open(
        site.page(f'<frameset cols="50%,*"><frame src="{left}"><frame src="{right}"></frameset>'), waitUntil="load"
    )
    assert plain(agent.call("snapshot")) == ["[#] iframe", ' [#] link "Menu" href="/x"', "[#] iframe", ' "Content"']
    assert "Content" in agent.call("read")


def test_a_load_that_never_ends(agent, site):
    def endless():
        yield "<!doctype html><h1>So far</h1>" + " " * 4096
        site.closing.wait(60)

    agent.open(site.route("/endless", lambda request: Response(endless())), waitUntil="commit")
    agent.call("wait", text="So far")
    assert 'heading "So far" level=1' in agent.call("snapshot")
    assert "# So far" in agent.call("read")


def test_a_long_text_document_is_paged_whole(agent, site):
    words = [f"word{n}" for n in range(4000)]
    agent.open(site.page(" ".join(words), type="text/plain"))
    assert " ".join(map(json.loads, all_pages(agent, "snapshot", 1000))).split() == words


def test_the_browsers_own_pages_are_restricted(agent, person):
    tab_id = person.open(
        "chrome://version" if agent.family == "chrome" else person.api("runtime.getURL", "popup/popup.html")
    )
    for tool, args in (("snapshot", {}), ("read", {}), ("dom", {"selector": "p"}), ("wait", {"text": "x"})):
        assert agent.fails(tool, tabId=tab_id, **args).startswith("restricted_page:")


def test_the_pdf_viewer_is_restricted(agent, site):
    document = io.BytesIO()
    Image.new("RGB", (50, 50)).save(document, "PDF")
    agent.open(site.page("<p>Start"))
    agent.result("navigate", url=site.page(document.getvalue(), type="application/pdf"))
    error = agent.fails("snapshot")
    assert error.startswith("restricted_page:") and "this is the browser's PDF viewer" in error, error
    assert "`navigate`" in error
    assert "probably a scan" in agent.call("read")
