"""`browser-bridge routine run`, once and for many rows."""

import csv
import os
import pty
import signal
import subprocess
import threading
from collections import Counter
from contextlib import suppress

import pytest

from tests.support.site import Response
from tests.support.video import backgrounds
from tests.support.waiting import wait_until

PAGE = """<body style="background: lime"><label>Guest <input id=guest></label><button onclick="invite()">Invite</button>
<p role=status id=said></p><script>
async function invite() {
  const answer = await fetch("/invite", {method: "POST", body: guest.value});
  said.textContent = answer.ok ? await answer.text() : "It failed";
  document.body.style.background = "blue";
}</script>"""


class Guests:
    """A saved routine that invites one. The site keeps the answer to the `held` request until it is let go."""

    def __init__(self, agent, routine, site, folder):
        self.home, self.name, self.rows, self.out = agent.home, routine.name, folder / "rows.csv", folder / "out.csv"
        self.invited, self.refused, self.held = [], set(), None
        self.is_holding, self.let_go = threading.Event(), threading.Event()
        site.route("/invite", self._invite)
        agent.open(site.route("/guests", self._page))
        agent.call("fill", name="Guest", text="First guest")
        agent.call("click", name="Invite")
        agent.call("read", selector="#said")
        routine.save(guest="First guest")
        agent.call("close", discard=True)
        self.invited.clear()

    def _hold(self, request):
        if self.held == request:
            self.is_holding.set()
            self.let_go.wait(60)

    def _page(self, _request):
        self._hold(("page", len(self.invited)))
        return "<!doctype html>" + PAGE

    def _invite(self, request):
        self.invited.append(guest := request.body.decode())
        self._hold(("invite", len(self.invited)))
        return Response(f"=Invited {guest}", 500 if guest in self.refused else 200)

    def command(self, *more):
        return ["routine", "run", self.name, "--rows", self.rows, "--out", self.out, *more]

    def write(self, names):
        self.rows.write_text("\n".join(["guest", *names]))

    def run(self, *more):
        return self.home.run(*self.command(*more), timeout=900)

    def start_and_hold(self, cleanup, *request, stderr=subprocess.PIPE):
        self.held, self.is_holding, self.let_go = request, threading.Event(), threading.Event()
        options = {"env": self.home.env | {"TERM": "xterm"}, "stdout": subprocess.PIPE, "stderr": stderr, "text": True}
        process = cleanup.enter_context(subprocess.Popen(self.home.command(*self.command()), **options))
        cleanup.callback(process.kill)
        cleanup.callback(self.let_go.set)
        wait_until(lambda: self.is_holding.is_set() or process.poll() is not None, 400)
        assert self.is_holding.is_set(), process.communicate()
        self.held = None
        return process

    def written(self, separator=","):
        with self.out.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, delimiter=separator))


@pytest.fixture
def guests(agent, routine, site, tmp_path):
    return Guests(agent, routine, site, tmp_path)


@pytest.mark.parametrize("count", [6, pytest.param(200, marks=[pytest.mark.long, pytest.mark.timeout(1200)])])
def test_rows_survive_three_kills_and_none_is_done_twice(guests, person, cleanup, count):
    names = [f"Guest {number}" for number in range(1, count + 1)]
    guests.write(names)
    # Twice the server has the row and has not answered. Once the row has only begun to load its page.
    first, second, third = count // 3, count // 2, count - 1
    for request in (("invite", first), ("page", second), ("invite", third)):
        process = guests.start_and_hold(cleanup, *request)
        process.kill()
        process.wait()
        guests.let_go.set()

    ended = guests.run()
    assert guests.invited == names
    assert ended.returncode == 3 and f"row {first + 1} doubtful" in ended.stderr
    assert [row["guest"] for row in guests.written() if row["outcome"] != "done"] == [
        names[first - 1],
        names[third - 1],
    ]

    assert guests.run("--done", first + 1, "--done", third + 1).returncode == 0
    assert guests.invited == names
    wait_until(lambda: len(person.tabs()) == 1, 30)


@pytest.mark.long
@pytest.mark.timeout(600)
def test_kills_at_any_moment_repeat_no_row_and_hide_none(guests, cleanup):
    guests.write([f"Guest {number}" for number in range(60)])
    for turn in range(12):
        process = guests.start_and_hold(cleanup, "page", len(guests.invited))
        guests.let_go.set()
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.06 * turn)
        process.kill()
        process.wait()
        wait_until(lambda: not any(one["label"] == "routine" for one in guests.home.status()["sessions"]), 30)
    guests.run()
    times = Counter(guests.invited)
    outcomes = {(row["outcome"], times[row["guest"]]) for row in guests.written()}
    assert ("done", 1) in outcomes and outcomes <= {("done", 1), ("doubtful", 0), ("doubtful", 1)}


def test_ctrl_c_lets_the_row_end_and_the_same_command_goes_on(guests, cleanup):
    guests.rows.write_text("Party;;\r\n\r\nGUEST;Table\r\nZoë;1\r\n;\r\n=1+1;2\r\nBo;3\r\n", encoding="utf-8-sig")
    guests.refused = {"=1+1"}
    screen, terminal = pty.openpty()
    cleanup.callback(os.close, screen)
    process = guests.start_and_hold(cleanup, "invite", 1, stderr=terminal)
    os.close(terminal)
    assert guests.run().returncode == 4
    process.send_signal(signal.SIGINT)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(screen, 4096):
            if b"Stopping after" in (shown := shown + chunk):
                guests.let_go.set()
    assert process.wait() == 130 and b"1/3" in shown
    assert [row["outcome"] for row in guests.written(";")] == ["done", "not run", "not run"]

    ended = guests.run()
    assert ended.returncode == 3 and "row 6 stopped" in ended.stderr and "HTTP 500" in ended.stderr
    guests.refused = set()
    ended = guests.run("--retry", 6)
    assert (ended.returncode, ended.stderr) == (0, "")
    assert guests.invited == ["Zoë", "=1+1", "Bo", "=1+1"]
    assert [(row["GUEST"], row["Table"], row["output"]) for row in guests.written(";")] == [
        ("Zoë", "1", "'=Invited Zoë"),
        ("'=1+1", "2", "'=Invited =1+1"),
        ("Bo", "3", "'=Invited Bo"),
    ]


def test_one_run_is_filmed_and_one_that_stops_is_resumed(guests, tmp_path):
    done = guests.home.run("routine", "run", guests.name, "guest=A=B", "--video", tmp_path / "run.webm")
    assert done.returncode == 0 and "Invited A=B" in done.stdout, done.stderr
    assert backgrounds(tmp_path / "run.webm") == ["lime", "blue"]

    guests.refused = {"Cy"}
    stopped = guests.home.run("routine", "run", guests.name, "guest=Cy")
    assert stopped.returncode == 3 and stopped.stderr.startswith("routine_stopped: ")
    resumed = guests.home.run(*stopped.stderr.split()[-3:], "--done")
    assert resumed.returncode == 0 and resumed.stdout.startswith("done"), resumed.stderr
    assert guests.invited == ["A=B", "Cy"]


@pytest.mark.long
def test_one_video_shows_every_row(guests, tmp_path):
    guests.write(["Ann", "Bo"])
    assert guests.run("--video", tmp_path / "rows.webm").returncode == 0
    assert backgrounds(tmp_path / "rows.webm") == ["lime", "blue"] * 2


@pytest.mark.long
def test_a_second_ctrl_c_does_not_wait_and_leaves_the_row_doubtful(guests, cleanup):
    guests.write(["Ann", "Bo"])
    process = guests.start_and_hold(cleanup, "invite", 1)
    process.send_signal(signal.SIGINT)
    assert process.stderr.readline().startswith("Stopping after")
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130
    assert [row["outcome"] for row in guests.written()] == ["doubtful", "not run"]
    guests.let_go.set()
    assert guests.run().returncode == 3 and guests.invited == ["Ann", "Bo"]
