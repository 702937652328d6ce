"""Requests as the entries of a HAR 1.2 file. Fields that begin with `_` are extensions, named as Chrome names them."""

from datetime import UTC, datetime
from typing import Any
from urllib.parse import parse_qsl, quote

from bridge.protocol.diagnostics import Body, HttpMessage, RequestDetails, StreamMessage

UNKNOWN = -1


def _pairs(pairs: list[tuple[str, str]]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in pairs]


def _header(message: HttpMessage, wanted: str) -> str:
    return next((value for name, value in message["headers"] if name.lower() == wanted), "")


def _common(message: HttpMessage) -> dict[str, Any]:
    # Chrome joins the values of a repeated header with line breaks.
    headers = [(name, line) for name, value in message["headers"] for line in value.split("\n")]
    return {"httpVersion": "", "cookies": [], "headers": _pairs(headers), "headersSize": UNKNOWN, "bodySize": UNKNOWN}


def _content(message: HttpMessage) -> dict[str, Any]:
    body: Body = message.get("body", {})
    content = {"mimeType": _header(message, "content-type")}
    if "text" in body:
        return content | {"text": body["text"]} | ({"comment": "only the start was kept"} if body.get("cut") else {})
    return content | ({"comment": f"not kept: {body.get('missing', 'binary')}"} if body else {})


def _socket_message(message: StreamMessage) -> dict[str, Any]:
    kind = "send" if message["sent"] else "receive"
    opcode = 1 if "text" in message else 2
    return {"type": kind, "time": message["at"] / 1000, "opcode": opcode, "data": message.get("text", "")}


def _event_message(message: StreamMessage) -> dict[str, Any]:
    return {"time": message["at"] / 1000, "eventName": message.get("event", ""), "data": message.get("text", "")}


def har_entry(row: RequestDetails) -> dict[str, Any]:
    request, response = row["request"], row["response"]
    url = row["url"].partition("#")[0]
    query = parse_qsl(url.partition("?")[2], keep_blank_values=True)
    ms = round(max(row.get("ms", 0), 0), 3)
    entry: dict[str, Any] = {
        "startedDateTime": datetime.fromtimestamp(row["startedAt"] / 1000, UTC).isoformat(timespec="milliseconds"),
        "time": ms,
        "request": {
            "method": row["method"],
            "url": quote(url, safe="%/:?@!$&'()*+,;=[]", errors="replace"),
            "queryString": _pairs(query),
            **_common(request),
            **({"postData": _content(request)} if "body" in request else {}),
        },
        "response": {
            "status": row.get("status") or 0,
            "statusText": row.get("statusText") or "",
            "content": {"size": row.get("bytes") or 0, **_content(response)},
            "redirectURL": row.get("redirect") or "",
            **_common(response),
            **({"_error": row["error"]} if row.get("error") else {}),
        },
        "cache": {},
        "timings": {"send": 0, "wait": ms, "receive": 0, "comment": "the phases are not measured apart"},
        "_resourceType": row["type"],
    }
    if remarks := [remark for remark in (row.get("mock"), "ms" not in row and "pending") if remark]:
        entry["comment"] = ", ".join(remarks)
    if row["type"] == "websocket":
        entry["_webSocketMessages"] = list(map(_socket_message, row["messages"]))
    elif row["messages"]:
        entry["_eventSourceMessages"] = list(map(_event_message, row["messages"]))
    return entry
