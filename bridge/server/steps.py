"""The stream of steps. Every call passes through here, on to the journal and to the popup of its browser."""

import asyncio
import re
from functools import cache
from typing import Any, get_args
from urllib.parse import urlsplit

from pydantic import BaseModel

from bridge.journal.files import Journal
from bridge.journal.step import Step
from bridge.protocol.socket_messages import Answer
from bridge.protocol.steps import FoundTarget, StepSummary
from bridge.results.masking import Secrets
from bridge.results.notices import shorten
from bridge.results.typed_text import TypedText
from bridge.server.browsers import Browsers
from bridge.server.sessions import Session
from bridge.shared.errors import BridgeError
from bridge.tools.support.urls import complete_url

NAME_CHARS = 80
# Enough of a name to recognise a secret that the cut at `NAME_CHARS` would split.
EXAMINED_CHARS = 300
MOST_TARGETS = 20
# The popup gets steps in batches, so that no call waits for a message of the one before.
POPUP_SECONDS = 0.25
# The arguments that hold what is typed, pasted or stored in a page.
_TYPED_ARGUMENTS = ("text", "value")
_SITE = re.compile(r"[\w.:\[\]-]{1,260}")
_ROLE = re.compile(r"[a-z-]{1,24}")
# A link is often named by its address: this is the user and password in one, and its query or fragment.
_PRIVATE_IN_ADDRESS = re.compile(r"(?<=://)[^\s/]*@|\?[^\s?]+|(?<=\S)#\S*=\S*")


def site_of(url: str) -> str:
    """The host and any port."""
    try:
        parts = urlsplit(url.removeprefix("blob:"))
    except ValueError:
        return ""
    site = parts.netloc.rpartition("@")[2].lower()
    if parts.scheme in ("http", "https"):
        return site if _SITE.fullmatch(site) else ""
    return "file:" if parts.scheme == "file" else ""


def learn_from_answer(step: Step, answer: Answer) -> None:
    # A released extension tells only where the tab is afterwards.
    step.landed = site_of(answer["tab"]["url"]) if "tab" in answer else step.landed
    step.expected_site = ""
    step.site = step.site or answer.get("site", step.landed)
    # A tool may ask about one target many times.
    step.targets += [target for target in answer.get("targets", ()) if target not in step.targets]
    step.notices += answer.get("notices", ())
    step.fingerprints = {int(index): one for index, one in answer.get("fingerprints", {}).items()} | step.fingerprints
    step.requests = answer.get("requests", step.requests)
    step.url_before = step.url_before or (answer["before"]["url"] if "before" in answer else "")
    step.url = answer["tab"]["url"] if "tab" in answer else step.url
    step.sent |= answer.get("sent", False)
    result = answer.get("result")
    step.unmet |= "sent" in answer and step.tool != "evaluate" and isinstance(result, dict) and "unmet" in result


class Steps:
    def __init__(self, browsers: Browsers, *, keeps_journal: bool) -> None:
        self._browsers = browsers
        self._keeps_journal = keeps_journal
        self._journal = Journal()
        self._journal.prune()
        self._typed = TypedText()
        # By browser, then by step.
        self._for_popups: dict[str, dict[str, StepSummary]] = {}

    def take_arguments(self, step: Step, args: BaseModel) -> None:
        step.args = args
        given = vars(args)
        if isinstance(url := given.get("url"), str) and step.tool in ("open", "navigate", "cookies"):
            try:
                step.site = site_of(complete_url(url))
            except BridgeError:
                step.site = ""
        if step.tool == "press":
            self._typed.learn_key(given["key"])
        elif step.tool not in ("wait", "select_text"):
            for holder in (given, *map(vars, given.get("fields") or ())):
                for name in _TYPED_ARGUMENTS:
                    if isinstance(text := holder.get(name), str):
                        self._typed.learn(text)

    def publish(self, step: Step, session: Session | None) -> None:
        """As the step first reaches a browser, when it has ended, and again if an answer comes after that."""
        summary = self._summary(step, session.state.secrets if session else Secrets())
        if self._keeps_journal and (session is None or session.keeps_journal):
            self._journal.append(summary)
        if browser := step.browser or (session and session.browser):
            if not self._for_popups:
                asyncio.get_running_loop().call_later(POPUP_SECONDS, self._tell_popups)
            self._for_popups.setdefault(browser, {})[step.id] = summary

    def _tell_popups(self) -> None:
        batches, self._for_popups = self._for_popups, {}
        for browser_id, steps in batches.items():
            browser = self._browsers.connected.get(browser_id)
            if browser and "steps" in browser.profile["capabilities"]:
                browser.post({"steps": list(steps.values())})

    def _summary(self, step: Step, secrets: Secrets) -> StepSummary:
        summary = step.summary()
        given = vars(step.args) if step.args else {}
        # A secret may be sent to a site as a part of its name.
        summary["site"] = secrets.mask(step.site or step.expected_site)
        if step.args and given.get("action") in _actions_of(type(step.args)):
            summary["action"] = given["action"]
        for target in step.targets[:MOST_TARGETS] or _asked_for(given):
            name = self._typed.remove_from(secrets.mask(target["name"][:EXAMINED_CHARS]))
            cleaned: FoundTarget = {
                "role": target["role"] if _ROLE.fullmatch(target["role"]) else "",
                "name": shorten(_PRIVATE_IN_ADDRESS.sub("", name), NAME_CHARS),
            }
            if (site := target.get("site")) and site != step.site:
                cleaned["site"] = site
            summary["targets"].append(cleaned)
        return summary


@cache
def _actions_of(args: type[BaseModel]) -> set[str]:
    """The words that the tool declares for `action`. Where it takes any text, there are none."""
    field = args.model_fields.get("action")
    options = get_args(field.annotation) if field else ()
    return {word for option in options for word in (option, *get_args(option)) if isinstance(word, str)}


def _asked_for(given: dict[str, Any]) -> list[FoundTarget]:
    """For a target that was not found. A selector is left out, as it may quote a field's value."""
    if "role" not in given or not (given["role"] or given.get("name")):
        return []
    return [{"role": given["role"] or "", "name": given.get("name") or ""}]
