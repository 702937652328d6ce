"""`routine list`, `show`, `run`, `resume`, `delete`, `import` and `export`."""

import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from mcp_client.cli.output import say, warn

app = typer.Typer(help="Run, import and export routines: tasks that are replayed with no model.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="A saved routine's name, or the path of its file.")]
Values = Annotated[list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="The routine's arguments.")]
Browser = Annotated[str | None, typer.Option(metavar="NAME", help="Needed if several are connected.")]


@app.callback()
def _convert_recordings() -> None:
    from mcp_client.routines.recordings import convert_recordings

    for problem in convert_recordings().values():
        warn(problem)


def _arguments(values: list[str] | None) -> dict[str, str]:
    args: dict[str, str] = {}
    for given in values or []:
        key, equals, value = given.partition("=")
        if not (key and equals):
            raise typer.BadParameter(f"{given!r} is not KEY=VALUE. Quote a value that has spaces.")
        if key in args:
            raise typer.BadParameter(f"{key!r} is given twice.")
        args[key] = value
    return args


def _say_reply(**arguments: str) -> None:
    import asyncio

    from bridge.shared.settings import load_settings
    from mcp_client.client import Client

    async def call() -> str:
        async with Client(load_settings(), label="routine") as client:
            return (await client.call("routine", arguments)).or_raise().text

    say(asyncio.run(call()))


@app.command("list")
def list_routines() -> None:
    """Show each saved routine's name, parameters and sites."""
    _say_reply(action="list")


@app.command()
def show(name: Name) -> None:
    """Show all that a routine would do. Runs nothing."""
    _say_reply(action="show", name=name)


@app.command()
def run(
    name: Name,
    values: Values = None,
    browser: Browser = None,
    video: Annotated[Path | None, typer.Option(metavar="FILE", help="Film the run to a .webm file.")] = None,
    rows: Annotated[Path | None, typer.Option(metavar="FILE", help="Run once for each row of a CSV file.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write each row's outcome and output.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Of the rows, if not Unicode.")] = None,
    retry: Annotated[list[int] | None, typer.Option(metavar="ROW", help="Run a stopped or doubtful row anew.")] = None,
    done: Annotated[list[int] | None, typer.Option(metavar="ROW", help="Count such a row as done.")] = None,
    restart: Annotated[bool, typer.Option("--restart", help="Forget which rows were done.")] = False,
) -> None:
    """Run a routine, once or for many rows. After an interruption, the same command goes on with the rows.

    Exits 0 if all is done, 1 if something is not, 3 if a run stopped halfway, and 4 if another run has these rows.
    """
    from mcp_client.cli.routine_once import run_once
    from mcp_client.cli.routine_rows import RowOptions, run_rows

    if rows:
        options = RowOptions(rows, out, encoding, retry or [], done or [], restart, browser, video)
        raise typer.Exit(run_rows(name, _arguments(values), options))
    if out or encoding or retry or done or restart:
        raise typer.BadParameter("--out, --encoding, --retry, --done and --restart go with --rows.")
    raise typer.Exit(run_once(name, _arguments(values), browser, video))


@app.command()
def resume(
    session: Annotated[str, typer.Argument(help="As the run that stopped has printed it.")],
    retry: Annotated[bool | None, typer.Option("--retry/--done", help="The step is still to do, or is done.")] = None,
) -> None:
    """Go on with a run that stopped, once you have done its step."""
    from mcp_client.cli.routine_once import resume_run

    raise typer.Exit(resume_run(session, retry=retry))


@app.command()
def delete(name: Name) -> None:
    """Delete a routine."""
    _say_reply(action="delete", name=name)


@app.command("import")
def import_routine(
    file: Annotated[Path, typer.Argument(help="JSON from the Recorder of Chrome DevTools.")],
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Default: the file's name.")] = None,
    param: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="A value that is to vary.")] = None,
    secret: Annotated[list[str] | None, typer.Option(metavar="NAME", help="One for each password, in order.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace a routine of that name.")] = False,
) -> None:
    """Save a recording as a routine, and name each step that is not carried over."""
    from bridge.shared.settings import load_settings
    from mcp_client.routines import store
    from mcp_client.routines.importing.files import import_file

    path = store.path_of(load_settings(), name or re.sub(r"[^\w -]+", "-", file.stem)[:80].strip(" -"))
    say("\n".join(import_file(file, path, _arguments(param), secret or [], replace=replace)))


@app.command()
def export(
    name: Name,
    form: Annotated[Literal["js", "py", "playwright"], typer.Option("--as", help="A `cua` script or a test.")],
    values: Values = None,
    browser: Browser = None,
) -> None:
    """Print a routine as code. An argument that is not given here is read from ROUTINE_<KEY> when that runs."""
    from bridge.shared.settings import load_settings
    from mcp_client.routines import store
    from mcp_client.routines.exporting.program import export_routine

    path = store.path_of(load_settings(), name)
    code, notes = export_routine(path.stem, store.load(path), form, _arguments(values), browser)
    for note in notes:
        warn(note)
    say(code)
