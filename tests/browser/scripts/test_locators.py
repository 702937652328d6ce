"""The same locator cases in real Playwright and in a script give the same results."""

import json
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from bridge.managed.discovery import find_browser
from tests.support.home import Home
from tests.support.site import Site

HERE = Path(__file__).parent / "locators"
CASES = (HERE / "cases.txt").read_text(encoding="utf-8").splitlines()

# Errors are worded differently, so only their kind is compared.
RUN_CASES = (
    """
const events = () => page.evaluate("document.body.dataset.events");
const kindOf = ({message}) =>
  /strict mode|^ambiguous_target/.test(message) ? "several" :
  /Timeout \\d+ms|^(timeout|not_found|disabled)/.test(message) ? "gave up" : "refused";
const results = [];
for (const run of ["""
    + ",\n".join(f"() => {case}" for case in CASES)
    + """]) {
  try {
    results.push({value: await run()});
  } catch (error) {
    results.push({error: kindOf(error), message: error.message.slice(0, 200)});
  }
}
console.log(JSON.stringify(results));
"""
)

IN_PLAYWRIGHT = """
import {chromium} from "playwright-core";
const browser = await chromium.launch({executablePath: process.argv[1]});
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(5000);
  await page.goto(process.argv[2]);
  %s
} finally {
  await browser.close();
}
"""


@pytest.fixture(scope="module")
def url():
    with closing(Site()) as site:
        other = site.other.page("<button onclick=\"this.textContent = 'Paid'\">Pay</button>")
        yield site.page((HERE / "page.html").read_text(encoding="utf-8").replace("OTHER_ORIGIN", other))


@pytest.fixture(scope="module")
def theirs(url, tmp_path_factory):
    chromium = find_browser("chrome", Home(tmp_path_factory.mktemp("playwright")).settings)
    command = ["node", "--input-type=module", "-e", IN_PLAYWRIGHT % RUN_CASES, chromium, url]
    return json.loads(subprocess.check_output(command, cwd=HERE, timeout=90))


def test_locators_agree_with_playwright(agent, url, theirs):
    opening = f"const page = (await cua.createBrowserTab('{agent.family}', '{url}', {{emit: false}})).playwright;"
    ours = json.loads(agent.call("run", code=f"{opening} await page.waitForLoadState(); {RUN_CASES}", timeoutMs=90_000))

    def outcome(result):
        return {key: value for key, value in result.items() if key != "message"}

    differences = [
        f"{case}\n  Playwright: {expected}\n  here: {actual}"
        for case, expected, actual in zip(CASES, theirs, ours, strict=True)
        if outcome(expected) != outcome(actual)
    ]
    assert not differences, "\n".join(differences)
    assert sum("error" in result for result in theirs) < 17
