"""The command line as a user runs it: no display unless given one, and a user folder of its own."""

import json

import psutil

from bridge.shared.processes import is_alive
from tests.support.home import Home

# Prefixes of those that could lead a command to the files of whoever runs the tests.
USER_VARIABLES = ("XDG_", "CLAUDE_", "CODEX_", "GEMINI_", "OPENCODE_")


class Installation(Home):
    def __init__(self, folder):
        super().__init__(folder / "home é 'x' 🙂")
        self.folder = folder
        dropped = (*USER_VARIABLES, "DISPLAY", "WAYLAND_DISPLAY")
        self.env = {name: value for name, value in self.env.items() if not name.startswith(dropped)}
        self.env["HOME"] = str(folder)
        # For an agent's host: no key or endpoint of whoever runs the tests, and none of our own settings.
        self.host_env = {name: self.env[name] for name in ("HOME", "PATH", "PYTHON_KEYRING_BACKEND")}

    def output(self, *args, **options):
        result = self.run(*args, cwd=self.folder, **options)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def fails(self, *args, **options):
        """The error, which is at most two lines besides those that show progress."""
        result = self.run(*args, cwd=self.folder, **options)
        lines = [line for line in result.stderr.splitlines() if not line.endswith("...")]
        assert result.returncode == 1 and 1 <= len(lines) <= 2, result.stdout + result.stderr
        return "\n".join(lines)

    def call(self, tool, **arguments):
        return self.output("call", tool, json.dumps(arguments), "--session", "test")

    def processes(self):
        """Those that came of these commands: each has the folder in its arguments or its environment."""
        return [
            process
            for process in psutil.process_iter(["cmdline", "environ"])
            if f"{self.folder}/" in " ".join(process.info["cmdline"] or ())
            or (process.info["environ"] or {}).get("HOME") == str(self.folder)
            if is_alive(process)
        ]

    def close(self):
        if self.processes():
            self.run("stop")
