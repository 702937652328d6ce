"""Playwright's own parser judges where a selector splits."""

import json
import random
import subprocess

from repl.api.selectors import split_parts
from tests.support.home import ROOT

PIECES = [*"'\"`\\()[]>,=:/ ", ">>", " >> ", "text=", "text =", "css=", "a", "1"]

# playwright-core does not export its splitter, so the function is taken from the installed bundle.
SPLIT_IN_PLAYWRIGHT = r"""
const fs = require("node:fs");
const bundle = fs.readFileSync("node_modules/playwright-core/lib/coreBundle.js", "utf8");
const split = eval(`(${/^function parseSelectorString\(.*?^}/ms.exec(bundle)[0]})`);
console.log(JSON.stringify(JSON.parse(fs.readFileSync(0, "utf8")).map((selector) => split(selector).parts)));
"""


def test_selectors_split_where_playwright_splits_them():
    chance = random.Random(1)
    selectors = ["".join(chance.choices(PIECES, k=chance.randint(1, 12))) for _ in range(5000)]
    # Ours alone keeps `>>>` whole, as a combinator.
    selectors = [selector for selector in selectors if ">>>" not in selector]
    printed = subprocess.check_output(
        ["node", "-e", SPLIT_IN_PLAYWRIGHT], input=json.dumps(selectors).encode(), cwd=ROOT
    )
    for selector, theirs in zip(selectors, json.loads(printed), strict=True):
        ours = split_parts(selector)
        assert len(ours) == len(theirs), selector
        for part, expected in zip(ours, theirs, strict=True):
            assert part.endswith(expected["body"]), selector
            assert part.removesuffix(expected["body"]).replace(" ", "") in ("", f"{expected['name']}="), selector
