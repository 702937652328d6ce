"""From a routine's target to a Playwright locator."""

import re
from typing import Any

from mcp_client.routines import names, templates
from mcp_client.routines.exporting.languages import Code, Language, escape_regex, quoted
from mcp_client.routines.format import RoutineTarget

# ARIA gives these no role.
_LABELLED_TYPES = ("password", "file", "date", "time", "datetime-local", "month", "week", "color")
_NAMED_BY_TEXT = ("generic", "paragraph", "listitem", "strong", "emphasis", "code")
_TEXT_FINDERS = {
    "text": "getByText",
    "label": "getByLabel",
    "placeholder": "getByPlaceholder",
    "altText": "getByAltText",
    "title": "getByTitle",
}


class NoEquivalent(Exception):
    """Playwright's methods cannot say this."""


def _css_for(target: RoutineTarget, attribute: str) -> str | None:
    """None if the target lacks the attribute, or its value would need escaping."""
    value = target.attributes.get(attribute, "")
    if not re.fullmatch(r"[\w :.\[\]-]+", value):
        return None
    parts = [f'[class~="{one}"]' for one in value.split()] if attribute == "class" else [f'[{attribute}="{value}"]']
    return target.tag + "".join(parts)


class Locators:
    def __init__(self, language: Language, page: str) -> None:
        self._language, self._page = language, page

    def of_target(self, target: RoutineTarget) -> Code:
        call, page = self._language.call, self._frame(target.frame)
        if target.value and target.tag == "select":
            raise NoEquivalent("a select that is known by its chosen option")
        row = [text for text in target.row if text]
        role, _, title = (target.ancestors or [""])[0].partition(": ")
        scope = page
        if role and not row:
            scope = call(page, "getByRole", quoted(role), **self._naming(title, target))
            if role == "dialog":
                scope = call(scope, "or", call(page, "getByRole", "alertdialog", **self._naming(title, target)))
        found = self._element(scope, target)
        if row:
            found = call("", "inRow", Code(page), row, found)
        if target.value:
            read = self._language.name("inputValue" if target.tag in ("input", "textarea") else "innerText")
            return Code(f"(await {call('', 'withValue', Code(self._page), found, read, target.value)})")
        is_told_apart = row or re.search(r"[\d{]", target.name) or "[id=" in found
        if target.place and scope == page and not is_told_apart:
            return call(found, "nth", target.place[0])
        return found

    def of_steps(self, steps: list[dict[str, Any]]) -> Code:
        """Those of a script's locator."""
        language, found = self._language, Code(self._page)
        for step in steps:
            options = {key: self._matcher(value) for key, value in step.items() if key not in ("kind", "role", "text")}
            match step:
                case {"kind": "css", "chain": chain}:
                    css = " ".join(part for link in chain for part in link if part != " ")
                    found = language.call(found, "locator", quoted(css))
                case {"kind": "xpath", "expression": expression}:
                    found = language.call(found, "locator", quoted(f"xpath={expression}"))
                case {"kind": "nth", "index": int(index)}:
                    found = language.call(found, "nth", index)
                case {"kind": "frame"}:
                    found = language.get(found, "contentFrame")
                case {"kind": "testId", "text": text}:
                    found = language.call(found, "getByTestId", self._matcher(text))
                case {"kind": "role", "role": role} if options.keys() <= {"name", "exact", "level", "checked"}:
                    found = language.call(found, "getByRole", role, **options)
                case {"kind": "filter"} if options.keys() <= {"hasText", "hasNotText", "visible"}:
                    found = language.call(found, "filter", **options)
                case {"kind": kind, "text": text} if kind in _TEXT_FINDERS and options.keys() <= {"exact"}:
                    found = language.call(found, _TEXT_FINDERS[kind], self._matcher(text), **options)
                case _:
                    raise NoEquivalent("this kind of locator")
        return found

    def of_selector(self, selector: str, scope: str = "") -> Code:
        """Playwright's CSS enters shadow roots by itself."""
        found = Code(scope or self._page)
        for part in map(str.strip, selector.split(">>>")):
            found = self._language.call(found, "locator", quoted(part))
            if re.search(r"(^|[\s>])i?frame\b[^\s>]*$", part) and not selector.endswith(part):
                found = self._language.get(found, "contentFrame")
        return found

    def _matcher(self, value: Any) -> Any:
        if isinstance(value, dict) and "source" in value:
            if value.get("flags", "") not in ("", "i"):
                raise NoEquivalent("these flags of a regular expression")
            return self._language.regex(value["source"], ignore_case=bool(value.get("flags")))
        return value

    def _frame(self, pattern: str) -> str:
        if not pattern:
            return self._page
        last = pattern.rstrip("/").rpartition("/")[2]
        is_steady = re.fullmatch(r"[\w.-]+", last) and pattern.count("/") > 2 * ("://" in pattern)
        return self._language.call(self._page, "frameLocator", f'iframe[src*="{last}"]' if is_steady else "iframe")

    def _naming(self, name: str, target: RoutineTarget) -> dict[str, Any]:
        """A count or a time in a name will differ, unless it tells the element from others."""
        if not name:
            return {}
        is_changing = re.search(r"\d", name) and not re.search(r"\d", "".join(names.words(name)))
        if is_changing and not target.place and not templates.parameters_in(name):
            source = re.sub(r"\d+", r"\\d+", escape_regex(templates.fill(name, {})))
            return {"name": self._language.regex(f"^{source}$")}
        return {"name": name, "exact": True}

    def _element(self, scope: str, target: RoutineTarget) -> Code:
        call, attributes = self._language.call, target.attributes
        has_role = target.role not in ("", *_NAMED_BY_TEXT) and attributes.get("type") not in _LABELLED_TYPES
        if target.selector and not templates.parameters_in(target.name):
            return self.of_selector(target.selector, scope)
        if target.name and has_role:
            found = call(scope, "getByRole", quoted(target.role), **self._naming(target.name, target))
            css = _css_for(target, "class")
            if css and target.tag in ("div", "span") and templates.parameters_in(target.name):
                # A list may give a role only to its selected item, and an argument may name any of the items.
                items = call(scope, "locator", quoted(css))
                return call(found, "or", call(items, "filter", hasText=call("", "wholeText", target.name)))
            return found
        if target.name and not target.tag:
            return Code(f"(await {call('', 'byName', Code(scope), target.name)})")
        if target.name:
            finder = "getByLabel" if target.tag in ("input", "select", "textarea") else "getByText"
            finder = "getByPlaceholder" if target.name == attributes.get("placeholder") else finder
            return call(scope, finder, target.name, exact=True)
        if "data-testid" in attributes:
            return call(scope, "getByTestId", attributes["data-testid"])
        for key in ("id", "name", "class"):
            if css := _css_for(target, key):
                return call(scope, "locator", quoted(css))
        if has_role:
            return call(scope, "getByRole", quoted(target.role))
        return call(scope, "locator", quoted(target.tag))
