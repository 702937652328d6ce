"""Which of the user's paths a tool may read or write."""

from pathlib import Path

from bridge.shared.errors import BridgeError
from bridge.shared.home import build_dir, local_dir
from bridge.shared.reply import to_json
from bridge.shared.settings import Settings


def _is_within(path: Path, folder: Path) -> bool:
    # On a file system that ignores case, two spellings name one folder.
    same = (above.samefile(folder) for above in (path, *path.parents) if above.exists())
    return path.is_relative_to(folder.resolve()) or (folder.exists() and any(same))


def permitted_path(settings: Settings, given: str) -> Path:
    """The real path behind `given`, unless it holds our secrets or lies outside the allowed folders."""
    settings.check_guard("file_roots")
    roots = [root.expanduser() for root in settings.file_roots]
    try:
        path = Path(given).expanduser().resolve()
        is_private = any(_is_within(path, folder) for folder in (local_dir(), build_dir()))
        is_allowed = not roots or any(_is_within(path, root) for root in roots)
    except (OSError, ValueError, RuntimeError) as error:
        message = f"{to_json(given[:500])} is not a usable path ({to_json(str(error)[:100])}). Correct it."
        raise BridgeError("invalid_argument", message) from None
    if is_private:
        raise BridgeError("invalid_argument", f"{to_json(given)} is in the bridge's private folders. Use another.")
    if not is_allowed:
        allowed = to_json([str(root) for root in roots])
        raise BridgeError("invalid_argument", f"{to_json(given)} is outside `file_roots`. Use a path in {allowed}.")
    return path
