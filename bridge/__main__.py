"""`python -m bridge`: the bridge in the foreground."""

import sys

from bridge.errors import BridgeError
from bridge.server import run
from bridge.settings import load_settings

try:
    run(load_settings())
except BridgeError as error:
    sys.exit(str(error))
