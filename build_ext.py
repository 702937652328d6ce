"""Builds the Chrome and Firefox extensions into the home's build folder."""

import argparse
import sys

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", action="store_true", help="build for the stores, with no secret")
    arguments = parser.parse_args()
    try:
        from bridge.extension.build import build_extensions
        from bridge.extension.store import build_for_stores
        from bridge.shared.errors import BridgeError
        from bridge.shared.settings import load_settings
    except ModuleNotFoundError as error:
        sys.exit(f"{error.name} is not installed. Run scripts/start once, then use the python in .venv.")
    try:
        for path in build_for_stores() if arguments.store else build_extensions(load_settings()).values():
            print(path)
    except BridgeError as error:
        sys.exit(str(error))
