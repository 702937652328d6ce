"""What a script is told when a call returns, but things are not as it may take them to be."""

import json
import subprocess
import sys

import pytest

from tests.browser.scripts.test_scripts import Script
from tests.support.waiting import wait_until

PAGE = """<input aria-label=Amount oninput="value = value.replace(/\\D/g, '')">
<input aria-label=Code oninput="value = value.toUpperCase()">
<button onclick="deleted = confirm('Delete?')">Delete</button><a href=/missing>Gone</a>"""


@pytest.mark.parametrize("language", ["javascript", "python"])
def test_a_script_prints_the_warnings_of_its_calls(agent, site, language):
    script = Script(agent, language)
    script.open(site.page(PAGE))
    show = "print" if language == "python" else "console.log"
    assert '"9995"' in script.fails("await page.getByLabel('Amount').fill('99.95')")

    fill = "await page.getByLabel('Code').fill('abc')"
    lines = script(f"{show}('before')\n{fill}\n{show}('after')\n{fill}").splitlines()
    note = f'note: in tab {script("tab.id")}, the field now holds "ABC"'
    assert lines == ["before", note, "after", f"{note} (2 times in all)"]
    assert f"\n{note}\n" in script(f"{show}('{'x' * 60_000}')\n{fill}")
    assert note in script.fails(f"{fill}\nmissing_name")
    assert "note:" not in script("await tab.getAXState()")

    clicked = script("await page.getByRole('button').click()")
    if agent.family == "chrome":
        assert 'dialog confirm "Delete?" is open' in clicked
        assert script("await (await tab.getJsDialog()).dismiss()") == "(no output)"
    else:
        assert 'dialog confirm "Delete?" was dismissed' in clicked
        # A call that answers in JSON has no text in which to say it.
        assert '"Sure?" was dismissed' in script("await page.evaluate('confirm(`Sure?`)')")
    assert agent.evaluate("deleted") is False
    assert "(HTTP 404)" in script("await page.getByRole('link').click()")


def test_a_file_the_prompt_and_the_library_are_warned(environment, family, site, tmp_path):
    home = environment.home
    steps = [
        f"tab = await cua.create_browser_tab('{family}', '{site.page(PAGE)}', emit=False)",
        "await tab.playwright.get_by_label('Code').fill('abc')",
    ]
    (file := tmp_path / "script.py").write_text("\n".join(steps))
    assert 'now holds "ABC"' in home.run("run", file, check=True).stdout
    typed = f"tab = await cua.createBrowserTab('{family}', '{site.page(PAGE)}')\n"
    assert (
        'now holds "ABC"'
        in home.run("repl", input=typed + "await tab.playwright.getByLabel('Code').fill('abc')\n").stdout
    )

    file.write_text(f"""import asyncio, json, mcp_client
async def main(**options):
    async with mcp_client.connect(**options) as cua:
        {"; ".join(steps)}
asyncio.run(main())
asyncio.run(main(on_warning=lambda warning: print(json.dumps(warning["notice"]))))""")
    ran = subprocess.run([sys.executable, file], env=home.env, text=True, capture_output=True, check=True)
    assert ran.stderr.count('now holds "ABC"') == 1
    assert json.loads(ran.stdout) == {"kind": "note", "note": {"code": "valueDiffers", "value": "ABC"}}


def test_listing_tabs_says_that_agents_are_paused(agent, person):
    person.set(paused=True)
    wait_until(lambda: agent.json("list")[0]["paused"])
    for code in ("await cua.listTabs()", "await cua.getTab({url: 'a'})"):
        assert agent.fails("run", code=code).startswith("script_error: paused:")
