"""Builds the Chrome and Firefox extensions into the home's build folder."""

import sys

if __name__ == "__main__":
    try:
        from bridge.errors import BridgeError
        from bridge.extension_build import build_extensions
        from bridge.settings import load_settings
    except ModuleNotFoundError as error:
        sys.exit(f"{error.name} is not installed. Run scripts/start once, then use the python in .venv.")
    try:
        for path in build_extensions(load_settings()).values():
            print(path)
    except BridgeError as error:
        sys.exit(str(error))
