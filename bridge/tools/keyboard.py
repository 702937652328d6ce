"""Keys, the text selection, and the session's own clipboard."""

from typing import Literal

from pydantic import Field

from bridge.actions import run_action, send_action
from bridge.errors import BridgeError
from bridge.keys import keystrokes_for, parse_chord
from bridge.tab import Tab
from bridge.tools.arguments import ActionArgs
from bridge.tools.registry import page_tool

MOST_KEYS = 10_000
CLIPBOARD = "clipboard"


class TypeArgs(ActionArgs):
    text: str = Field(max_length=MOST_KEYS)
    clear: bool = Field(False, description="Empty the field first")
    delay_ms: int = Field(0, ge=0, le=5000, description="Between keys")
    press_enter: bool = False


@page_tool("type", "Type key by key into a target or the focused element. fill is faster.", destructive=True)
async def type_text(tab: Tab, args: TypeArgs) -> str:
    strokes = keystrokes_for(args.text + "\n" * args.press_enter, tab_moves_focus=args.target() is None)
    payload = {"strokes": [stroke.wire() for stroke in strokes], "clear": args.clear, "delayMs": args.delay_ms}
    return await run_action(tab, "type", args, payload)


class PressArgs(ActionArgs):
    key: str = Field(max_length=100, description="Such as Enter, ArrowDown, Control+A")


@page_tool("press", "Press a key or chord on a target or the focused element.", destructive=True)
async def press(tab: Tab, args: PressArgs) -> str:
    stroke = parse_chord(args.key)
    payload = stroke.wire()
    if stroke.command.startswith("paste"):
        content = tab.session.state.get(CLIPBOARD)
        if not content:
            raise BridgeError(
                "invalid_argument",
                "this session has copied nothing, and the person's clipboard is never read. Copy first, or use fill.",
            )
        payload["clipboard"] = content if stroke.command == "paste" else {"text/plain": content.get("text/plain", "")}
    copied, effects = await send_action(tab, "press", args, {"stroke": payload})
    if stroke.command not in ("copy", "cut"):
        return effects
    if not copied:
        return f"nothing was copied\n{effects}"
    tab.session.state[CLIPBOARD] = copied
    return f"copied {len(copied.get('text/plain', ''))} characters to the session's clipboard\n{effects}"


class PasteArgs(ActionArgs):
    text: str = Field(min_length=1)
    format: Literal["text", "md", "html"] = Field("text", description="Rich editors get md and html formatted")


@page_tool("paste", "Paste into a target or the focused element, without the person's clipboard.", listed=False)
async def paste(tab: Tab, args: PasteArgs) -> str:
    content = {"text/html" if args.format == "html" else "text/plain": args.text}
    if args.format == "md":
        from markdown_it import MarkdownIt

        content["text/html"] = MarkdownIt().enable(["table", "strikethrough"]).render(args.text).strip()
    return await run_action(tab, "paste", args, {"content": content})


class SelectTextArgs(ActionArgs):
    text: str = Field(min_length=1)
    prefix: str = Field("", description="The text just before, to tell repeats apart")
    suffix: str = Field("", description="The text just after")
    selection_type: Literal["text", "cursor_before", "cursor_after"] = "text"


@page_tool("select_text", "Select text inside a target, or put the caret before or after it.", listed=False)
async def select_text(tab: Tab, args: SelectTextArgs) -> str:
    passage = args.model_dump(include={"text", "prefix", "suffix", "selection_type"}, by_alias=True)
    return await run_action(tab, "selectText", args, {"target": args.required_target(), "passage": passage})
