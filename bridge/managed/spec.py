"""What is kept on disk about a managed browser, so that any process can start it again or end it."""

import contextlib
from pathlib import Path

import psutil
from pydantic import BaseModel, ConfigDict, Field

from bridge.shared.families import Family
from bridge.shared.home import local_dir, retry_while_locked, write_private


def browsers_dir() -> Path:
    return local_dir() / "browsers"


class Spec(BaseModel):
    """How to start one browser. Its file exists from `launch` until `stop`; removing it closes the browser."""

    id: str
    name: str
    family: Family
    folder: Path
    profile: Path
    executable: str
    headless: bool
    extra_arguments: list[str]
    # A relaunch comes from the bridge, which a host may have started without the desktop's variables.
    desktop: dict[str, str]

    @property
    def file(self) -> Path:
        return self.folder / "spec.json"

    @property
    def extension(self) -> Path:
        return self.folder / "extension"

    @property
    def log(self) -> Path:
        return self.folder / "browser.log"


def saved_specs() -> list[Spec]:
    specs = []
    for file in sorted(browsers_dir().glob("*/spec.json")):
        with contextlib.suppress(FileNotFoundError):
            specs.append(Spec.model_validate_json(file.read_bytes()))
    return specs


class Run(BaseModel):
    """One run of a browser, as its supervisor process reports it."""

    # The alias is the key in run.json, which a supervisor from an earlier release may have written.
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    supervisor_pid: int | None = Field(None, alias="holder_pid")
    browser_pid: int | None = None
    ready: bool = False
    error: str | None = None

    @classmethod
    def of(cls, spec: Spec) -> "Run":
        try:
            return cls.model_validate_json(retry_while_locked((spec.folder / "run.json").read_bytes))
        except FileNotFoundError:
            return cls()

    def save(self, spec: Spec) -> None:
        write_private(spec.folder / "run.json", self.model_dump_json().encode())

    def supervisor(self, spec: Spec) -> psutil.Process | None:
        return _process(self.supervisor_pid, spec.file)

    def browser(self, spec: Spec) -> psutil.Process | None:
        return _process(self.browser_pid, spec.profile)


def _process(pid: int | None, argument: Path) -> psutil.Process | None:
    """The live process, if its command line has this argument: the system reuses process ids."""
    with contextlib.suppress(psutil.Error):
        if pid and str(argument) in " ".join((process := psutil.Process(pid)).cmdline()):
            return process
    return None
