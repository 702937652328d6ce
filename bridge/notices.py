"""The result lines that name a tab and say what happened in it."""

import string
from typing import Any
from urllib.parse import quote

from bridge.reply import to_json

URL_CHARS = 300
TITLE_CHARS = 200
MESSAGE_CHARS = 1000


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def show_url(url: str) -> str:
    """A URL as one word, which is why it needs no quotes."""
    return shorten(quote(url, safe=string.punctuation.replace('"', ""), errors="replace"), URL_CHARS)


def tab_line(tab_id: int, title: str, url: str) -> str:
    return f"tab {tab_id} {to_json(shorten(title, TITLE_CHARS))} {show_url(url)}".rstrip()


def notice_line(notice: dict[str, Any]) -> str:
    match notice:
        case {"kind": "navigation", "url": url}:
            where = f"frame {notice['frameId']} navigated" if notice.get("frameId") else "navigated"
            status = f" (HTTP {notice['status']})" if notice.get("status") else ""
            return f"{where} to {show_url(url)}{status}"
        case {"kind": "stayed", "url": url, "status": status}:
            return f"{show_url(url)} answered HTTP {status} with no page, so the tab stayed where it was"
        case {"kind": "dialog", "type": kind, "message": message, "state": state}:
            return f"dialog {kind} {to_json(shorten(message, MESSAGE_CHARS))} {_DIALOG_STATES[state]}"
        case {"kind": "tab", "tabId": tab_id, "url": url}:
            return f"new tab {tab_id} {show_url(url)}".rstrip()
        case {"kind": "download", "name": name}:
            return f"download {to_json(shorten(name, TITLE_CHARS))} started; `downloads` gives its path"
        case {"kind": "errors", "count": count}:
            return f"{count} new console error{'s' * (count != 1)}; see `console`"
    # The extension's own words, with any page text in them already quoted.
    return f"note: {notice['text']}"


_DIALOG_STATES = {
    "open": "is open; answer it with `dialog`",
    "accepted": "was accepted",
    "dismissed": "was dismissed",
    "unheld": "was dismissed, as it cannot be held open here; to accept it, call `dialog` accept and repeat the action",
}
