"""The Python library, as docs/python.md shows it."""

import re
import subprocess
import sys

from tests.support.home import ROOT


def test_the_documented_library_program_runs(environment, family, site, tmp_path):
    site.page('<form action="/sent"><label>Orders <input name="orders"></label><button>Send', "/report")
    site.page("<h1>Thank you</h1>", "/sent")
    example = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)[0]
    program = tmp_path / "program.py"
    program.write_text(example.replace("https://shop.example", site.origin).replace('"chrome"', f'"{family}"'))
    printed = subprocess.check_output([sys.executable, program], env=environment.home.env, text=True)
    assert site.seen("/sent")[0].query == {"orders": "12"}
    assert printed.count("tab ") == 1
    assert "Thank you" in printed
    # Leaving the session gave its tab up, so another may use it.
    assert "Thank you" in environment.agent.call("snapshot", tabId=int(printed.split()[1]))
