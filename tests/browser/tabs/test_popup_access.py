"""What an opener can read from its popup, and write into it."""

import re

import pytest

from tests.support.waiting import wait_until


def open_popup(agent, site, script, **response):
    page = f"<button id=go>Open</button><script nonce=own>heard = []; go.onclick = () => {{ {script} }}</script>"
    agent.open(site.page(page, **response))
    result = agent.call("click", name="Open")
    return int(re.search(r"new tab (\d+)", result)[1]), result


def test_an_opener_reads_the_address_only_within_its_origin(agent, site):
    back = site.page("<title>Back</title>", "/back")
    provider = site.other.page(f"<a href='{back}?code=7'>Allow</a>")
    popup, _ = open_popup(
        agent,
        site,
        f"""popup = open("{provider}?secret"); setInterval(() => {{
          let seen; try {{ seen = popup.location.href; }} catch (error) {{ seen = error.name; }}
          if (heard.at(-1) != seen) heard.push(seen); }}, 10)""",
    )

    def heard():
        return [seen for seen in agent.evaluate("heard", tabId=agent.tab) if seen != "about:blank"]

    wait_until(lambda: heard() == ["SecurityError"])
    agent.call("click", name="Allow", tabId=popup)
    wait_until(lambda: heard() == ["SecurityError", f"{back}?code=7"])
    agent.evaluate("history.replaceState(null, '', '#done')", tabId=popup)
    read = "[popup.location.hash, popup.document.title, popup.closed]"
    wait_until(lambda: agent.evaluate(read, tabId=agent.tab) == ["#done", "Back", False])
    agent.call("close", tabId=popup)
    wait_until(lambda: agent.evaluate("popup.closed", tabId=agent.tab))


def test_an_opener_writes_a_report_into_its_popup(agent, site):
    site.page("sum = 40", "/sum.js", type="text/javascript")
    popup, _ = open_popup(
        agent,
        site,
        r"""popup = open("", "report"); const page = popup.document;
        page.write("<title>Report</title><h1>Orders</h1><p id=total></p><script src=sum.js><\/script>");
        page.write("<script>onload = () => total.append('Total ', sum + 2)<\/script><input aria-label=Remark>");
        page.write("<button onclick='opener.heard.push(window.name)'>Inline</button>"); page.close();
        popup.addEventListener("load", () => {
          const button = page.body.appendChild(page.createElement("button")); button.append("Keep");
          button.onclick = () => { heard.push(page.querySelector("input").value); button.textContent = "Kept"; }; })""",
    )
    agent.call("wait", text="Total 42", tabId=popup)
    agent.call("click", name="Inline", tabId=popup)
    agent.call("fill", name="Remark", text="fine", tabId=popup)
    agent.call("click", name="Keep", tabId=popup)
    agent.call("wait", text="Kept", tabId=popup)
    assert agent.evaluate("heard", tabId=agent.tab) == ["report", "fine"]
    shown = "[document.title, total.textContent, document.querySelector('input').value]"
    assert agent.evaluate(shown, tabId=popup) == ["Report", "Total 42", "fine"]
    agent.evaluate(f"void popup.location.assign('{site.page('Later')}')", tabId=agent.tab)
    agent.call("wait", text="Later", tabId=popup)


def test_a_written_popup_and_its_opener_agree_on_what_controls_hold(agent, site):
    popup, _ = open_popup(
        agent,
        site,
        """popup = open(); page = popup.document;
        page.body.innerHTML = `<form><input aria-label=Chosen><label><input type=checkbox>Docs</label>
          <label><input type=checkbox>Locked</label><select multiple aria-label=Size><option>S<option>M<option>L</select>
          <button>Search</button></form><a href="#">More</a>`;
        [chosen, docs, locked, size] = page.forms[0].elements;
        chosen.value = "docs"; docs.checked = true; size.options[2].selected = true;
        docs.onchange = () => { heard.push(docs.checked); chosen.value = docs.checked ? "docs" : "none"; };
        locked.onclick = () => false;
        page.forms[0].onsubmit = page.links[0].onclick = (event) => { heard.push(event.type); return false; }""",
    )
    held = """((form) => [form[0].value, form[1].checked, form[2].checked,
      [...form[3].selectedOptions].map((option) => option.text).join()])((window.page ?? document).forms[0])"""

    def both_hold(*expected):
        for tab in agent.tab, popup:
            wait_until(lambda tab=tab: agent.evaluate(held, tabId=tab) == list(expected))

    agent.call("wait", text="Search", tabId=popup)
    both_hold("docs", True, False, "L")
    agent.call("click", selector="label:first-of-type", tabId=popup)
    agent.call("click", name="Locked", tabId=popup)
    agent.call("select", name="Size", labels=["S", "M"], tabId=popup)
    both_hold("none", False, False, "S,M")
    agent.call("click", name="Search", tabId=popup)
    agent.call("click", name="More", tabId=popup)
    wait_until(lambda: agent.evaluate("heard", tabId=agent.tab) == [False, "submit", "click"])
    agent.evaluate("chosen.value = 'later'", tabId=agent.tab)
    both_hold("later", False, False, "S,M")


def test_a_popup_sets_a_field_that_it_looks_up_in_its_opener(agent, site):
    picker = site.page("""<button onclick="const day = opener.document.getElementById('day'); day.value = 'Friday';
      day.dispatchEvent(new Event('change', {bubbles: true}))">Pick</button>""")
    script = f"""document.body.insertAdjacentHTML("beforeend", "<input id=day>");
      onchange = () => heard.push(day.value); open("{picker}")"""
    popup, _ = open_popup(agent, site, script)
    agent.call("click", name="Pick", tabId=popup)
    wait_until(lambda: agent.evaluate("heard", tabId=agent.tab) == ["Friday"])


def test_a_written_popup_runs_no_script_that_its_opener_forbids(agent, site):
    script = """open().document.write("<button onclick='this.remove()'>Remove</button>")"""
    popup, _ = open_popup(agent, site, script, headers={"Content-Security-Policy": "script-src 'nonce-own'"})
    agent.call("click", name="Remove", tabId=popup)
    assert "Remove" in agent.call("snapshot", tabId=popup)


def test_the_result_says_what_a_stand_in_cannot_do(agent, site):
    script = "const w = open(); w.document.write('Invoice 7'); w.document.close(); w.print(); w.close(); `${w.total}`"
    popup, result = open_popup(agent, site, script)
    assert "Nothing was printed" in result and "tried to read a value" in result
    assert "Invoice 7" in agent.call("read", tabId=popup)


@pytest.mark.only("chrome")
def test_chrome_without_its_debugger_shows_a_written_popup(agent, person, site):
    person.set(trustedInput=False)
    popup, _ = open_popup(agent, site, "open().document.write('Invoice 7')")
    agent.call("wait", text="Invoice 7", tabId=popup)
