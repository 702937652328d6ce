"""The real OpenCode, with a scripted model."""

import json
import subprocess
from contextlib import closing, contextmanager

import httpx
import psutil

from bridge.shared.home import PACKAGE_ROOT
from bridge.shared.processes import end_tree
from tests.support.home import free_port
from tests.support.models import ChatCompletions

OPENCODE = PACKAGE_ROOT / "node_modules" / ".bin" / "opencode"


class OpenCode:
    def __init__(self, http, model):
        self.http, self.requests, self._model = http, model.requests, model

    def new_conversation(self):
        return self.http.post("/session", json={"title": "Test"}).raise_for_status().json()["id"]

    def turn(self, conversation, *calls, server="browser-bridge"):
        """What the model was told by each (tool, arguments) call."""
        self._model.will_call((f"{server}_browser_{tool}", arguments) for tool, arguments in calls)
        answer = self.http.post(f"/session/{conversation}/message", json={"parts": [{"type": "text", "text": "Go."}]})
        assert "error" not in answer.raise_for_status().json()["info"], answer.text
        return self._model.told(len(calls))

    def offered_tools(self):
        return list(self._model.offered())


def opencode_settings(model, **config):
    """The variables that have it ask `model`, and nobody else."""
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{model.origin}/v1"},
        "models": {"model": {"tool_call": True, "modalities": {"input": ["text", "image"], "output": ["text"]}}},
    }
    config |= {"provider": {"scripted": provider}, "enabled_providers": ["scripted"], "model": "scripted/model"}
    switched_off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE")
    env = {f"OPENCODE_DISABLE_{name}": "1" for name in switched_off}
    return env | {"OPENCODE_CONFIG_CONTENT": json.dumps(config), "npm_config_offline": "true"}


@contextmanager
def running_opencode(installation, **config):
    with closing(ChatCompletions()) as model:
        env = installation.host_env | opencode_settings(model, **config)
        port = free_port()
        command = [OPENCODE, "serve", "--hostname", "127.0.0.1", "--port", str(port)]
        with subprocess.Popen(command, env=env, cwd=installation.folder, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert any("listening" in line for line in process.stdout)
                with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=90, trust_env=False) as http:
                    yield OpenCode(http, model)
            finally:
                end_tree(psutil.Process(process.pid), process.terminate)
