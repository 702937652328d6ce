"""What the commands say of a misspelt setting."""

import json


def test_doctor_and_the_client_name_unknown_keys_and_a_misspelt_guard_allows_nothing(home, tmp_path):
    stored = json.dumps(json.loads(home.config.read_text()) | {"Scripts": False, "timeoutMs": 5})
    home.config.write_text(stored)
    lines = [line for line in home.run("doctor").stdout.splitlines() if "is no setting" in line]
    assert [line.split()[0] for line in lines] == ["FAULT", "note"]
    assert 'Rename it to "scripts"' in lines[0] and 'Did you mean "timeout_ms"?' in lines[1]

    (script := tmp_path / "script.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    refused = home.run("run", script)
    assert refused.returncode == 1 and 'invalid_argument: the key "Scripts"' in refused.stderr
    assert not (tmp_path / "ran").exists()

    served = home.run("mcp", input="")
    assert served.stdout == "" and served.stderr.count('the key "timeoutMs"') == 1
    assert home.config.read_text() == stored
