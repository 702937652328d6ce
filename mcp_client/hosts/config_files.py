"""Adds the server to a host's configuration file or removes it, and changes nothing else in it."""

import codecs
import difflib
import json
import os
import re
import shutil
import stat
import sys
import tomllib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, cast

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from bridge.shared.errors import BridgeError
from bridge.shared.home import replacing
from mcp_client.hosts import jsonc
from mcp_client.hosts.configurations import SERVER_NAME, Configuration

_OUR_PROGRAM = re.compile(r"(^|[\\/])(browser-bridge(\.exe)?|mcp_client)$")


def add_server(configuration: Configuration) -> bool:
    """Whether the file had to change."""
    return _edit(configuration, _with_server, "Mend that, or run `setup` without --write and add the server by hand.")


def remove_server(configuration: Configuration) -> bool:
    """Whether the file had it. Only the very entry that `add_server` writes is removed, so nothing is lost."""
    return _edit(configuration, _without_server, f'If you no longer need "{SERVER_NAME}" there, remove it by hand.')


def _edit(configuration: Configuration, change: Callable[[str, Configuration], str], remedy: str) -> bool:
    # A link, as into a repository of dotfiles, stays one.
    file = Path(os.path.realpath(configuration.file))
    try:
        before = file.read_bytes() if file.exists() else b""
        text = before.decode("utf-8-sig")
        uses_crlf = 0 < text.count("\r\n") == text.count("\n")
        text = change(text.replace("\r\n", "\n") if uses_crlf else text, configuration)
        text = text.replace("\n", "\r\n") if uses_crlf else text
        after = text.encode("utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8")
        if after != before:
            _replace(file, after)
    except (ValueError, RecursionError, TOMLKitError, OSError) as error:
        cause = "it is not in UTF-8" if isinstance(error, UnicodeError) else getattr(error, "strerror", None) or error
        raise BridgeError("invalid_argument", f"{configuration.file} was left as it is: {cause}. {remedy}") from None
    return after != before


def _with_server(text: str, configuration: Configuration) -> str:
    is_toml = configuration.file.suffix == ".toml"
    loads, set_value = (tomllib.loads, _set_in_toml) if is_toml else (jsonc.loads, jsonc.set_value)
    expected = loads(text)
    place = (configuration.section, SERVER_NAME)
    entry = _keeping_options(configuration.entry, _object_at(expected, place))
    for path, value in _leaves(entry, place):
        parent = _object_at(expected, path[:-1])
        if parent.get(path[-1]) != value:
            parent[path[-1]] = value
            text = set_value(text, path, value)
    # By their text, as NaN does not equal itself; sorted, as TOML moves a new key ahead of the subtables.
    if _canonical(loads(text)) != _canonical(expected):
        raise ValueError("its layout is one in which the server cannot be added safely")
    return text


def _without_server(text: str, configuration: Configuration) -> str:
    # A file that never had the server may be broken without being any concern of ours.
    if SERVER_NAME not in text:
        return text
    is_toml = configuration.file.suffix == ".toml"
    loads, remove = (tomllib.loads, _remove_in_toml) if is_toml else (jsonc.loads, jsonc.remove_member)
    expected = loads(text)
    servers = _object_at(expected, [configuration.section])
    if SERVER_NAME not in servers:
        return text
    if servers.pop(SERVER_NAME) != configuration.entry:
        raise ValueError("its entry has been changed, or is for another installation or other settings")
    text = remove(text, (configuration.section, SERVER_NAME))
    # TOML may drop a table with its last key.
    if _canonical({configuration.section: {}} | loads(text)) != _canonical(expected):
        raise ValueError("its layout is one from which the server cannot be removed safely")
    return text


def _canonical(document: object) -> str:
    return json.dumps(document, sort_keys=True, default=str)


def _object_at(document: Any, path: Sequence[str]) -> dict[str, Any]:
    """Creates it where it is missing."""
    for depth in range(len(path) + 1):
        if not isinstance(document, dict):
            raise ValueError(f"{'.'.join(path[:depth]) or 'its content'} is not an object")
        if depth < len(path):
            document = document.setdefault(path[depth], {})
    return cast(dict[str, Any], document)


def _keeping_options(entry: dict[str, Any], existing: dict[str, Any]) -> dict[str, Any]:
    """`entry`, with the options that the person has put after `mcp` in theirs."""
    if not existing.keys() & {"command", "url", "httpUrl"}:
        return entry
    parts = [existing.get("command"), existing.get("args")]
    words = [word for part in parts for word in (part if isinstance(part, list) else [part])]
    ours = next((index for index, word in enumerate(words) if _OUR_PROGRAM.search(str(word))), len(words))
    if "mcp" not in words[ours:]:
        raise ValueError(f'its "{SERVER_NAME}" is another server, which needs another name')
    options = [word for word in words[words.index("mcp", ours) + 1 :] if word is not None]
    key = "args" if "args" in entry else "command"
    return entry | {key: [*entry[key], *options]}


def _leaves(entry: dict[str, Any], path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], object]]:
    """Values are set one by one, so that the person's own keys and comments inside the entry stay."""
    for key, value in entry.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*path, key))
        else:
            yield (*path, key), value


def _set_in_toml(text: str, path: Sequence[str], value: object) -> str:
    table: Any = (document := tomlkit.parse(text))
    # A table's heading among dotted keys would take in the keys that follow.
    dotted = any(key is not None and key.key == path[0] and key.is_dotted() for key, _ in document.body)
    for key in path[:-1]:
        if key not in table:
            table[key] = tomlkit.inline_table() if dotted or isinstance(table, InlineTable) else tomlkit.table()
        table = table[key]
    table[path[-1]] = value
    return document.as_string()


def _remove_in_toml(text: str, path: Sequence[str]) -> str:
    table: Any = (document := tomlkit.parse(text))
    for key in path[:-1]:
        table = table[key]
    del table[path[-1]]
    # To tomlkit, the comments above the next table are part of this one.
    changes = difflib.ndiff(text.splitlines(keepends=True), document.as_string().splitlines(keepends=True))
    return "".join(line[2:] for line in changes if re.match(r"[ +]|-\s+#", line))


def _replace(file: Path, data: bytes) -> None:
    if sys.platform == "win32" and "WindowsApps" in Path(sys.base_prefix).parts and "AppData" in file.parts:
        raise ValueError("the Microsoft Store's Python would write a private copy, which the host never sees")
    status = file.stat() if file.exists() else None
    if status and not (status.st_mode & stat.S_IWUSR and os.access(file, os.W_OK)):
        raise ValueError("it is read-only")
    file.parent.mkdir(parents=True, exist_ok=True)
    with replacing(file) as new:
        if status:
            if sys.platform != "win32":
                os.fchown(new.fileno(), status.st_uid, status.st_gid)
            # With Linux's access control lists. The write that follows sets the time.
            shutil.copystat(file, new.name)
        new.write(data)
        new.flush()
        os.fsync(new.fileno())
