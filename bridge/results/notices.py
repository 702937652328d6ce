"""The result lines that name a tab and say what happened in it, and the notices that wait for one."""

import string
from collections.abc import Callable, Iterable
from urllib.parse import quote

from bridge.protocol.events import DialogState, Notice
from bridge.protocol.notes import Note
from bridge.results.notes import is_warning_note, note_text
from bridge.shared.reply import to_json

URL_CHARS = 300
TITLE_CHARS = 200
MESSAGE_CHARS = 1000
PENDING_NOTICES = 40
PENDING_TABS = 200

# A profile's id and a tab's.
TabKey = tuple[str, int]


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def show_url(url: str) -> str:
    """A URL as one word, which is why it needs no quotes."""
    return shorten(quote(url, safe=string.punctuation.replace('"', ""), errors="replace"), URL_CHARS)


def tab_line(tab_id: int, title: str, url: str) -> str:
    return f"tab {tab_id} {to_json(shorten(title, TITLE_CHARS))} {show_url(url)}".rstrip()


def note_notice(note: Note | str) -> Notice:
    return {"kind": "note", "text": note} if isinstance(note, str) else {"kind": "note", "note": note}


def is_warning(notice: Notice) -> bool:
    """Whether a caller that reads no result text has to be told, as things may not be as it takes them to be."""
    match notice["kind"]:
        case "navigation":
            return notice.get("status", 0) >= 400
        case "dialog":
            return not notice.get("handled") and (notice["state"] != "accepted" or notice["type"] == "alert")
        case "stayed":
            return True
        case "tab" | "download" | "errors" | "chooser":
            return False
        case _:
            return "note" not in notice or is_warning_note(notice["note"])


def notice_line(notice: Notice) -> str:
    return f"note: {notice_text(notice)}" if notice["kind"] in ("note", "chooser") else notice_text(notice)


def notice_text(notice: Notice) -> str:
    match notice["kind"]:
        case "navigation":
            where = f"frame {notice['frameId']} navigated" if notice.get("frameId") else "navigated"
            status = f" (HTTP {notice['status']})" if notice.get("status") else ""
            return f"{where} to {show_url(notice['url'])}{status}"
        case "stayed":
            url = show_url(notice["url"])
            return f"{url} answered HTTP {notice.get('status')} with no page, so the tab stayed where it was"
        case "dialog":
            message = to_json(shorten(notice["message"], MESSAGE_CHARS))
            return f"dialog {notice['type']} {message} {_DIALOG_STATES[notice['state']]}"
        case "tab":
            return f"new tab {notice['tabId']} {show_url(notice['url'])}".rstrip()
        case "download":
            return f"download {to_json(shorten(notice['name'], TITLE_CHARS))} started; `downloads` gives its path"
        case "errors":
            return f"{notice['count']} new console error{'s' * (notice['count'] != 1)}; see `console`"
        case _:
            # A newer extension may know kinds that this bridge does not.
            return note_text(notice["note"]) if "note" in notice else notice.get("text") or to_json(notice)


class PendingNotices:
    """A session's notices, by tab, until a result has held them. So a call that is cancelled loses none."""

    def __init__(self) -> None:
        self._by_tab: dict[TabKey, list[Notice]] = {}

    def of(self, tab: TabKey) -> list[Notice]:
        return self._by_tab.get(tab, [])

    def add(self, tab: TabKey, notices: Iterable[Notice]) -> None:
        for notice in notices:
            earlier = self._by_tab.pop(tab, [])
            if notice["kind"] == "errors":
                count = sum(one["count"] for one in earlier if one["kind"] == "errors")
                notice = {"kind": "errors", "count": count + notice["count"]}
            self._by_tab[tab] = [*(one for one in earlier if not _replaces(notice, one)), notice][-PENDING_NOTICES:]
        if len(self._by_tab) > PENDING_TABS:
            del self._by_tab[next(iter(self._by_tab))]

    def take(self, tab: TabKey, wanted: Callable[[Notice], bool] = lambda _: True) -> list[Notice]:
        notices = self._by_tab.pop(tab, [])
        if kept := [notice for notice in notices if not wanted(notice)]:
            self._by_tab[tab] = kept
        return [notice for notice in notices if wanted(notice)]

    def clear(self, tab: TabKey, kind: str) -> None:
        self.take(tab, lambda notice: notice["kind"] == kind)


def _replaces(notice: Notice, earlier: Notice) -> bool:
    if notice["kind"] == "navigation" and earlier["kind"] == "chooser":
        return not notice.get("frameId")
    if notice["kind"] != earlier["kind"]:
        return False
    if earlier["kind"] == "dialog":
        return earlier["state"] == "open"
    return notice["kind"] in ("navigation", "errors") or notice == earlier


_DIALOG_STATES: dict[DialogState, str] = {
    "open": "is open; answer it with `dialog`",
    "accepted": "was accepted",
    "dismissed": "was dismissed",
    "unheld": "was dismissed, as it cannot be held open here; to accept it, call `dialog` accept and repeat the action",
}
