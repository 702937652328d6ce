"""The real OpenCode, with a model that makes the tool calls which the prompt lists."""

import json
import re
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import psutil

from bridge.home import PACKAGE_ROOT
from bridge.processes import end_tree
from tests.support.home import free_port

OPENCODE = PACKAGE_ROOT / "node_modules" / ".bin" / "opencode"


def _turn(request):
    """The calls that the last prompt asks for, and the results so far."""
    messages = request["messages"]
    start = max(index for index, message in enumerate(messages) if message["role"] == "user")
    results = [message["content"] for message in messages[start:] if message["role"] == "tool"]
    return json.loads(messages[start]["content"]), results


class _Model(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        calls, results = _turn(request)
        delta, reason = {"content": "Done."}, "stop"
        if len(results) < len(calls):
            name, arguments = calls[len(results)]
            function = {"name": name, "arguments": json.dumps(arguments)}
            call = {"index": 0, "id": f"call{len(self.server.requests)}", "type": "function", "function": function}
            delta, reason = {"tool_calls": [call]}, "tool_calls"
        chunk = {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": reason}]}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())

    def log_message(self, *_):
        pass


class OpenCode:
    def __init__(self, http, requests):
        self.http, self.requests = http, requests

    def new_conversation(self):
        return self.http.post("/session", json={"title": "Test"}).raise_for_status().json()["id"]

    def turn(self, conversation, *calls, server="browser-bridge"):
        """What the model was told by each (tool, arguments) call."""
        prompt = json.dumps([(f"{server}_browser_{tool}", arguments) for tool, arguments in calls])
        answer = self.http.post(f"/session/{conversation}/message", json={"parts": [{"type": "text", "text": prompt}]})
        assert "error" not in answer.raise_for_status().json()["info"], answer.text
        return _turn(self.requests[-1])[1]

    def offered_tools(self):
        return [
            tool["function"]["name"] for tool in self.requests[-1]["tools"] if "_browser_" in tool["function"]["name"]
        ]


@contextmanager
def running_opencode(installation, **config):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Model) as model:
        model.requests = []
        threading.Thread(target=model.serve_forever, daemon=True).start()
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"http://127.0.0.1:{model.server_port}/v1"},
            "models": {"model": {"tool_call": True}},
        }
        config |= {"provider": {"scripted": provider}, "enabled_providers": ["scripted"], "model": "scripted/model"}
        switched_off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE")
        env = installation.env | {f"OPENCODE_DISABLE_{name}": "1" for name in switched_off}
        env |= {"OPENCODE_CONFIG_CONTENT": json.dumps(config), "npm_config_offline": "true"}
        # The plugin has to bring these by itself.
        env = {name: value for name, value in env.items() if not re.match("BROWSER_BRIDGE_|PYTHONPATH", name)}
        port = free_port()
        command = [OPENCODE, "serve", "--hostname", "127.0.0.1", "--port", str(port)]
        with subprocess.Popen(command, env=env, cwd=installation.folder, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert any("listening" in line for line in process.stdout)
                with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=90, trust_env=False) as http:
                    yield OpenCode(http, model.requests)
            finally:
                end_tree(psutil.Process(process.pid), process.terminate)
                model.shutdown()
