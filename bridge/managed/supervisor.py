"""The small process that owns one managed browser.

Chrome exits when its debugging pipe closes, so a process that outlives the bridge has to hold it.
"""

import os
import signal
import sys
import tempfile
import time
from pathlib import Path

import psutil

from bridge.managed.chrome import Chrome
from bridge.managed.firefox import Firefox
from bridge.managed.spec import Run, Spec
from bridge.shared.processes import end_tree

START_SECONDS = 60


def supervise(spec: Spec, private_folder: Path) -> None:
    browser = Chrome(spec) if spec.family == "chrome" else Firefox(spec, private_folder)
    root = psutil.Process(browser.process.pid)
    run = Run(supervisor_pid=os.getpid(), browser_pid=root.pid)
    try:
        run.save(spec)
        browser.load_extension(START_SECONDS)
        run.ready = True
        run.save(spec)
        # Removing the spec file is the request to stop, since Windows has no signal that lets a process clean up.
        while browser.process.poll() is None and spec.file.exists():
            time.sleep(0.1)
    except TimeoutError:
        run.error = f"did not load the extension within {START_SECONDS} s"
    except (EOFError, ConnectionError):
        run.error = "exited as it started"
    except RuntimeError as error:
        run.error = f"refused the extension ({error})"
    finally:
        end_tree(root, browser.close)
        browser.process.wait()
    if run.error:
        run.save(spec)


def main() -> None:
    spec = Spec.model_validate_json(Path(sys.argv[1]).read_bytes())
    with spec.log.open("wb") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    # Not under the home: the path of a socket file may have about 100 bytes.
    with tempfile.TemporaryDirectory(prefix="browser-bridge-") as private_folder:
        try:
            supervise(spec, Path(private_folder))
        except OSError as error:
            Run(error=f"could not be started ({error})").save(spec)


if __name__ == "__main__":
    main()
