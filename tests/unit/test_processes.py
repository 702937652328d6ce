import subprocess
import sys

import psutil
import pytest

from bridge.shared.processes import is_alive
from tests.support.waiting import wait_until

FIRST_THREAD_ENDS = """
import ctypes, sys, threading
threading.Thread(target=sys.stdin.read).start()
ctypes.CDLL(None).pthread_exit(None)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows such a process as a zombie")
def test_a_process_is_alive_until_its_last_thread_has_ended():
    with subprocess.Popen([sys.executable, "-c", FIRST_THREAD_ENDS], stdin=subprocess.PIPE) as child:
        process = psutil.Process(child.pid)
        wait_until(lambda: process.status() == psutil.STATUS_ZOMBIE)
        assert is_alive(process)
        child.kill()
        wait_until(lambda: not is_alive(process))
