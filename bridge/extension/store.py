"""The packages for the stores. They hold no secret, and one source gives the same bytes everywhere."""

import json
from pathlib import Path

from bridge.extension.build import store_files, write_folder, writing_builds, zipped
from bridge.shared.home import PACKAGE_ROOT, build_dir, write_private

# All that the build reads or runs. Each is in a wheel too, so an installed package gives the same archive as a clone.
_SOURCE_PATTERNS = (
    "bridge/__init__.py",
    "bridge/extension/*.py",
    "bridge/extension/*.md",
    "bridge/shared/*.py",
    *(f"extension_src/**/*.{suffix}" for suffix in ("js", "ts", "json", "html", "css", "png")),
)


def store_dir() -> Path:
    return build_dir() / "store"


def build_for_stores() -> list[Path]:
    chrome = store_files("chrome")
    # The key gives the unpacked folder its id. The Chrome Web Store assigns its own, and refuses a manifest with a key.
    manifest = {name: value for name, value in json.loads(chrome["manifest.json"]).items() if name != "key"}
    archives = {
        "chrome.zip": chrome | {"manifest.json": json.dumps(manifest, indent=2).encode()},
        "firefox.xpi": store_files("firefox"),
        "source.zip": _source_files(),
    }
    with writing_builds():
        write_folder(store_dir() / "chrome", chrome)
        for name, files in archives.items():
            write_private(store_dir() / name, zipped(files))
    return [store_dir() / name for name in ("chrome", *archives)]


def _source_files() -> dict[str, bytes]:
    paths = [path for pattern in _SOURCE_PATTERNS for path in PACKAGE_ROOT.glob(pattern) if path.name[0] != "."]
    files = {path.relative_to(PACKAGE_ROOT).as_posix(): path.read_bytes() for path in paths}
    return files | {"README.md": files["bridge/extension/source-archive.md"]}


if __name__ == "__main__":
    print(*build_for_stores(), sep="\n")
