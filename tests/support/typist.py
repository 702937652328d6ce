"""A person who types without pause, with real key events, into whichever window has the focus."""

import os
import re
import subprocess
import threading
from contextlib import contextmanager

from tests.support.waiting import wait_until

# The spaces would press a prompt's default button.
PHRASE = "ab cd ef gh "


def xdotool(display, *args):
    command = ["xdotool", *map(str, args)]
    return subprocess.run(
        command, env=os.environ | display.env, capture_output=True, text=True, timeout=60
    ).stdout.strip()


@contextmanager
def typing(display):
    """Yields a list of the phrases typed, which is complete once the block has ended."""
    typed, stop = [], threading.Event()

    def keep_typing():
        while not stop.is_set():
            xdotool(display, "type", "--delay", 30, PHRASE)
            typed.append(PHRASE)

    thread = threading.Thread(target=keep_typing)
    thread.start()
    try:
        yield typed
        # A prompt may come a moment after the call that raised it.
        count = len(typed)
        wait_until(lambda: len(typed) > count + 1)
    finally:
        stop.set()
        thread.join()


class OtherProgram:
    """A window outside the browser, which records the keys that it gets."""

    def __init__(self, display, log):
        self._log = log
        with log.open("w") as output:
            command = ["stdbuf", "-oL", "xev", "-name", "other program", "-event", "keyboard"]
            self._process = subprocess.Popen(command, env=os.environ | display.env, stdout=output)
        self.window = wait_until(lambda: xdotool(display, "search", "--onlyvisible", "--name", "^other program$"))

    def text(self):
        return "".join(re.findall(r'XmbLookupString gives 1 bytes: \(..\) "(.)"', self._log.read_text()))

    def close(self):
        self._process.terminate()
        self._process.wait()
