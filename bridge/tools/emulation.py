"""`emulate` and `debugger`."""

from typing import Literal, cast

from pydantic import Field

from bridge.protocol import diagnostics
from bridge.protocol.socket_messages import Capability
from bridge.protocol.values import Emulation
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from bridge.tools.arguments import TabArgs
from bridge.tools.registry import page_tool
from bridge.tools.tab import Tab

_CAPABILITIES: dict[str, Capability] = {
    "userAgent": "userAgent",
    "colorScheme": "colorScheme",
    "timezone": "timezone",
    "offline": "offline",
    **dict.fromkeys(("width", "height", "deviceScaleFactor", "mobile"), "viewport"),
    **dict.fromkeys(("latitude", "longitude"), "location"),
    **dict.fromkeys(("latencyMs", "downloadKbps"), "throttling"),
}
_DEBUGGER_COMMANDS = {
    "status": diagnostics.DEBUGGER_OF_TAB,
    "attach": diagnostics.ATTACH_DEBUGGER,
    "detach": diagnostics.DETACH_DEBUGGER_OF_TAB,
}


class EmulateArgs(TabArgs):
    width: int | None = Field(None, ge=50, le=10_000)
    height: int | None = Field(None, ge=50, le=10_000)
    device_scale_factor: float | None = Field(None, ge=0.1, le=5)
    mobile: bool | None = Field(None, description="With touch")
    user_agent: str | None = Field(None, max_length=1000, pattern=r"^[ -~]*$")
    latitude: float | None = Field(None, ge=-90, le=90)
    longitude: float | None = Field(None, ge=-180, le=180)
    color_scheme: Literal["light", "dark"] | None = None
    timezone: str | None = Field(None, max_length=100, description="As Europe/Paris")
    offline: bool | None = None
    latency_ms: float | None = Field(None, ge=0, le=60_000)
    download_kbps: float | None = Field(None, ge=0, le=1e7)
    reset: bool = False


class DebuggerArgs(TabArgs):
    action: Literal["status", "attach", "detach"] = "status"


@page_tool("emulate", "Emulate a device, place or network in this tab. Settings add up until reset.")
async def emulate(tab: Tab, args: EmulateArgs) -> str:
    change = args.model_dump(by_alias=True, exclude_none=True, exclude={*TabArgs.model_fields, "reset"})
    if (args.latitude is None) != (args.longitude is None):
        raise BridgeError("invalid_argument", "`latitude` and `longitude` go together. Pass both.")
    for setting in (setting for setting, value in change.items() if value):
        tab.require(_CAPABILITIES[setting], f"Nothing was changed. Leave out `{setting}`, or use Chrome.")
    tab.acts = bool(change) or args.reset
    now = await tab.send(diagnostics.EMULATE_TAB({"change": cast(Emulation, change), "reset": args.reset}))
    return f"emulating {to_json(now)}" if now else "no emulation"


@page_tool("debugger", "Chrome's debugger on this tab. Detached, input is synthetic and its banner goes.")
async def debugger(tab: Tab, args: DebuggerArgs) -> str:
    if args.action != "status":
        tab.require("debugger", "The other tools work without one.")
    tab.acts = args.action != "status"
    obstacle = await tab.send(_DEBUGGER_COMMANDS[args.action]({}))
    return "attached" if obstacle is None else f"detached: {obstacle}"
