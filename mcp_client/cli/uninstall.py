"""`uninstall`."""

from bridge.native_messaging import registration
from bridge.shared.errors import BridgeError
from bridge.shared.home import build_dir, local_dir
from mcp_client.cli.control import stop_everything
from mcp_client.cli.output import say
from mcp_client.hosts.config_files import remove_server
from mcp_client.hosts.configurations import ServerCommand, host_configurations


def undo_setup() -> None:
    if removed := registration.unregister():
        say(f"Removed the native messaging host from {', '.join(removed)}.")
    else:
        say("No browser had this home's native messaging host.")
    for configuration in host_configurations(ServerCommand.here()).values():
        try:
            if remove_server(configuration):
                say(f"Removed the server from {configuration.file}.")
        except BridgeError as error:
            say(error.message, "yellow")
    stop_everything()
    say("To finish, remove the extension from your browsers and restart your agents' hosts. These are kept:")
    say(f"  {local_dir()} (settings, token, journal, managed profiles)\n  {build_dir()}")
