"""The JSON that the Recorder of Chrome DevTools exports, as far as a routine can use it."""

import json
import re
import unicodedata
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from mcp_client.routines.store import first_problem

_ENGINE = re.compile(r"(?:(aria|text|xpath|pierce)/)?(.*)", re.DOTALL)
_ARIA_ATTRIBUTE = re.compile(r"""\[\s*(role|name)\s*=\s*(["']?)(.*?)\2\s*\]""")

Chain = Annotated[list[str], BeforeValidator(lambda one: [one] if isinstance(one, str) else one), Field(min_length=1)]


class AssertedEvent(BaseModel):
    url: str = ""


class RecorderStep(BaseModel):
    """`selectors` are alternatives. Each is a chain that descends through ancestors or shadow hosts.

    `target` is "main" or the URL of another tab, and `frame` has an index for each level of frames.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    type: str
    target: str = "main"
    frame: list[int] = []
    selectors: list[Chain] = []
    asserted_events: list[AssertedEvent] = Field([], alias="assertedEvents")
    timeout: int | None = None
    url: str = ""
    value: str | None = None
    key: str = ""
    button: str = "primary"
    duration: float = 0
    x: float = 0
    y: float = 0
    expression: str = ""
    operator: str = ">="
    count: int = 1
    visible: bool = True
    properties: dict[str, Any] = {}
    attributes: dict[str, Any] = {}

    def chains(self, *engines: str) -> list[list[str]]:
        """Those that use only these engines, without their prefixes. CSS has none."""
        split = [[_ENGINE.findall(part)[0] for part in chain] for chain in self.selectors]
        return [[body for _, body in chain] for chain in split if all(engine in engines for engine, _ in chain)]

    def css(self) -> list[str]:
        return next(iter(self.chains("", "pierce")), [])

    def role_and_name(self) -> tuple[str, str]:
        last = next(iter(self.chains("aria")), [""])[-1]
        given = {key: value for key, _, value in _ARIA_ATTRIBUTE.findall(last)}
        name = given.get("name", _ARIA_ATTRIBUTE.sub("", last))
        # Chrome has the characters of an icon font in a name, and a snapshot does not.
        words = "".join(character for character in name if unicodedata.category(character) != "Co").split()
        return given.get("role", ""), " ".join(words)

    def shares_element(self, other: "RecorderStep") -> bool:
        is_same_document = (self.target, self.frame) == (other.target, other.frame)
        return is_same_document and any(chain in other.selectors for chain in self.selectors)

    def landing(self) -> str:
        return next((event.url for event in reversed(self.asserted_events) if event.url), "")


class Recording(BaseModel):
    title: str = ""
    steps: list[RecorderStep]


def read_recording(path: Path) -> Recording:
    try:
        data = json.loads(path.read_bytes())
        if not (isinstance(data, dict) and "version" in data and "title" not in data):
            return Recording.model_validate(data)
        problem = "is a routine already. Pass its path to `routine run`."
    except (ValueError, RecursionError) as error:
        why = first_problem(error) if isinstance(error, ValidationError) else f"it is not JSON: {error}"
        problem = f"is no recording ({why}). In the Recorder panel of Chrome DevTools, choose Export, then JSON."
    raise BridgeError("invalid_argument", f"{to_json(str(path))} {problem}")
