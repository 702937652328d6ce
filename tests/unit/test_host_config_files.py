"""What `setup --write` does to a host's file."""

import json
import os
import stat
import sys
import tomllib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.shared.errors import BridgeError
from mcp_client.hosts import jsonc
from mcp_client.hosts.config_files import add_server, remove_server
from mcp_client.hosts.configurations import ServerCommand, host_configurations

SERVER = ServerCommand(['/a b/"c" $d\\é🙂\'/browser-bridge', "mcp"], {"BROWSER_BRIDGE_HOME": "C:\\x // y\n\x7f\x1b🙂"})
ENTRY = {"command": SERVER.command[0], "args": ["mcp"], "env": SERVER.environment}
PLAIN = ServerCommand(["/new/browser-bridge", "mcp"], {})
posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")


@pytest.fixture
def config(tmp_path):
    def make(host, content=None, server=SERVER):
        configuration = host_configurations(server)[host]
        file = tmp_path / host / configuration.file.name
        if content is not None:
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return replace(configuration, file=file)

    return make


def written(configuration):
    assert add_server(configuration)
    data = configuration.file.read_bytes()
    assert not add_server(configuration) and configuration.file.read_bytes() == data
    return data.decode()


def is_kept(before, after):
    remaining = iter(after)
    return all(character in remaining for character in before)


@pytest.mark.parametrize("host", host_configurations(SERVER))
def test_a_missing_file_is_created(config, host):
    configuration = config(host)
    loads = tomllib.loads if host == "codex" else json.loads
    assert loads(written(configuration)) == {configuration.section: {"browser-bridge": configuration.entry}}


def test_a_new_entry_is_indented_as_the_file_is(config):
    before = '// mine\n{\n\t"mcpServers": {\n\t\t"a": {"url": "http://a/*"} // first\n\t}\n}\n'
    added = '\t\t"browser-bridge": {\n\t\t\t"command": "/new/browser-bridge",\n\t\t\t"args": [\n\t\t\t\t"mcp"\n\t\t\t]\n\t\t}\n'
    assert written(config("gemini", before, PLAIN)) == before.replace("} // first\n", "}, // first\n" + added)


@pytest.mark.parametrize(
    "before",
    [
        "",
        "// nothing yet",
        "{}",
        '{"a":1.0e3,"b":"\\u00e9\\ud83d","c":12345678901234567890}',
        '{ /* "mcpServers": {} */ }',
        '{"mcpServers": { // none, yet\n}}',
        '{"mcpServers": {"a": {"args": [",}",],}, /* , */ },}',
        '{"projects": {"p": {"mcpServers": {"browser-bridge": {"url": "x"}}}}}',
        '{"mcpServers": {"a": {}}, "mcpServers": {"b": {}}}',
        '\ufeff{\r\n    "a": "\u2028" // é\r\n}\r\n',
        '{\r\n"a": 1, // one\r\n"b": 2 // two\r\n\n}',
    ],
)
def test_json_keeps_every_character(config, before):
    after = written(config("gemini", before))
    was = jsonc.loads(before.removeprefix("\ufeff"))
    servers = was.get("mcpServers", {}) | {"browser-bridge": ENTRY}
    assert jsonc.loads(after.removeprefix("\ufeff")) == was | {"mcpServers": servers}
    assert is_kept(before, after)


@pytest.mark.parametrize(
    "before",
    [
        '# mine\nmodel = "m"  # fast',
        '[mcp_servers.a]\ncommand = "a"\n\n# trusted\n[projects."/x"]\ntrust_level = \'trusted\'\n',
        '[mcp_servers.a]\ncommand = "a"\n[tui]\nx = nan\n[mcp_servers.b]\ncommand = "b"\n',
        'mcp_servers = { a = { command = "a" } }\n',
        'mcp_servers.a.command = "a"\nmodel = "m"\n',
        '[mcp_servers]\na = { command = "a" }\n',
        '\ufeffnote = """\r\n[mcp_servers.browser-bridge]\r\n"""\r\n',
    ],
)
def test_toml_keeps_every_character(config, before):
    after = written(config("codex", before))
    was, now = (tomllib.loads(text.removeprefix("\ufeff")) for text in (before, after))
    assert now["mcp_servers"].pop("browser-bridge") == ENTRY
    assert repr(now) == repr(was | {"mcp_servers": was.get("mcp_servers", {})})
    assert is_kept(before, after)
    assert "\r" not in before or after.count("\r\n") == after.count("\n")


@pytest.mark.parametrize(
    ("host", "before"),
    [
        ("gemini", '{"mcpServers": {"browser-bridge": {"command": "/old/browser-bridge", // moved\n"args": ["mcp", "--tools", "compact"], "env": {"A": "1"}, "timeout": 9}}}'),
        ("codex", '[mcp_servers.browser-bridge]\ncommand = "/old/browser-bridge" # moved\nargs = ["mcp", "--tools", "compact"]\nenv.A = "1"\nenabled = false\n'),
        ("opencode", '{"mcp": {"browser-bridge": {"type": "local", "command": ["/old/browser-bridge", "mcp", "--tools", "script"]}}}'),
    ],
)  # fmt: skip
def test_an_earlier_entry_gets_the_new_path_and_keeps_its_settings(config, host, before):
    assert written(config(host, before, PLAIN)) == before.replace("/old/", "/new/")


def test_the_printed_table_gains_a_setting(config):
    before = config("codex", server=replace(PLAIN, environment={"A": "1"})).text + "\n[tui]\nx = 1\n"
    after = tomllib.loads(written(config("codex", before)))
    assert after == {"mcp_servers": {"browser-bridge": ENTRY | {"env": {"A": "1", **ENTRY["env"]}}}, "tui": {"x": 1}}


@pytest.mark.parametrize(
    ("host", "before", "cause"),
    [
        ("cursor", '// a\n{\n"a": 1\n"b": 2}', "line 4"),
        ("cursor", '{"a": 1} /* open', "Extra data"),
        ("cursor", "{,}", "line 1"),
        ("cursor", "[" * 100_000, "recursion"),
        ("cursor", "[]", "its content is not an object"),
        ("cursor", '{"mcpServers": []}', "mcpServers is not an object"),
        ("cursor", '{"mcpServers": {"browser-bridge": {"env": 1}}}', "browser-bridge.env is not an object"),
        ("cursor", '{"mcpServers": {"browser-bridge": {"url": "http://a"}}}', "another server"),
        ("cursor", '{"mcpServers": {"browser-bridge": {"command": "npx", "args": ["a", "mcp"]}}}', "another server"),
        ("cursor", "{}".encode("utf-16"), "not in UTF-8"),
        ("codex", "a = 1\nb =\n", "line 2"),
        ("codex", "[[mcp_servers]]\n", "mcp_servers is not an object"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_file_that_is_not_understood_is_left_alone(config, host, before, cause):
    configuration = config(host, before)
    data = configuration.file.read_bytes()
    with pytest.raises(BridgeError, match=f"was left as it is: .*{cause}"):
        add_server(configuration)
    assert [file.read_bytes() for file in configuration.file.parent.iterdir()] == [data]


@posix
def test_mode_owner_and_link_stay(config, tmp_path):
    configuration = config("cursor", "{}")
    real = configuration.file.rename(tmp_path / "dotfile")
    configuration.file.symlink_to(real)
    real.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(real, 1234, 1234)
    before = real.stat()
    written(configuration)
    after = real.stat()
    assert configuration.file.is_symlink()
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)

    new = config("codex")
    written(new)
    assert stat.S_IMODE(new.file.stat().st_mode) == 0o600


def test_a_read_only_file_is_refused(config):
    configuration = config("cursor", "{}")
    configuration.file.chmod(0o444)
    with pytest.raises(BridgeError, match="read-only"):
        add_server(configuration)
    assert configuration.file.read_text() == "{}"


AWKWARD_TEXT = st.text('a"\\/*,}] \n', max_size=6)
VALUES = st.recursive(
    st.integers() | AWKWARD_TEXT, lambda inner: st.lists(inner) | st.dictionaries(AWKWARD_TEXT, inner), max_leaves=6
)


@given(st.dictionaries(AWKWARD_TEXT, VALUES, max_size=4), st.sampled_from([None, 0, 2, "\t"]), AWKWARD_TEXT, VALUES)
def test_setting_a_value_in_any_json(document, indent, key, value):
    assert json.loads(jsonc.set_value(json.dumps(document, indent=indent), [key], value)) == document | {key: value}


@pytest.mark.parametrize(
    ("host", "before"),
    [
        ("gemini", '// mine\n{\n\t"mcpServers": {\n\t\t"a": {"url": "http://a/*"} // first, only\n\t}\n}\n'),
        ("gemini", '\ufeff{\r\n  "mcpServers": {\r\n    "a": {},\r\n  },\r\n}\r\n'),
        ("gemini", '{"mcpServers": { // none, yet\n}}'),
        ("codex", '# mine\nmodel = "m"  # fast\n\n[mcp_servers.a]\ncommand = "a"\n'),
        ("codex", '[mcp_servers.a]\ncommand = "a"\n\n# Trusted\n[projects.p]\ntrust = true\n'),
        ("codex", 'model = "m"\n'),
    ],
)
def test_removing_the_server_leaves_what_was_there_before(config, host, before):
    configuration = config(host, before)
    assert not remove_server(configuration)
    written(configuration)
    assert remove_server(configuration)
    after = configuration.file.read_bytes().decode()
    assert after == before if host == "gemini" else after.split() == before.split()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"mcpServers":{OURS/* , */,"a":{}}}', '{"mcpServers":{/* , */"a":{}}}'),
        ('{"mcpServers":{"a":{}, // a\nOURS}}', '{"mcpServers":{"a":{} // a\n}}'),
    ],
)
def test_the_server_is_removed_from_any_place(config, before, after):
    configuration = config("gemini", before.replace("OURS", f'"browser-bridge":{json.dumps(ENTRY)}'))
    assert remove_server(configuration) and configuration.file.read_text() == after


def test_comments_after_the_servers_table_stay(config):
    text = written(configuration := config("codex", ""))
    configuration.file.write_text(f"{text}\n# Trusted\n[projects.p]\ntrust = true\n", encoding="utf-8")
    assert remove_server(configuration)
    assert configuration.file.read_text().strip() == "# Trusted\n[projects.p]\ntrust = true"


@pytest.mark.parametrize("entry", [ENTRY | {"trust": True}, ENTRY | {"command": "/other/browser-bridge"}, None])
def test_an_entry_that_setup_would_not_write_is_left_and_named(config, entry):
    configuration = config("gemini", before := json.dumps({"mcpServers": {"browser-bridge": entry}}))
    with pytest.raises(BridgeError, match=r"settings\.json was left as it is.*by hand"):
        remove_server(configuration)
    assert configuration.file.read_text() == before


def test_removing_creates_no_file(config):
    assert not remove_server(configuration := config("cursor")) and not configuration.file.parent.exists()
