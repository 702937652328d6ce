"""Builds both extensions from extension_src/: paired with this home's token, or with no secret for the stores."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bridge.extension.linker import link
from bridge.shared.errors import BridgeError
from bridge.shared.families import EXTENSION_IDS, FAMILIES
from bridge.shared.home import PACKAGE_ROOT, build_dir, make_private_dir, write_private
from bridge.shared.settings import DEFAULT_PORT, Settings
from bridge.shared.version import OLDEST_PROTOCOL, PROTOCOL, VERSION, extension_version

SOURCE = PACKAGE_ROOT / "extension_src"
FIREFOX_ID = EXTENSION_IDS["firefox"]
ICON_SIZES = (16, 32, 48, 128)
SOURCE_SUFFIXES = (".js", ".html", ".css", ".png")
# A store build has such a file in place of the one without `.store`, whose code a store does not permit.
STORE_SUFFIX = ".store.js"
# Each re-exports Chrome's platform, so that an editor can follow it. A build names its own family there.
PLATFORM_ENTRIES = ("platform/index.js", "platform/content.js")


def build_extensions(settings: Settings) -> dict[str, Path]:
    """Returns where each build is, by family, and the xpi."""
    built = {family: build_dir() / family for family in FAMILIES} | {"xpi": build_dir() / "firefox.xpi"}
    with writing_builds():
        for family in FAMILIES:
            files = extension_files(family, settings, first_run=True)
            write_folder(built[family], files)
            if family == "firefox":
                write_private(built["xpi"], zipped(files))
    return built


@contextmanager
def writing_builds() -> Iterator[None]:
    try:
        make_private_dir(build_dir())
        yield
    except OSError as error:
        message = f"{error.filename} cannot be written: {error.strerror}. Make {build_dir()} writable."
        raise BridgeError("invalid_argument", message) from None


def extension_files(family: str, settings: Settings, *, first_run: bool = False) -> dict[str, bytes]:
    """The whole extension, by path. With `first_run` it is for a person, whose new profile shows the first-run page."""
    pairing = {"port": settings.port, "token": settings.token.get_secret_value()}
    return _files(family, pairing, first_run=first_run, store=False)


def store_files(family: str) -> dict[str, bytes]:
    """Like `extension_files`, but they depend on the source alone."""
    return _files(family, {"port": DEFAULT_PORT, "token": ""}, first_run=True, store=True)


def _files(family: str, pairing: dict[str, object], *, first_run: bool, store: bool) -> dict[str, bytes]:
    sources = _sources(family, store=store)
    files = {name: data for name, data in sources.items() if not _is_linked(name)}
    manifest = _manifest(family, store=store)
    constants = {
        "DEFAULT_PORT": DEFAULT_PORT,
        "EXTENSION_VERSION": extension_version(),
        "IS_STORE_BUILD": store,
        "OLDEST_PROTOCOL": OLDEST_PROTOCOL,
        "PROTOCOL": PROTOCOL,
    }
    sources["shared/version.js"] = files["shared/version.js"] = "".join(
        f"export const {name} = {json.dumps(value)};\n" for name, value in constants.items()
    ).encode()
    prompt_hooks = _hooks_script("page/prompts-main.js", "browser-bridge-prompts-hooked", sources)
    files |= {
        "manifest.json": json.dumps(manifest, indent=2).encode(),
        # The background of an earlier build, which runs until it is reloaded, reads its protocol here.
        "pairing.json": json.dumps(pairing | {"protocol": OLDEST_PROTOCOL}).encode(),
        "managed.json": b"{}",
        "first-run.json": json.dumps({"show": first_run}).encode(),
        "background.js": b'import { start } from "./background/main.js";\nstart();\n',
        "content.js": _content_script("content/main.js", "browserBridgeScope", sources).encode(),
        "recorder.js": _content_script("content/recorder-main.js", "browserBridgeRecorder", sources).encode(),
        "recorder-hooks.js": _hooks_script("page/recorder-main.js", "browser-bridge-recorder-hooked", sources).encode(),
        "hooks.js": (_hooks_script("page/main.js", "browser-bridge-hooked", sources) + prompt_hooks).encode(),
        "prompt-hooks.js": prompt_hooks.encode(),
    }
    if missing := [name for name in _named_files(manifest) if name not in files]:
        raise BridgeError("not_found", f"the manifest names {missing[0]}, which is not in {SOURCE}. Reinstall.")
    return files


def zipped(files: dict[str, bytes]) -> bytes:
    """The same bytes on every system: no times, and no compression, whose output depends on the zlib in use."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, which the mode is for.
            entry.external_attr = (0o100600 if name == "pairing.json" else 0o100644) << 16
            archive.writestr(entry, data)
    return buffer.getvalue()


def _sources(family: str, *, store: bool) -> dict[str, bytes]:
    """The source files by path, with this family's platform and no other."""
    others = tuple(f"platform/{other}/" for other in FAMILIES if other != family)
    paths = {path.relative_to(SOURCE).as_posix(): path for path in SOURCE.rglob("*") if path.suffix in SOURCE_SUFFIXES}
    sources = {name: path.read_bytes() for name, path in sorted(paths.items()) if not name.startswith(others)}
    for name in [name for name in sources if name.endswith(STORE_SUFFIX)]:
        replacement = sources.pop(name)
        if store:
            sources[name.removesuffix(STORE_SUFFIX) + ".js"] = replacement
    for name in PLATFORM_ENTRIES:
        sources[name] = sources[name].replace(b'from "./chrome/', f'from "./{family}/'.encode())
    return sources


def _is_linked(name: str) -> bool:
    """Whether the file is only ever part of a linked script."""
    return re.match(r"content/|page/|platform/(\w+/)?content\b", name) is not None


def _manifest(family: str, *, store: bool) -> dict[str, Any]:
    base, overlay = (json.loads((SOURCE / f"manifest/{name}.json").read_bytes()) for name in ("base", family))
    permissions = base["permissions"] + overlay["permissions"] + ["nativeMessaging"] * store
    if store and family == "firefox":
        # The first to ask for consent to the declared data collection, without which Mozilla lists no extension.
        overlay["browser_specific_settings"]["gecko"]["strict_min_version"] = "140.0"
    icons = {str(size): f"icons/{size}.png" for size in ICON_SIZES}
    return {**base, **overlay, "permissions": permissions, "version": VERSION, "icons": icons}


def _named_files(value: object) -> list[str]:
    if isinstance(value, dict | list):
        return [name for item in (value.values() if isinstance(value, dict) else value) for name in _named_files(item)]
    return [value] if isinstance(value, str) and value.endswith((".js", ".html", ".png")) else []


def _content_script(entry: str, scope: str, sources: dict[str, bytes]) -> str:
    """It runs once in a document, so that injecting it again only reconnects."""
    return f"if (!globalThis.{scope}?.connect) {link(entry, sources)}globalThis.{scope}.connect();\n"


def _hooks_script(entry: str, event: str, sources: dict[str, bytes]) -> str:
    """Hooks that are already there cancel `event`, so they are installed only once."""
    return f'if (dispatchEvent(new Event("{event}", {{ cancelable: true }}))) {link(entry, sources)}'


def write_folder(folder: Path, files: dict[str, bytes]) -> None:
    """Touches only what differs, as a browser may be running from this folder."""
    make_private_dir(folder)
    for name, data in files.items():
        path = folder / name
        if not path.is_file() or path.read_bytes() != data:
            make_private_dir(path.parent)
            write_private(path, data)
    for path in folder.rglob("[!.]*"):
        if path.is_file() and path.relative_to(folder).as_posix() not in files:
            path.unlink(missing_ok=True)
