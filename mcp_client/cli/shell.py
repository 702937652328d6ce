"""Scripts at a terminal: `run FILE` and `repl`."""

import asyncio
import codeop
import contextlib
import re
import sys
from ast import PyCF_ALLOW_TOP_LEVEL_AWAIT
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from bridge.shared.errors import BridgeError
from bridge.shared.home import local_dir
from bridge.shared.reply import to_json
from bridge.shared.settings import load_settings
from mcp_client.cli.output import printable, save_image, warn
from mcp_client.client import Client
from repl.host import Language, Scripts
from repl.output import NOT_AN_IMAGE, image_type
from repl.rewrite import is_unfinished

LANGUAGES: dict[str, Language] = {".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".py": "python"}


class TerminalOutput:
    """Prints as the script does, without a limit. Images go to files."""

    max_chars: int | None = None

    def write(self, text: str, unsent: int = 0) -> None:
        print(printable(text.replace("\r\n", "\n")), end="", flush=True)

    def write_warning(self, text: str) -> None:
        self.write(text)

    def image(self, data: str) -> None:
        mime_type = image_type(data)
        self.write(f"image: {save_image({'data': data, 'mimeType': mime_type})}\n" if mime_type else NOT_AN_IMAGE)


@contextlib.asynccontextmanager
async def _scripts() -> AsyncIterator[Scripts]:
    async with Client(load_settings(), label="shell") as client:
        yield client.scripts()


def run_file(path: Path) -> int:
    """Returns the exit code: 1 after an error, or what the script passed to exit."""
    language = LANGUAGES.get(path.suffix.lower())
    if language is None:
        raise BridgeError("invalid_argument", f"{to_json(path.name)} is not a script. Pass a .js or .py file.")
    try:
        code = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise BridgeError("invalid_argument", f"{to_json(path.name)} is not UTF-8. Save it as UTF-8.") from None
    return asyncio.run(_run_once(code, language, path.absolute()))


async def _run_once(code: str, language: Language, path: Path) -> int:
    async with _scripts() as scripts:
        failure = await scripts.execute(code, language, TerminalOutput(), path=path)
    if failure is None:
        return 0
    if failure.exit_code != 0:
        warn(failure.text)
    return 1 if failure.exit_code is None else failure.exit_code


def prompt(language: Language) -> None:
    # Each cell is a separate `runner.run` on one event loop, so that Ctrl+C cancels the cell and nothing else.
    with asyncio.Runner() as runner:
        cleanup = contextlib.AsyncExitStack()
        scripts = runner.run(cleanup.enter_async_context(_scripts()))
        try:
            _read_eval_print(runner, scripts, language)
        finally:
            runner.run(cleanup.aclose())


def _read_eval_print(runner: asyncio.Runner, scripts: Scripts, language: Language) -> None:
    runner.run(scripts.execute("", language, TerminalOutput()))  # Starts the kernel, which completion needs.
    read = _terminal_reader(runner, scripts, language) if sys.stdin.isatty() else lambda: _read_piped(language)
    while True:
        try:
            failure = runner.run(scripts.execute(read(), language, TerminalOutput()))
        except KeyboardInterrupt:
            warn("Interrupted.")
            continue
        except EOFError:
            return
        if failure and failure.exit_code is not None:
            return
        if failure:
            warn(f"{failure.text}\n{failure.variables}")


def _terminal_reader(runner: asyncio.Runner, scripts: Scripts, language: Language) -> Callable[[], str]:
    keys = KeyBindings()

    @keys.add("enter")
    def _(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if _needs_more(buffer.text, language):
            buffer.newline(copy_margin=False)
        else:
            buffer.validate_and_handle()

    history = local_dir() / f"history-{language}"
    history.touch(mode=0o600)  # What is typed here may hold passwords.
    session: PromptSession[str] = PromptSession(
        "js> " if language == "javascript" else "py> ",
        multiline=True,
        prompt_continuation="... ",
        key_bindings=keys,
        history=FileHistory(history),
        completer=_Names(scripts, language),
        complete_while_typing=False,
    )
    warn("`cua` is ready. Tab completes, an empty line ends a block, Ctrl+C stops a script, Ctrl+D leaves.")
    return lambda: runner.run(session.prompt_async())


def _read_piped(language: Language) -> str:
    code = input()
    with contextlib.suppress(EOFError):
        while _needs_more(code, language):
            code += "\n" + input()
    return code


def _needs_more(code: str, language: Language) -> bool:
    if "\n" in code and not code.rpartition("\n")[2].strip():
        return False
    if language == "javascript":
        return is_unfinished(code)
    compiler = codeop.CommandCompiler()
    compiler.compiler.flags |= PyCF_ALLOW_TOP_LEVEL_AWAIT
    try:
        return compiler(code) is None
    except (SyntaxError, ValueError):
        return False


class _Names(Completer):
    """Completes variables and their attributes, as the kernel has them now."""

    def __init__(self, scripts: Scripts, language: Language) -> None:
        self._scripts = scripts
        self._language: Language = language

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        return ()

    async def get_completions_async(
        self, document: Document, complete_event: CompleteEvent
    ) -> AsyncGenerator[Completion, None]:
        *path, start = re.split(r"[^\w$.]", document.text_before_cursor)[-1].split(".")
        for name in sorted(set(await self._scripts.complete(self._language, path))):
            if name.startswith(start) and name.isidentifier() and (start or not name.startswith("_")):
                yield Completion(name, -len(start))
