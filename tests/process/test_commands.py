import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from bridge.shared.version import VERSION
from tests.support.home import free_port
from tests.support.waiting import wait_until

RECEIVED = 'received: {"name":"Demo Customer","email":"demo@example.com","paper":"Dotted","gift":"yes"}'


def test_setup_is_safe_to_repeat_and_keeps_the_secret(cli):
    cli.config.unlink()
    cli.env |= {"BROWSER_BRIDGE_PORT": str(cli.port), "BROWSER_BRIDGE_NATIVE_MESSAGING": "false"}
    assert json.loads(cli.run("status", "--json").stdout)["running"] is False
    printed = cli.output("setup")
    config, pid = cli.config.read_text(), json.loads(cli.output("status", "--json"))["pid"]

    assert cli.output("setup") == printed
    assert (cli.config.read_text(), json.loads(cli.output("status", "--json"))["pid"]) == (config, pid)
    builds = [Path(line.strip()) for line in printed.splitlines() if line.startswith(f"  {cli.path}")]
    assert len(builds) == 3 and all(path.exists() for path in builds)
    assert "only until it restarts" in printed
    assert json.loads(config)["token"] not in printed + cli.output("doctor") + cli.output("status")
    assert list(cli.folder.iterdir()) == [cli.path]


def test_serve_runs_until_stop(cli):
    with subprocess.Popen(cli.command("serve"), env=cli.env) as bridge:
        assert wait_until(cli.status)["pid"] == bridge.pid
        assert "is taken" in cli.fails("serve")
        assert "Stopped the bridge" in cli.output("stop")
        assert bridge.wait(10) == 0
    assert "Nothing was running" in cli.output("stop")
    assert cli.run("status").returncode == 1


@pytest.mark.parametrize("mishap", ["frozen", "token", "port", "broken config"])
def test_stop_ends_a_bridge_that_it_cannot_reach(cli, mishap):
    with subprocess.Popen(cli.command("serve"), env=cli.env) as bridge:
        try:
            wait_until(cli.status)
            config = json.loads(cli.config.read_text())
            changed = config | {"token": {"token": "t" * 64}, "port": {"port": free_port()}}.get(mishap, {})
            cli.config.write_text("{oops" if mishap == "broken config" else json.dumps(changed))
            if mishap == "frozen":
                psutil.Process(bridge.pid).suspend()
            assert "Stopped the bridge" in cli.output("stop")
            assert bridge.poll() is not None
        finally:
            bridge.kill()


def test_stop_spares_a_program_that_has_got_the_bridges_process_id(cli):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        (cli.path / ".local/bridge.pid").write_text(json.dumps({"pid": bystander.pid, "started": 1}))
        assert "Nothing was running" in cli.output("stop")
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_rotate_token_locks_the_old_one_out(cli):
    cli.start_bridge()
    cli.output("rotate-token")
    assert cli.call("list") == "[]\n"
    assert cli.http("GET", "/v1/tools").status_code == 401
    assert json.loads(cli.config.read_text())["token"] in (cli.path / "build/chrome/pairing.json").read_text()


def test_doctor_names_each_fault_with_its_remedy(cli, site):
    def faults(**env):
        result = cli.run("doctor", env=env)
        found = {line.split()[1]: line for line in result.stdout.splitlines() if line.startswith("FAULT")}
        assert result.returncode == bool(found), result.stderr
        return found

    assert "browser-bridge setup" in faults()["build"]
    assert cli.status() is None
    cli.output("setup")
    assert faults() == {}

    cli.config.chmod(0o644)
    found = faults(BROWSER_BRIDGE_PORT=str(site.port), BROWSER_BRIDGE_NODE="false", BROWSER_BRIDGE_CHROME="/nowhere")
    assert found.keys() == {"config", "build", "port", "node", "chrome"}
    assert "chmod" in found["config"] and "another program" in found["port"] and "nodejs.org" in found["node"]
    assert "BROWSER_BRIDGE_PORT" in faults(BROWSER_BRIDGE_PORT="eighty")["config"]


@pytest.mark.parametrize("command", ["setup", "mcp", "status", "stop", "demo", "launch chrome", "call list"])
def test_a_broken_config_is_one_line_and_stays_as_it_is(cli, command):
    cli.config.write_text("{oops")
    assert str(cli.config) in cli.fails(*command.split(), input="")
    assert cli.config.read_text() == "{oops"


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (["call", "open", "{url: 1}"], "not JSON"),
        (["call", "open", "[]"], "not a JSON object"),
        (["call", "open", "[" * 100_000], "not JSON"),
        (["call", "clik"], "`click`"),
        (["call", "list", "--session", ""], "--session"),
        (["run", "missing.js"], "missing.js"),
    ],
    ids=range(6),
)
def test_bad_input_is_one_line(cli, arguments, error):
    assert error in cli.fails(*arguments)


def test_demo_submits_the_form_and_leaves_no_browser(cli, family):
    # Without Node it runs the same steps in Python.
    printed = cli.output(
        "demo", "--browser", family, env={"BROWSER_BRIDGE_NODE": "false" if family == "firefox" else ""}
    )
    assert RECEIVED in printed and "browser_run" in printed
    wait_until(lambda: [process.pid for process in cli.processes()] == [cli.status()["pid"]])
    assert list(cli.path.glob(".local/browsers/*")) == []


def test_mcp_imports_neither_the_command_line_nor_the_web_server(cli):
    command = [sys.executable, "-X", "importtime", *cli.command("mcp")[1:]]
    log = subprocess.run(command, env=cli.env, input="", capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "mcp_client.server" in imported
    assert not imported & {"typer", "bridge.server.process", "bridge.managed", "PIL", "prompt_toolkit", "repl.host"}


def test_version(cli):
    assert cli.output("--version") == f"{VERSION}\n"
