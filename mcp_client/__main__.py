"""The `browser-bridge` command."""

import gc
import sys


def main() -> None:
    # Hosts wait for this one at every start, so it does not pay for importing the command line.
    if sys.argv[1:] == ["mcp"]:
        # Imports make no garbage, and looking for some takes a sixth of the start. The server switches it on again.
        gc.disable()
        from bridge.settings import load_settings
        from mcp_client.cli.output import errors_as_lines
        from mcp_client.server import serve

        with errors_as_lines():
            serve(load_settings().tools)
    else:
        from mcp_client.cli.app import run

        run()


if __name__ == "__main__":
    main()
