"""Builds both extensions from extension_src/, paired with this home's token."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

from bridge.errors import BridgeError
from bridge.families import FAMILIES
from bridge.home import PACKAGE_ROOT, build_dir, make_private_dir, write_private
from bridge.settings import Settings
from bridge.version import PROTOCOL, VERSION

SOURCE = PACKAGE_ROOT / "extension_src"
FIREFOX_ID = "browser-bridge@extension.invalid"
ICON_SIZES = (16, 32, 48, 128)


def build_extensions(settings: Settings) -> dict[str, Path]:
    """Returns where each build is, by family, and the xpi."""
    built = {family: build_dir() / family for family in FAMILIES} | {"xpi": build_dir() / "firefox.xpi"}
    try:
        make_private_dir(build_dir())
        for family in FAMILIES:
            files = extension_files(family, settings)
            _write_folder(built[family], files)
            if family == "firefox":
                write_private(built["xpi"], zipped(files))
    except OSError as error:
        message = f"{error.filename} cannot be written: {error.strerror}. Make {build_dir()} writable."
        raise BridgeError("invalid_argument", message) from None
    return built


def extension_files(family: str, settings: Settings) -> dict[str, bytes]:
    """The whole extension, by path."""
    copied = [path for folder in ("background", "platform", "popup") for path in _files_in(folder, "*.*")]
    files = {path.relative_to(SOURCE).as_posix(): path.read_bytes() for path in copied if path.name != "content.js"}
    pairing = {"port": settings.port, "token": settings.token.get_secret_value(), "protocol": PROTOCOL}
    manifest = _manifest(family)
    files |= {
        "manifest.json": json.dumps(manifest, indent=2).encode(),
        "pairing.json": json.dumps(pairing).encode(),
        "managed.json": b"{}",
        "background.js": _background_entry().encode(),
        "content.js": _content_script(family).encode(),
        "hooks.js": _hooks_script().encode(),
        **{f"icons/{size}.png": _icon(size) for size in ICON_SIZES},
    }
    if missing := [name for name in _named_files(manifest) if name not in files]:
        raise BridgeError("not_found", f"the manifest names {missing[0]}, which is not in {SOURCE}. Reinstall.")
    return files


def zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


def _files_in(folder: str, pattern: str = "*.js") -> list[Path]:
    return sorted(path for path in (SOURCE / folder).rglob(pattern) if path.suffix in (".js", ".html", ".css"))


def _manifest(family: str) -> dict[str, Any]:
    base, overlay = (json.loads((SOURCE / f"manifest/{name}.json").read_bytes()) for name in ("base", family))
    permissions = base["permissions"] + overlay["permissions"]
    icons = {str(size): f"icons/{size}.png" for size in ICON_SIZES}
    return {**base, **overlay, "permissions": permissions, "version": VERSION, "icons": icons}


def _named_files(value: object) -> list[str]:
    if isinstance(value, dict | list):
        return [name for item in (value.values() if isinstance(value, dict) else value) for name in _named_files(item)]
    return [value] if isinstance(value, str) and value.endswith((".js", ".html", ".png")) else []


def _background_entry() -> str:
    """Starts the background with every module in commands/, so that adding one touches no list."""
    modules = [path.relative_to(SOURCE).as_posix() for path in _files_in("background/commands")]
    imports = [f'import * as c{index} from "./{module}";' for index, module in enumerate(modules)]
    names = ", ".join(f"c{index}" for index in range(len(modules)))
    return "\n".join(['import { start } from "./background/main.js";', *imports, f"start([{names}]);\n"])


def _content_script(family: str) -> str:
    """One scope that is set up once, so that injecting it again only reconnects."""
    start = SOURCE / "content/start.js"
    parts = [*_files_in("content/core"), SOURCE / f"platform/{family}/content.js", *_files_in("content")]
    body = _joined([*(path for path in parts if path != start), start])
    return f"if (!globalThis.browserBridgeScope?.connect) {body}globalThis.browserBridgeScope.connect();\n"


def _hooks_script() -> str:
    body = _joined([SOURCE / "page/hooks/core.js", *_files_in("page/hooks")])
    return f'if (dispatchEvent(new Event("browser-bridge-hooked", {{ cancelable: true }}))) {body}'


def _joined(paths: list[Path]) -> str:
    sources = "\n".join(path.read_text(encoding="utf-8") for path in dict.fromkeys(paths))
    return f'(() => {{\n"use strict";\n{sources}}})();\n'


def _icon(size: int) -> bytes:
    from PIL import Image, ImageDraw

    image = Image.new("RGBA", (256, 256))
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((0, 0, 255, 255), 56, fill="#1a66e0")
    draw.polygon([(76, 44), (76, 196), (114, 162), (140, 218), (168, 205), (143, 151), (194, 148)], fill="white")
    buffer = io.BytesIO()
    image.resize((size, size), Image.Resampling.LANCZOS).save(buffer, "PNG")
    return buffer.getvalue()


def _write_folder(folder: Path, files: dict[str, bytes]) -> None:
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
