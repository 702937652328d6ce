"""A scripted model on loopback. It speaks a vendor's streaming API, and makes the tool calls that it was given."""

import itertools
import json
from collections import deque

from tests.support.site import Response, Site


def objects_in(value):
    """Every object in a JSON value, in order."""
    if isinstance(value, dict):
        yield value
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from objects_in(child)


class Model:
    """A subclass gives its `path`, reads `tools` and `results` from a request, and words the `events` of an answer."""

    def __init__(self):
        # Those that offered our tools. A host makes others, as for a title.
        self.requests = []
        self._calls, self._numbers = deque(), itertools.count(1)
        self._site = Site()
        self._site.route(self.path, self._answer)
        self.origin = self._site.origin

    def will_call(self, calls):
        """Each is the end of a tool's name, such as `browser_open`, and its arguments."""
        self._calls = deque(calls)

    def offered(self):
        """Our tools' schemas in the last request, by the names that the host gave them."""
        return self._ours(self.requests[-1])

    def told(self, count):
        """The results of the last calls."""
        assert self.requests and not self._calls, f"these calls were not asked for: {list(self._calls)}"
        return self.results(self.requests[-1])[-count:]

    def next_call(self, request):
        if ours := self._ours(request):
            self.requests.append(request)
            if self._calls:
                tool, arguments = self._calls.popleft()
                return next((name for name in ours if name.endswith(tool)), tool), arguments
        return None

    def close(self):
        self._site.close()

    def _ours(self, request):
        return {name: schema for name, schema in self.tools(request) if "browser_" in name}

    def _answer(self, http_request):
        call = self.next_call(json.loads(http_request.body))
        chunks = [
            (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
            for event in self.events(f"call{next(self._numbers)}", call)
        ]
        return Response("".join(chunks), type="text/event-stream")


class ChatCompletions(Model):
    path = "/v1/chat/completions"

    def tools(self, request):
        return [(tool["function"]["name"], tool["function"]["parameters"]) for tool in request.get("tools", ())]

    def results(self, request):
        return [message["content"] for message in request["messages"] if message["role"] == "tool"]

    def images(self):
        parts = objects_in(self.requests[-1]["messages"])
        return [part["image_url"]["url"].partition(",")[2] for part in parts if part.get("type") == "image_url"]

    def events(self, id, call):
        delta, reason = {"content": "Done."}, "stop"
        if call:
            function = {"name": call[0], "arguments": json.dumps(call[1])}
            delta = {"tool_calls": [{"index": 0, "id": id, "type": "function", "function": function}]}
            reason = "tool_calls"
        return [{"choices": [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": reason}]}]


class Responses(Model):
    path = "/v1/responses"

    def tools(self, request):
        for tool in request.get("tools", ()):
            for function in tool.get("tools", ()):
                yield f"{tool['name']} {function['name']}", function.get("parameters")

    def results(self, request):
        return [str(item["output"]) for item in request["input"] if item.get("type") == "function_call_output"]

    def images(self):
        parts = objects_in(self.requests[-1]["input"])
        return [part["image_url"].partition(",")[2] for part in parts if part.get("type") == "input_image"]

    def events(self, id, call):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
        if call:
            namespace, name = call[0].split()
            item = {"type": "function_call", "call_id": id, "namespace": namespace, "name": name}
            item["arguments"] = json.dumps(call[1])
        return [
            {"type": "response.created", "response": {"id": id}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": id}},
        ]


class Messages(Model):
    path = "/v1/messages"

    def next_call(self, request):
        # Claude Code offers a server's tools once the model has searched for them.
        if "ToolSearch" in dict(self.tools(request)) and not self.results(request):
            return "ToolSearch", {"query": "browser-bridge", "max_results": 100}
        return super().next_call(request)

    def tools(self, request):
        return [(tool["name"], tool.get("input_schema")) for tool in request.get("tools", ())]

    def results(self, request):
        return [str(part["content"]) for part in objects_in(request["messages"]) if part.get("type") == "tool_result"]

    def images(self):
        parts = objects_in(self.requests[-1]["messages"])
        return [part["source"]["data"] for part in parts if part.get("type") == "image"]

    def events(self, id, call):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
        if call:
            block = {"type": "tool_use", "id": id, "name": call[0], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": id, "type": "message", "role": "assistant", "model": "scripted", "content": [], "usage": usage}
        return [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
            {"type": "message_stop"},
        ]


class GenerateContent(Model):
    name = "gemini-scripted"
    path = f"/v1beta/models/{name}:streamGenerateContent"

    def tools(self, request):
        functions = (function for tool in request.get("tools", ()) for function in tool.get("functionDeclarations", ()))
        return [(function["name"], function.get("parametersJsonSchema")) for function in functions]

    def results(self, request):
        parts = objects_in(request["contents"])
        return [str(part["functionResponse"]["response"]) for part in parts if "functionResponse" in part]

    def images(self):
        parts = objects_in(self.requests[-1]["contents"])
        return [part["inlineData"]["data"] for part in parts if "inlineData" in part]

    def events(self, id, call):
        part = {"functionCall": {"id": id, "name": call[0], "args": call[1]}} if call else {"text": "Done."}
        return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]
