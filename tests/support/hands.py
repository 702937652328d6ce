"""A person who works a page with the real pointer and keyboard, and records it."""

import json

from tests.support.typist import xdotool
from tests.support.waiting import wait_until

# The page tells its server where its elements with an id are drawn, and whether it shows the sign.
TELLS_PLACES = """<style>body { margin: 20px; font: 16px sans-serif } input, select, button { height: 32px; margin: 4px }</style>
<script>{
  let told;
  setInterval(() => {
    const drawn = [...document.querySelectorAll('[id]')].filter((one) => one.checkVisibility({visibilityProperty: true}));
    const boxes = drawn.map((one) => [one.id, one.getBoundingClientRect()]).map(([id, box]) => [id, [box.x, box.y, box.width, box.height]]);
    const isRecorded = !!document.querySelector('browser-bridge-recording');
    const hovered = drawn.filter((one) => one.matches(':hover')).map((one) => one.id);
    const now = JSON.stringify({boxes: Object.fromEntries(boxes), isRecorded, hovered, focused: document.activeElement?.id, page: performance.timeOrigin});
    if (now !== told && !document.hidden) fetch(`/places?${new URLSearchParams({path: location.pathname, at: performance.timeOrigin + performance.now(), now: told = now})}`);
  }, 40);
}</script>"""
RECORDING = "background/recorder/recording"


def keep_debugging_bar(person, family):
    """Chrome takes its bar away 5 s after an earlier test's debugger has gone, which moves the page under the pointer."""
    if family == "chrome":
        tab = person.api("tabs.create", {"url": "about:blank", "active": False})
        person.api("debugger.attach", {"tabId": tab["id"]}, "1.3")


class Hands:
    def __init__(self, person, display, site):
        self._person, self._display, self._sites = person, display, [site, site.other]
        self.path = None

    def state(self, path=None):
        # Reports can overtake each other.
        told = [one.query for site in self._sites for one in site.seen("/places")]
        told.sort(key=lambda one: float(one["at"]))
        return next((json.loads(one["now"]) for one in reversed(told) if one["path"] == (path or self.path)), {})

    def arrive(self, path):
        """Waits for the page, and for the sign that it is being recorded."""
        self.path = path
        wait_until(lambda: self.state().get("isRecorded"))

    def record(self, url, path):
        tab = self._person.open(url, active=True)
        # The other browser's window may lie over it.
        self._person.api("windows.update", self._person.api("tabs.get", tab)["windowId"], {"focused": True})
        self._person.follow(RECORDING, "recordTab", [tab])
        self.arrive(path)
        return tab

    def steps(self):
        return self._person.follow(RECORDING, "recorderOverview", [])["steps"]

    def stop(self):
        self._person.follow(RECORDING, "stopRecording", [])
        return self.steps()

    def save(self, name, names=None):
        self._person.follow(RECORDING, "saveRecording", [{"name": name, "names": names or {}}])
        wait_until(lambda: self._person.follow(RECORDING, "recorderOverview", [])["kept"])

    def _box(self, element, path=None):
        return wait_until(lambda: self.state(path).get("boxes", {}).get(element))

    def move_to(self, element, frame=None):
        """`frame` is the id of an iframe, whose page has that as its path."""
        # A page gets no pointer events until the browser has drawn it.
        wait_until(lambda: self._aim_at(element, frame) or element in self.state(frame and f"/{frame}")["hovered"])

    def _aim_at(self, element, frame=None):
        (tab,) = self._person.api("tabs.query", {"active": True, "lastFocusedWindow": True})
        window = self._person.api("windows.get", tab["windowId"])
        left, top = window["left"], window["top"] + window["height"] - tab["height"]
        if frame:
            left, top = left + self._box(frame)[0], top + self._box(frame)[1]
        x, y, width, height = self._box(element, frame and f"/{frame}")
        self.do("mousemove", int(left + x + width / 2), int(top + y + height / 2), "mousemove_relative", 1, 0)

    def click(self, element, frame=None, times=1):
        self.move_to(element, frame)
        self.do("click", "--repeat", times, "--delay", 60, 1)

    def fill(self, element, text, frame=None):
        self.click(element, frame)
        # Keys can overtake a click, whose frame the browser has to find first.
        wait_until(lambda: self.state(frame and f"/{frame}")["focused"] == element)
        self.type(text)

    def drag(self, element, destination):
        self.move_to(element)
        self.do("mousedown", 1, *["mousemove_relative", 6, 2, "sleep", 0.05] * 4)
        self._aim_at(destination)
        self.do(*["mousemove_relative", 1, 1, "sleep", 0.1] * 4, "mouseup", 1)

    def type(self, text):
        # xdotool types a line feed with the Linefeed key, which is no Enter to Firefox.
        self.do("type", "--delay", 20, text.replace("\n", "\r"))

    def press(self, *keys):
        self.do("key", "--delay", 60, *keys)

    def do(self, *args):
        return xdotool(self._display, *args)
