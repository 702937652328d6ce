"""Waits for a step's outcome, and answers its dialog."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import cast

from bridge.protocol.events import DialogDetails, Event
from bridge.protocol.fingerprints import RecordedStep, SentRequest
from bridge.tools.call import TARGET_WAIT_SECONDS
from mcp_client.routines.addresses import is_same_site, url_matches
from mcp_client.routines.finding import Finder
from mcp_client.routines.format import Dialog, RoutineStep, RoutineTarget
from mcp_client.routines.matching import Args
from mcp_client.routines.outcomes import sets_something_off
from mcp_client.routines.page import Page, StepFailed, attempts
from mcp_client.routines.parameters import single_spaced, whole
from mcp_client.routines.templates import fill
from mcp_client.routines.wording import quoted, short_url

OUTCOME_SECONDS = 15
LISTENER = "routine"
_NOT_SENT = "the page did not send"


def has_only_a_request(step: RoutineStep) -> bool:
    return step.outcome.data().keys() == {"request"} and "until" not in step.args


async def await_outcome(
    page: Page, step: RoutineStep, args: Args, done: RecordedStep, url: str, coming: RoutineTarget | None = None
) -> str:
    """Adds to `done` what follows later, and gives the tab's URL.

    `coming` is the next step's target, if that was not there before. It does in place of a request that is not sent.
    """
    if (dialog := done.get("dialog")) and not step.outcome.dialog and dialog["type"] != "beforeunload":
        raise StepFailed(f"the page raised the {dialog['type']} {quoted(dialog['message'])}, which is new")
    is_first = True
    async for _ in attempts(step.args.get("timeoutMs", OUTCOME_SECONDS * 1000) / 1000):
        if not is_first:
            reply = await page.call("sent_requests", since=done["time"], withStep=True, withUrl=True)
            done["requests"] = json.loads(reply.or_raise().text)
            later = {
                key: value for key, value in (reply.step or {}).items() if key in ("openedTab", "download", "status")
            }
            done.update(cast(RecordedStep, later))
            url = reply.tab["url"] if reply.tab else url
        is_first = False
        if not (missing := missing_outcome(step, args, done, url)):
            return url
        if coming and missing.startswith(_NOT_SENT) and (await Finder(page, args).matches([coming]))[0]:
            return url
    raise StepFailed(missing)


def missing_outcome(step: RoutineStep, args: Args, done: RecordedStep, url: str) -> str:
    """What has yet to come. Raises if something else has come in its place."""
    outcome = step.outcome
    if (status := done.get("status", 0)) >= 400 and status != outcome.status:
        raise StepFailed(f"the site answered HTTP {status} at {short_url(url)}")
    # Where the page shows that it worked, the site may have moved the request, or sent it only by chance that day.
    is_shown = bool("until" in step.args or outcome.url or outcome.text)
    requests = [one for one in done.get("requests", []) if is_same_site(one["url"], done.get("urlBefore") or url)]
    if outcome.request:
        method, _, path = outcome.request.partition(" ")
        requests = [one for one in requests if one["method"] == method and url_matches(path, args, one["url"])]
    elif is_shown or not sets_something_off(step) or (step.target and step.target.tag):
        requests = []
    if failed := [one for one in requests if _has_failed(one)]:
        answer = f"was answered with HTTP {failed[0]['status']}" if failed[0]["status"] else "failed"
        raise StepFailed(f"{failed[0]['method']} {short_url(failed[0]['url'])} {answer}")
    if pending := [one for one in requests if "status" not in one and (outcome.request or not is_shown)]:
        return f"{pending[0]['method']} {short_url(pending[0]['url'])} was not answered"
    if outcome.request and not requests and not is_shown:
        return f"{_NOT_SENT} {quoted(outcome.request)}"
    if outcome.url and not url_matches(outcome.url, args, url):
        return f"the tab is at {short_url(url)}, not at {short_url(fill(outcome.url, args))}"
    if outcome.tab is not None and "openedTab" not in done:
        return "no tab opened"
    return "no download began" if outcome.download and "download" not in done else ""


def _has_failed(request: SentRequest) -> bool:
    return not 0 < request.get("status", 200) < 400


@asynccontextmanager
async def answering(page: Page, dialog: Dialog | None, args: Args, notes: list[str]) -> AsyncIterator[None]:
    """The block is to raise the dialog. It is held for a listener, so its message is known before the answer."""
    if dialog is None:
        yield
        return
    expected = single_spaced(fill(dialog.message, args))
    answered, others = asyncio.Event(), list[DialogDetails]()

    async def answer(events: AsyncIterator[Event]) -> None:
        async for event in events:
            if event["kind"] != "dialog" or event["tabId"] != page.tab_id or event["dialog"]["state"] != "open":
                continue
            raised = event["dialog"]
            is_expected = not expected or bool(re.match(whole(expected), single_spaced(raised["message"])))
            if is_expected and not answered.is_set():
                text = None if dialog.text is None else fill(dialog.text, args)
                await page.call("handle_dialog", id=raised["id"], accept=dialog.accept, text=text)
                answered.set()
                continue
            if answered.is_set() and raised["type"] == "alert":
                notes.append(f"the page alerted {quoted(raised['message'])}")
            else:
                others.append(raised)
            await page.call("handle_dialog", id=raised["id"], accept=False)

    async with page.session.events() as events:
        await page.json("listen", listener=LISTENER, topics=["dialog"])
        listening = asyncio.create_task(answer(events))
        try:
            yield
            async for _ in attempts(TARGET_WAIT_SECONDS):
                if answered.is_set() or others:
                    break
        except StepFailed:
            if not others:
                raise
        finally:
            listening.cancel()
            await asyncio.gather(listening, return_exceptions=True)
            await page.call("listen", listener=LISTENER, topics=[])
    if others:
        raise StepFailed(f"the {others[0]['type']} {quoted(others[0]['message'])} is another one, and was dismissed")
    if not answered.is_set():
        raise StepFailed("its dialog did not open")
