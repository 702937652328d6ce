"""Starting, restarting and ending managed browsers. Any process may do so; each browser has a lock file."""

import asyncio
import contextlib
import hashlib
import json
import os
import shutil
import time
from pathlib import Path

import psutil
from filelock import FileLock

from bridge.detach import spawn_detached
from bridge.managed.discovery import find_browser, has_display
from bridge.managed.spec import Run, Spec, browsers_dir, saved_specs
from bridge.shared.errors import BridgeError
from bridge.shared.families import FAMILIES, Family
from bridge.shared.home import build_dir, make_private_dir, write_private
from bridge.shared.processes import GRACE_SECONDS, end_tree, is_alive, survivors
from bridge.shared.settings import load_settings

_DESKTOP_VARIABLES = ("DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS")


async def launch(family: Family, *, headless: bool | None = None, profile: Path | str | None = None) -> str:
    """Returns the profile's id once the extension is loaded. One that runs already is left as it is.

    Without `headless`, it is headless where there is no display.
    """
    spec = _new_spec(family, headless, profile)
    await asyncio.to_thread(_start, spec, is_relaunch=False)
    return spec.id


def exited() -> list[Spec]:
    """The browsers that were launched, were not stopped, and are not running, or are still restarting."""
    return [spec for spec in saved_specs() if not _is_ready(spec)]


async def relaunch(spec: Spec) -> str:
    await asyncio.to_thread(_start, spec, is_relaunch=True)
    return spec.id


def stop_all() -> list[str]:
    """Returns once every managed browser has ended, with the names of those that ran."""
    return [spec.name for spec in saved_specs() if _stop(spec)]


def forget(profile: Path) -> None:
    """Ends the browser on a temporary profile, and removes what was kept about it."""
    for spec in saved_specs():
        if spec.profile == profile.resolve():
            _stop(spec)
    for family in FAMILIES:
        shutil.rmtree(browsers_dir() / _profile_id(family, profile.resolve()), ignore_errors=True)


def is_managed(profile_id: str) -> bool:
    return any(spec.id == profile_id for spec in saved_specs())


def _profile_id(family: Family, profile: Path | None) -> str:
    return f"managed-{family}" + (f"-{hashlib.sha256(bytes(profile)).hexdigest()[:8]}" if profile else "")


def _new_spec(family: Family, headless: bool | None, profile: Path | str | None) -> Spec:
    settings = load_settings()
    chosen = Path(profile).expanduser().resolve() if profile else None
    if chosen and chosen.exists() and not chosen.is_dir():
        raise BridgeError("invalid_argument", f"The profile {chosen} is a file. Name a folder.")
    if headless is False and not has_display():
        raise BridgeError("no_browser", "There is no display to show a browser on. Launch it headless.")
    profile_id = _profile_id(family, chosen)
    folder = browsers_dir() / profile_id
    return Spec(
        id=profile_id,
        name=f"Managed {family.title()}" + (f" ({chosen.name})" if chosen else ""),
        family=family,
        folder=folder,
        profile=chosen or folder / "profile",
        executable=find_browser(family, settings),
        headless=not has_display() if headless is None else headless,
        extra_arguments=list(settings.browser_args),
        desktop={name: os.environ[name] for name in _DESKTOP_VARIABLES if name in os.environ},
    )


def _is_ready(spec: Spec) -> bool:
    run = Run.of(spec)
    return run.ready and run.browser(spec) is not None


def _lock(spec: Spec) -> FileLock:
    return FileLock(make_private_dir(spec.folder) / "lock")


def _start(spec: Spec, *, is_relaunch: bool) -> None:
    with _lock(spec):
        if is_relaunch and not spec.file.exists():
            raise BridgeError("no_browser", f"{spec.name} was stopped. Run `browser-bridge launch {spec.family}`.")
        if _is_ready(spec):
            return
        _end_processes(spec)
        spec.profile.mkdir(mode=0o700, parents=True, exist_ok=True)
        _copy_extension(spec)
        write_private(spec.file, spec.model_dump_json().encode())
        Run().save(spec)
        supervisor = spawn_detached("bridge.managed.supervisor", str(spec.file), env=os.environ | spec.desktop)
        if failure := _wait_for_supervisor(spec, supervisor):
            if not is_relaunch:
                spec.file.unlink()
            remedy = f"Close any other browser on that profile, and see {spec.log}."
            raise BridgeError("no_browser", f"{spec.executable} {failure}. {remedy}")


def _copy_extension(spec: Spec) -> None:
    """Each profile has a copy of its own, in which managed.json gives the extension its profile id and name."""
    from bridge.extension.build import build_extensions

    build_extensions(load_settings())
    shutil.rmtree(spec.extension, ignore_errors=True)
    shutil.copytree(build_dir() / spec.family, spec.extension)
    write_private(spec.extension / "managed.json", json.dumps({"id": spec.id, "name": spec.name}).encode())


def _wait_for_supervisor(spec: Spec, pid: int) -> str | None:
    """What went wrong, if anything. The supervisor enforces the timeout."""
    with contextlib.suppress(psutil.NoSuchProcess):
        supervisor = psutil.Process(pid)
        while is_alive(supervisor):
            if Run.of(spec).ready:
                return None
            time.sleep(0.02)
    return Run.of(spec).error or "could not be started"


def _stop(spec: Spec) -> bool:
    with _lock(spec):
        was_running = Run.of(spec).browser(spec) is not None
        spec.file.unlink(missing_ok=True)
        _end_processes(spec)
    return was_running


def _end_processes(spec: Spec) -> None:
    """The supervisor exits once its spec file or its browser is gone. Firefox can outlive a killed supervisor."""
    run = Run.of(spec)
    if (supervisor := run.supervisor(spec)) and survivors([supervisor], GRACE_SECONDS + 5):
        end_tree(supervisor, supervisor.kill)
    if browser := run.browser(spec):
        end_tree(browser, browser.terminate)
