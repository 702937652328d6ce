"""The config file, overridden by BROWSER_BRIDGE_<NAME>."""

import json
import os
import re
import secrets
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, PrivateAttr, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from bridge.shared import limits
from bridge.shared.errors import BridgeError
from bridge.shared.families import EXTENSION_IDS, Family, family_of_extension
from bridge.shared.home import local_dir, make_private_dir, write_private
from bridge.shared.reply import to_json
from bridge.shared.site_patterns import SitePatterns
from bridge.shared.unknown_settings import UnknownSetting, resembled

CONFIG_VERSION = 1
DEFAULT_PORT = 18925
ENV_PREFIX = "BROWSER_BRIDGE_"
_PREFIX_IN_ANY_SPELLING = re.compile(r"^browser[\W_]*bridge[\W_]*", re.IGNORECASE)
# These belong to one client's session, so a bridge that the client starts must not inherit them.
SESSION_SETTINGS = (
    "timeout_ms",
    "tools",
    "close_on_exit",
    "node",
    "scripts",
    "file_roots",
    "auto_launch",
    "sites",
    "read_sites",
)
# The settings that forbid something. A misspelt one must not allow it, so code reads each after `check_guard`.
GUARDS = ("scripts", "file_roots", "sites", "read_sites", "native_messaging", "extension_ids")
# Variables with the prefix that are read elsewhere, and have no key in the config.
_OTHER_VARIABLES = ("home", "inbox")

ToolSet = Literal["full", "compact", "script"]
Config = dict[str, Any]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=ENV_PREFIX, env_ignore_empty=True, extra="ignore")

    version: int = CONFIG_VERSION
    port: int = Field(DEFAULT_PORT, ge=1, le=65535)
    token: SecretStr
    timeout_ms: int = Field(30_000, ge=1, le=limits.TIMEOUT_MS)
    tools: ToolSet = "full"
    close_on_exit: bool = False
    node: str | None = None
    chrome: str | None = None
    firefox: str | None = None
    browser_args: list[str] = []
    debug: bool = False
    journal: bool = True
    scripts: bool = True
    auto_launch: Family | None = None
    file_roots: list[Path] = []
    sites: SitePatterns | None = None
    read_sites: SitePatterns | None = None
    native_messaging: bool = True
    extension_ids: list[str] = list(EXTENSION_IDS.values())

    _unknown: list[UnknownSetting] = PrivateAttr([])

    @property
    def unknown(self) -> list[UnknownSetting]:
        return self._unknown

    @property
    def limits_sites(self) -> bool:
        return self.sites is not None or self.read_sites is not None

    @property
    def runs_scripts(self) -> bool:
        """A script is a program of the user's, which no list of sites binds. So with a list it has to be asked for."""
        return self.scripts and (not self.limits_sites or "scripts" in self.model_fields_set)

    def check_guard(self, guard: str) -> None:
        """Raises if one of `GUARDS` seems to be misspelt, as what it was meant to forbid is then unknown."""
        for unknown in self._unknown:
            if unknown.guard == guard:
                raise BridgeError("invalid_argument", str(unknown))

    @field_validator("token")
    @classmethod
    def _check_token(cls, token: SecretStr) -> SecretStr:
        text = token.get_secret_value()
        if len(text) < 32 or not all("!" <= char <= "~" for char in text):
            raise ValueError("it must be at least 32 ASCII characters with no spaces")
        return token

    @field_validator("extension_ids")
    @classmethod
    def _check_extension_ids(cls, ids: list[str]) -> list[str]:
        for one in ids:
            if not family_of_extension(one):
                forms = "Chrome's are 32 letters from a to p, and Firefox's are name@domain or a GUID in braces"
                raise ValueError(f"{to_json(one[:100])} is no extension id. {forms}")
        return ids

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def config_path() -> Path:
    return local_dir() / "config.json"


def load_settings() -> Settings:
    """The settings in force. Creates the config, or its token, when there is none."""
    config = _read_config()
    if "token" not in config:
        config = _update_config(lambda stored: {"token": _new_token(), **stored})
    return _validate(config)


def rotate_token() -> Settings:
    return _validate(_update_config(lambda stored: {**stored, "token": _new_token()}))


def port_taken(port: int, occupant: str) -> BridgeError:
    return BridgeError(
        "disconnected",
        f'port {port} is taken by {occupant}. Stop it (a bridge with `browser-bridge stop`), or change "port" in '
        f"{config_path()} (or {ENV_PREFIX}PORT), run `browser-bridge setup` and reload the extension.",
    )


def _new_token() -> str:
    return secrets.token_hex(32)


def _config_error(problem: str, remedy: str) -> BridgeError:
    return BridgeError("invalid_argument", f"{config_path()} {problem}. {remedy}")


def _read_config() -> Config:
    remedy = "Fix it, or move it away to start afresh; it was not changed."
    try:
        config = json.loads(config_path().read_bytes())
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise _config_error(f"cannot be read: {error.strerror}", "Check the path and its permissions.") from None
    except (ValueError, RecursionError) as error:
        raise _config_error(f"is not valid JSON: {error}", remedy) from None
    if not isinstance(config, dict):
        raise _config_error("must hold a JSON object", remedy)
    version = str(config.get("version", CONFIG_VERSION))
    if version.isdecimal() and int(version) > CONFIG_VERSION:
        raise _config_error(f"has version {version}, from a newer release", "Upgrade browser-bridge.")
    return config


def _update_config(change: Callable[[Config], Config]) -> Config:
    from filelock import FileLock

    try:
        # Clients that start at the same moment must end with the same token.
        with FileLock(make_private_dir(local_dir()) / "config.lock"):
            config = change({"version": CONFIG_VERSION, "port": DEFAULT_PORT, **_read_config()})
            _validate(config)
            write_private(config_path().resolve(), json.dumps(config, indent=2).encode() + b"\n")
    except OSError as error:
        remedy = f"Make its folder writable, or set {ENV_PREFIX}HOME to another."
        raise _config_error(f"cannot be written: {error.strerror}", remedy) from None
    return config


def _validate(config: Config) -> Settings:
    try:
        # Known keys only: the constructor would take `_env_file` and similar keys as options.
        settings = Settings(**{key: value for key, value in config.items() if key in Settings.model_fields})
    except SettingsError as error:
        message = f'{error}. Write a {ENV_PREFIX} list as JSON, such as ["one", "two"].'
        raise BridgeError("invalid_argument", message) from None
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        variable = ENV_PREFIX + name.upper()
        if os.environ.get(variable):
            raise BridgeError("invalid_argument", f"{variable}: {problem['msg']}. Correct or unset it.") from None
        raise _config_error(f'has a bad "{name}": {problem["msg"]}', "Correct it; the file was not changed.") from None
    settings.unknown.extend(_unknown_settings(config))
    return settings


def _unknown_settings(config: Config) -> Iterator[UnknownSetting]:
    for key in config:
        if key not in Settings.model_fields:
            meant = resembled(_PREFIX_IN_ANY_SPELLING.sub("", key), Settings.model_fields, GUARDS)
            place = f"the key {to_json(key[:100])} in {config_path()}"
            yield UnknownSetting(place, meant and to_json(meant), meant if meant in GUARDS else None)
    names = [*Settings.model_fields, *_OTHER_VARIABLES]
    variables = {ENV_PREFIX + name.upper() for name in names}
    for variable, value in os.environ.items():
        if value and variable.upper() not in variables and (prefix := _PREFIX_IN_ANY_SPELLING.match(variable)):
            meant = resembled(variable[prefix.end() :], names, GUARDS)
            place = f"the variable {to_json(variable)}"
            yield UnknownSetting(place, meant and ENV_PREFIX + meant.upper(), meant if meant in GUARDS else None)
