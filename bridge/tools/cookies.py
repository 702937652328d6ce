"""`cookies`: one site's, in the tab's own cookie store."""

from typing import Annotated, Literal, cast

from pydantic import BeforeValidator, Field

from bridge.protocol import diagnostics
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply
from bridge.tools.arguments import TabArgs
from bridge.tools.call import Call
from bridge.tools.registry import tool
from bridge.tools.tab import use_tab

SameSite = Annotated[diagnostics.SameSite, BeforeValidator(lambda name: str(name).capitalize())]
_ONLY_FOR_SET = ("value", "expires", "http_only", "secure", "same_site")


class CookiesArgs(TabArgs):
    action: Literal["get", "set", "delete", "clear"] = "get"
    url: str | None = Field(None, description="The site; by default the tab's")
    name: str | None = None
    value: str | None = None
    domain: str | None = None
    path: str | None = Field(None, pattern="^/")
    expires: float | None = Field(None, gt=0, lt=1e11, description="Unix seconds")
    http_only: bool | None = None
    secure: bool | None = None
    same_site: SameSite | None = None
    partitioned: bool | None = None


def _check(args: CookiesArgs) -> None:
    if args.action in ("set", "delete") and args.name is None:
        raise BridgeError("invalid_argument", f"action {args.action} needs a `name`. Add it.")
    if args.action == "set" and args.value is None:
        raise BridgeError("invalid_argument", "action set needs a `value`. Add it.")
    if args.action != "set" and any(getattr(args, field) is not None for field in _ONLY_FOR_SET):
        message = f"action {args.action} picks cookies by name, domain, path and partitioned only. Use action set."
        raise BridgeError("invalid_argument", message)


@tool("cookies", "Get, set, delete or clear one site's cookies, HttpOnly ones too.", json=True, destructive=True)
async def cookies(call: Call, args: CookiesArgs) -> Reply:
    _check(args)
    fields = cast(
        diagnostics.CookiesArgs, args.model_dump(by_alias=True, exclude_none=True, exclude=set(TabArgs.model_fields))
    )
    tab = None
    try:
        async with use_tab(call, args.browser, args.tab_id) as tab:
            tab.acts = args.action != "get"
            return Reply.of_json(await tab.send(diagnostics.COOKIES_OF_TAB(fields)))
    except BridgeError as error:
        # A `url` needs no tab, whether the session never had one or has lost it. But nothing is sent twice.
        if error.code != "no_tab" or args.url is None or args.tab_id is not None or (tab and tab.entered):
            raise
    return Reply.of_json(await call.send(await call.browser(args.browser), diagnostics.COOKIES_OF_TAB(fields)))
