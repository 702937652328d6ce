"""The `browser-bridge` command."""

import gc
import sys


def main() -> None:
    # Hosts wait for this command at every start, so it does not pay for importing the command line.
    if sys.argv[1:] == ["mcp"]:
        # Garbage collection during imports frees nothing and takes a sixth of the start. The server enables it again.
        gc.disable()
        from mcp_client.cli.output import errors_as_lines
        from mcp_client.server.app import serve

        with errors_as_lines():
            serve()
    else:
        from mcp_client.cli.app import run

        run()


if __name__ == "__main__":
    main()
