"""One page that can raise each of the browser's own prompts and windows."""

from tests.support.agent import text_of
from tests.support.site import Response

APP = "nosuchapp-test://join/1"
PASSKEY = "{publicKey: {challenge: new Uint8Array(16)}}"
# A button's name, its script, what the result says, and what the page gets.
CALLS = [
    ("Print", "print()", "asked to print", None),
    ("Print frame", "document.body.appendChild(document.createElement('iframe')).contentWindow.print()", "asked to print", None),
    ("Locate", "new Promise((_, no) => navigator.geolocation.getCurrentPosition(_, (e) => no({name: e.code})))", "`emulate`", 1),
    ("Notify", "Notification.requestPermission()", 'permission "notifications"', "default"),
    ("Record", "navigator.mediaDevices.getUserMedia({audio: true})", 'permission "microphone"', "NotAllowedError"),
    ("Read clipboard", "navigator.clipboard.readText()", 'permission "clipboard-read"', "NotAllowedError"),
    ("Passkey", f"navigator.credentials.get({PASSKEY})", "passkey", "NotAllowedError"),
    ("Full screen", "document.body.requestFullscreen()", "full screen", "TypeError"),
    ("Share screen", "navigator.mediaDevices.getDisplayMedia()", "getDisplayMedia", "NotAllowedError"),
    ("App frame", f"void document.body.append(Object.assign(document.createElement('iframe'), {{src: '{APP}'}}))", "another program", None),
    ("App window", f"window.open('{APP}')", "another program", None),
    ("Staff data", "fetch('/staff').then((response) => response.ok, () => false)", "sign-in", False),
]  # fmt: skip
SAVE = "Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['1'])), download: 'a.bin'}).click()"
OTHERS = f"""
<form method=post action=/order><input type=hidden name=item value="tea & cake"><button>Order</button></form>
<form method=post action=/order target=_blank id=blank><input type=hidden name=item value=new><button>New tab</button></form>
<button onclick="blank.submit()">Submit by script</button>
<button onclick="window.open('/plain')">Pop up</button> <button onclick="window.open('/plain', '', 'width=300').focus()">Pop up window</button>
<button onclick="window.open().document.write('Report')">Written popup</button> <a href=/plain onclick="target = Math.random()">Named tab</a>
<a href=/file>Export</a> <button onclick="{SAVE}">Save</button> <a href=/staff>Staff</a>
<a href={APP}>App link</a> <a href=mailto:a@example.test>Mail</a> <a href=/to-app>App redirect</a>
<button onclick="location.href = '{APP}'">App script</button>
<input type=color aria-label=Colour> <select aria-label=Size><option>S<option>M</select>
<input type=date id=day><button onclick="day.showPicker()">Calendar</button>
<button onclick="window.focus()">Raise</button>
<button onclick="got.Other = true">Other</button>"""


def serve_surfaces(site):
    """Returns the page's URL. Passkeys need a host name, so `site` is one on localhost."""
    site.page("<p>Thank you</p><button onclick=location.reload()>Refresh</button>", "/order")
    site.page("<p>Plain", "/plain")
    site.route("/to-app", Response(status=302, headers={"Location": APP}))
    site.route("/file", Response("1", type="application/zip", headers={"Content-Disposition": "attachment"}))
    refusal = Response("Staff only", 401, {"WWW-Authenticate": 'Basic realm="staff"'})
    site.route("/staff", lambda request: "<p>Welcome" if request.headers["Authorization"] else refusal)
    buttons = "".join(f'<button onclick="keep(this, {script})">{name}</button> ' for name, script, *_ in CALLS)
    keep = (
        "async (button, value) => got[button.textContent] = await Promise.resolve(value).catch((e) => e.name) ?? null"
    )
    return site.page(f"<script>got = {{}}; keep = {keep}</script>{buttons}{OTHERS}")


def click(agent, name):
    """The result's text, whether or not it is an error."""
    return text_of(agent.result("click", name=name, timeoutMs=15_000))
