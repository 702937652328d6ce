"""The commands and their arguments."""

import io
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from bridge.shared.families import Family
from mcp_client.cli import routine, secret
from mcp_client.cli.output import errors_as_lines, say

app = typer.Typer(
    help="Lets MCP agents, scripts and shells work in the Chrome and Firefox that you already use.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
app.add_typer(secret.app, name="secret")
app.add_typer(routine.app, name="routine")

HostName = Literal["claude-code", "claude-desktop", "codex", "cursor", "gemini", "vscode", "opencode"]


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper):  # Windows reads a pipe in its ANSI code page.
        sys.stdin.reconfigure(encoding="utf-8", errors=sys.stdin.errors)
    with errors_as_lines():
        app(prog_name="browser-bridge")


def _print_version(wanted: bool) -> None:
    if wanted:
        from bridge.shared.version import VERSION

        say(VERSION)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    pass


@app.command()
def setup(
    host: Annotated[HostName | None, typer.Option(help="Print only this host's configuration.")] = None,
    write: Annotated[bool, typer.Option("--write", help="Add the server to that host's file.")] = False,
    store: Annotated[bool, typer.Option("--store", help="Also build the extensions that hold no secret.")] = False,
) -> None:
    """Build the extensions and print how to begin. Also starts the bridge. Safe to repeat."""
    from mcp_client.cli.setup import set_up

    set_up(host, write=write, store=store)


@app.command()
def mcp(
    tools: Annotated[Literal["full", "compact", "script"] | None, typer.Option(help="The tools to list.")] = None,
    conversations: Annotated[bool, typer.Option("--conversations", hidden=True)] = False,
) -> None:
    """Serve MCP on stdin and stdout. This is what a host runs."""
    from mcp_client.server.app import serve as serve_mcp

    serve_mcp(tools, conversations=conversations)


@app.command()
def serve() -> None:
    """Run the bridge in the foreground."""
    from bridge.__main__ import serve as serve_bridge

    serve_bridge()


@app.command()
def stop() -> None:
    """End the bridge and every managed browser."""
    from mcp_client.cli.control import stop_everything

    stop_everything()


@app.command()
def status(as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False) -> None:
    """Show the bridge, its browsers and its sessions. Exits 1 when no bridge runs."""
    from mcp_client.cli.control import show_status

    raise typer.Exit(show_status(as_json))


@app.command()
def doctor() -> None:
    """Check the installation, with a remedy for each fault. Exits 1 when there is one."""
    from mcp_client.cli.doctor import run_doctor

    raise typer.Exit(run_doctor())


@app.command()
def launch(
    family: Annotated[Family, typer.Argument(help="chrome also finds Chromium, Edge and Brave.")],
    headless: Annotated[bool, typer.Option("--headless", help="No window. The default without a display.")] = False,
    profile: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the profile in this folder.")] = None,
) -> None:
    """Start a managed browser. It has the extension loaded, and a persistent profile of its own."""
    from mcp_client.cli.control import launch_browser

    launch_browser(family, headless or None, profile)


@app.command()
def demo(
    browser: Annotated[Family | None, typer.Option(help="Default: the first that is installed.")] = None,
    headless: Annotated[bool, typer.Option("--headless", help="No window. The default without a display.")] = False,
) -> None:
    """Submit a bundled form through MCP. Uses a temporary browser profile."""
    from mcp_client.cli.demo import run_demo

    run_demo(browser, headless or None)


@app.command()
def call(
    tool: Annotated[str, typer.Argument(help="With or without browser_.")],
    arguments: Annotated[str, typer.Argument(metavar="[JSON]", help="An object; - reads it from stdin.")] = "{}",
    session: Annotated[str | None, typer.Option(metavar="NAME", help="Keep tabs between calls.")] = None,
) -> None:
    """Call one tool. Images go to files. Exits 1 on a tool error."""
    from mcp_client.cli.call import call_tool

    raise typer.Exit(call_tool(tool, arguments, session))


@app.command("run")
def run_script(file: Annotated[Path, typer.Argument(help="A .js or .py file.")]) -> None:
    """Run a script that has `cua`. Exits 1 on an error."""
    from mcp_client.cli.shell import run_file

    raise typer.Exit(run_file(file))


@app.command()
def repl(language: Annotated[Literal["javascript", "python"], typer.Option()] = "javascript") -> None:
    """Open an interactive prompt that has `cua`."""
    from mcp_client.cli.shell import prompt

    prompt(language)


@app.command()
def journal(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    session: Annotated[str | None, typer.Option(metavar="S", help="A session's name, key or application.")] = None,
    site: Annotated[str | None, typer.Option(metavar="HOST", help="With its subdomains.")] = None,
    since: Annotated[str | None, typer.Option(metavar="T", help="Such as 2h, 7d, today or 2026-03-01T14:30.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a page to this file.")] = None,
) -> None:
    """Show what agents have done. Needs no bridge."""
    from mcp_client.cli.journal import show_journal

    show_journal(session, site, since, as_json=as_json, html=html)


@app.command()
def rotate_token() -> None:
    """Replace the secret that clients and extensions share."""
    from mcp_client.cli.setup import replace_token

    replace_token()


@app.command()
def pair() -> None:
    """Print a one-time code for the extension's popup. For a store build that cannot pair by itself."""
    from mcp_client.cli.pairing import show_pairing_code

    show_pairing_code()


@app.command()
def uninstall() -> None:
    """Take back what setup registered with browsers and hosts. Also stops everything."""
    from mcp_client.cli.uninstall import undo_setup

    undo_setup()


@app.command()
def install_skill(
    folder: Annotated[
        Path | None, typer.Argument(help="A skills folder. Default: ~/.agents/skills and ~/.claude/skills.")
    ] = None,
) -> None:
    """Install the Agent Skill."""
    from mcp_client.hosts import installers

    for parent in [folder] if folder else installers.user_skill_folders():
        say(f"Installed the skill in {installers.install_skill(parent)}")


@app.command()
def install_opencode(
    project: Annotated[Path | None, typer.Option(metavar="DIR", help="For this project only.")] = None,
    compact_tools: Annotated[bool, typer.Option("--compact-tools", help="List two tools in place of all.")] = False,
    release_on_idle: Annotated[bool, typer.Option(help="Release a conversation's tabs when its turn ends.")] = True,
) -> None:
    """Install the OpenCode plugin. It gives each conversation its own tabs."""
    from mcp_client.hosts.installers import install_opencode_plugin

    file = install_opencode_plugin(project, compact_tools=compact_tools, release_on_idle=release_on_idle)
    say(f"Installed the plugin as {file}. Restart OpenCode to load it.")
