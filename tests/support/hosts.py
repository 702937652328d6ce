"""The hosts' real command lines, each told in its documented way to ask a scripted model and to report to nobody.

Each function writes the host's own settings under `user`, and returns its command for one turn and its variables.
"""

import json

from tests.support.home import ROOT
from tests.support.models import ChatCompletions, GenerateContent, Messages, Responses
from tests.support.opencode import OPENCODE, opencode_settings

PROGRAMS = ROOT / ".venv/hosts/node_modules/.bin"
DUMMY_KEY = "not-a-key"


def _claude_code(user, model):
    switched_off = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")
    env = {"ANTHROPIC_BASE_URL": model.origin, "ANTHROPIC_API_KEY": DUMMY_KEY} | dict.fromkeys(switched_off, "1")
    return [PROGRAMS / "claude", "--print", "Go.", "--allowedTools", "mcp__browser-bridge"], env


def _codex(user, model):
    (user / ".codex").mkdir()
    (user / ".codex/config.toml").write_text(f"""
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
# Full access, in which Codex answers a server's questions by itself.
approval_policy = "never"
sandbox_mode = "danger-full-access"

[model_providers.scripted]
name = "Scripted"
base_url = "{model.origin}/v1"
env_key = "SCRIPTED_KEY"

[mcp_servers.browser-bridge]
required = true
startup_timeout_sec = 60
default_tools_approval_mode = "approve"
""")
    return [PROGRAMS / "codex", "exec", "--skip-git-repo-check", "Go."], {"SCRIPTED_KEY": DUMMY_KEY}


def _gemini(user, model):
    settings = {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "mcpServers": {"browser-bridge": {"trust": True}},
    }
    (user / ".gemini").mkdir()
    (user / ".gemini/settings.json").write_text("// A comment, which Gemini allows.\n" + json.dumps(settings, indent=2))
    env = {"GOOGLE_GEMINI_BASE_URL": model.origin, "GEMINI_API_KEY": DUMMY_KEY, "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    return [PROGRAMS / "gemini", "--model", model.name, "--prompt", "Go."], env


def _opencode(user, model):
    return [OPENCODE, "run", "Go."], opencode_settings(model)


HOSTS = {
    "claude-code": (Messages, _claude_code),
    "codex": (Responses, _codex),
    "gemini": (GenerateContent, _gemini),
    "opencode": (ChatCompletions, _opencode),
}
