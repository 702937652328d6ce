"""`python -m bridge`: the bridge in the foreground."""

import sys

from bridge.shared.errors import BridgeError
from bridge.shared.settings import load_settings
from bridge.shared.version import own_build


def serve() -> None:
    # Read before the server is imported, so that an upgrade in between cannot make old code report the new build.
    own_build()
    from bridge.server.process import run

    run(load_settings())


if __name__ == "__main__":
    try:
        serve()
    except BridgeError as error:
        sys.exit(str(error))
