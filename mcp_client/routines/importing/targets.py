"""From a recorded step's selectors to a routine's target."""

from typing import Any

from mcp_client.routines.format import RoutineTarget
from mcp_client.routines.importing.recording import RecorderStep
from mcp_client.routines.parameters import Parameters
from mcp_client.routines.templates import escape, parameters_in


class NotCarried(Exception):
    """Says why a routine cannot have this step."""


def target_of(step: RecorderStep, params: Parameters) -> tuple[RoutineTarget | None, dict[str, Any]]:
    """A target, or else the arguments that name the element. A name outlasts a redesign, so it comes first."""
    role, name = step.role_and_name()
    text = next((chain[-1] for chain in step.chains("text")), "")
    selector = " >>> ".join(step.css())
    if not name and step.type != "change" and text in params.values.values():
        name = text
    template = params.shown(name)
    if parameters_in(template):
        return RoutineTarget(role=role, name=template), {}
    if name and not (step.frame and selector):
        # The name alone was not enough for the Recorder, if it has added an ancestor's.
        is_unique = all(len(chain) == 1 for chain in step.chains("aria"))
        return RoutineTarget(role=role, name=template, selector="" if is_unique else selector), {}
    if selector and not step.frame:
        return RoutineTarget(selector=selector), {}
    if text and step.type != "change" and not (selector or step.chains("xpath")):
        return RoutineTarget(name=escape(text)), {}
    return None, {"locator": locator_of(step)}


def locator_of(step: RecorderStep) -> list[dict[str, Any]]:
    """Only a locator can name a frame by its index, or hold an XPath."""
    locator: list[dict[str, Any]] = []
    for index in step.frame:
        locator += [{"kind": "css", "chain": [[" ", "iframe, frame"]]}, {"kind": "nth", "index": index}]
        locator.append({"kind": "frame"})
    if css := step.css():
        return locator + [{"kind": "css", "chain": [[" ", part]]} for part in css]
    if paths := step.chains("xpath"):
        return locator + [{"kind": "xpath", "expression": part} for part in paths[0]]
    raise NotCarried("none of its selectors names an element")
