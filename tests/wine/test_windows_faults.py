"""The code that runs only on Windows."""

import json
import socket
import struct

import pytest

from tests.support.waiting import wait_until

pytestmark = [pytest.mark.long, pytest.mark.timeout(400)]

# A host that ends everything in its job object as it exits. Its argument is a further limit of the job.
HOST = """
import subprocess, sys, psutil, win32api, win32con, win32job
job = win32job.CreateJobObject(None, "")
limits = win32job.QueryInformationJobObject(job, win32job.JobObjectExtendedLimitInformation)
limits["BasicLimitInformation"]["LimitFlags"] = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | int(sys.argv[1])
win32job.SetInformationJobObject(job, win32job.JobObjectExtendedLimitInformation, limits)
client = subprocess.Popen([sys.executable, "-P", "-m", "mcp_client", "call", "list"], creationflags=win32con.CREATE_SUSPENDED)
win32job.AssignProcessToJobObject(job, win32api.OpenProcess(win32con.PROCESS_ALL_ACCESS, False, client.pid))
psutil.Process(client.pid).resume()
assert client.wait() == 0
job.Close()
"""
BREAKAWAY_OK = 0x800


def test_the_bridge_leaves_a_job_object_that_allows_it(home):
    home.python(HOST, str(BREAKAWAY_OK))
    pid = home.status()["pid"]
    home.output("call", "list")
    assert home.status()["pid"] == pid


def test_without_wmi_the_bridge_serves_from_within_the_job_and_the_next_call_replaces_it(home):
    """Wine's WMI has no Win32_ProcessStartup."""
    home.python(HOST, "0")
    wait_until(lambda: home.status() is None)
    home.output("call", "list")
    assert home.status()


def test_the_bridge_listens_on_after_a_connection_that_is_reset_before_it_is_accepted(home):
    home.output("call", "list")
    pid = home.status()["pid"]
    for _ in range(50):
        with socket.create_connection(("127.0.0.1", home.port)) as connection:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    assert home.status()["pid"] == pid


def test_a_folder_that_denies_access_is_tried_once(home):
    code = """
import os, pathlib
from bridge.shared.home import write_private
def deny(*args):
    print("tried")
    raise PermissionError(13, "Access is denied")
os.open = deny
try:
    write_private(pathlib.Path("file").absolute(), b"")
except PermissionError:
    print("failed")
"""
    assert home.python(code).split() == ["tried", "failed"]


def test_a_port_that_gives_no_answer_is_not_waited_for(home):
    """Windows takes 2 s to refuse a connection. A listener with a full queue is as silent."""
    code = """
import asyncio, socket
from bridge.shared.settings import load_settings
from mcp_client.transport.connection import BridgeNotRunningError, Connection
connect = socket.create_connection
socket.create_connection = lambda address, timeout, **more: print(timeout) or connect(address, timeout, **more)
try:
    asyncio.run(Connection(load_settings()).open())
except BridgeNotRunningError:
    print("null")
"""
    with socket.create_server(("127.0.0.1", home.port), backlog=0), socket.create_connection(("127.0.0.1", home.port)):
        seconds, bridge = map(json.loads, home.python(code).split())
    assert seconds < 0.5 and bridge is None


def test_chrome_is_told_not_to_relaunch_itself_and_gets_the_pipe(home):
    code = """
import json, os, pathlib, sys
from bridge.managed import chrome
from bridge.managed.spec import Spec
here = pathlib.Path.cwd()
spec = Spec(id="a", name="A", family="chrome", folder=here, profile=here, executable="chrome.exe", headless=True,
            extra_arguments=[], desktop={})
flags = chrome.chrome_command(spec)[1:]
chrome.chrome_command = lambda spec: [sys.executable, "-c", sys.argv[1], *flags]
print(json.dumps(chrome.Chrome(spec)._call(chrome.time.monotonic() + 60, "Browser.getBrowserCommandLine")))
"""
    stand_in = """
import json, msvcrt, os, sys
reads, writes = (msvcrt.open_osfhandle(int(handle), 0) for handle in sys.argv[-1].partition("=")[2].split(","))
request = json.loads(os.read(reads, 999)[:-1])
os.write(writes, json.dumps({"id": request["id"], "result": sys.argv}).encode() + bytes(1))
"""
    assert {"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"} <= set(json.loads(home.python(code, stand_in)))
