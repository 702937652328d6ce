"""Keys, the text selection, and the session's own clipboard."""

from dataclasses import replace
from typing import Literal, Self

from pydantic import Field, model_validator

from bridge.protocol import commands
from bridge.protocol.values import TextSelection
from bridge.shared.errors import BridgeError
from bridge.tools.arguments import HIDDEN, ActionArgs
from bridge.tools.registry import page_tool
from bridge.tools.support.actions import run_action, send_action
from bridge.tools.support.keys import Key, Keystroke, Modifier, keystrokes_for, parse_chord, while_held
from bridge.tools.support.named_secrets import check_one_given, secret_to_enter
from bridge.tools.tab import Tab

MOST_KEYS = 10_000


class KeyArgs(ActionArgs):
    # The modifiers that a script has pressed and not yet released.
    held: list[Modifier] = Field([], max_length=4, json_schema_extra=HIDDEN)


class TypeArgs(KeyArgs):
    text: str | None = Field(None, max_length=MOST_KEYS)
    secret: str | None = None
    clear: bool = Field(False, description="Empty the field first")
    delay_ms: int = Field(0, ge=0, le=5000, description="Between keys")
    press_enter: bool = False
    only: Literal["text"] | None = Field(None, json_schema_extra=HIDDEN)

    @model_validator(mode="after")
    def _check_text(self) -> Self:
        check_one_given("text", self.text, self.secret)
        return self


@page_tool("type", "Type key by key into a target or the focused element. fill is faster.", destructive=True)
async def type_text(tab: Tab, args: TypeArgs) -> str:
    text = (args.text or "") + "\n" * args.press_enter
    strokes = keystrokes_for(text, tab_moves_focus=args.target() is None)
    # With any other modifier the text would be chords, and a trusted Control+V would paste the person's clipboard.
    held = [modifier for modifier in args.held if modifier == "Shift"]
    wired = [while_held(stroke.wire(), list(held)) for stroke in strokes]
    if args.only and strokes:
        wired = [{**Keystroke(Key("Unidentified", text=text)).wire(), "only": "text"}]
    command: commands.TypeArgs = {
        **args.options(),
        "target": args.target(),
        "secret": await secret_to_enter(args.secret, args),
        "strokes": wired,
        "clear": args.clear,
        "delayMs": args.delay_ms,
    }
    return await run_action(tab, commands.TYPE(command))


class PressArgs(KeyArgs):
    key: str = Field(max_length=100, description="Such as Enter, ArrowDown, Control+A")
    only: Literal["down", "up"] | None = Field(None, json_schema_extra=HIDDEN)
    repeat: bool = Field(False, json_schema_extra=HIDDEN)


@page_tool("press", "Press a key or chord on a target or the focused element.", destructive=True)
async def press(tab: Tab, args: PressArgs) -> str:
    stroke = parse_chord("+".join([*args.held, "Space" if args.key == " " else args.key]))
    if args.only == "up":
        stroke = replace(stroke, command="", needs_command=False)
    pasted = None
    if stroke.command.startswith("paste"):
        content = tab.call.state.clipboard
        if not content:
            raise BridgeError(
                "invalid_argument",
                "this session has copied nothing, and the person's clipboard is never read. Copy first, or use fill.",
            )
        pasted = content if stroke.command == "paste" else {"text/plain": content.get("text/plain", "")}
    wired = while_held(stroke.wire(pasted), args.held)
    wired["repeat"] = args.repeat
    if args.only:
        wired["only"] = args.only
    copied, effects = await send_action(
        tab, commands.PRESS({**args.options(), "target": args.target(), "stroke": wired})
    )
    if stroke.command not in ("copy", "cut"):
        return effects
    if not copied:
        return f"nothing was copied\n{effects}"
    tab.call.state.clipboard = copied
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
    return await run_action(tab, commands.PASTE({**args.options(), "target": args.target(), "content": content}))


class SelectTextArgs(ActionArgs):
    text: str = Field(min_length=1)
    prefix: str = Field("", description="The text just before, to tell repeats apart")
    suffix: str = Field("", description="The text just after")
    selection_type: Literal["text", "cursor_before", "cursor_after"] = "text"


@page_tool("select_text", "Select text inside a target, or put the caret before or after it.", listed=False)
async def select_text(tab: Tab, args: SelectTextArgs) -> str:
    passage = TextSelection(text=args.text, prefix=args.prefix, suffix=args.suffix, selectionType=args.selection_type)
    return await run_action(
        tab, commands.SELECT_TEXT({**args.options(), "target": args.required_target(), "passage": passage})
    )
