"""Roles and names, scored on the web-platform-tests cases through `dom`."""

from tests.support.outside import outside_files


def test_names_and_roles(agent, site):
    total, wrong = {"name": 0, "role": 0}, {"name": [], "role": []}
    agent.open(site.page(""))
    for path in sorted(outside_files("wpt").rglob("*.html")):
        agent.call("navigate", url=site.page(path.read_text(encoding="utf-8")))
        for key, attribute in (("name", "data-expectedlabel"), ("role", "data-expectedrole")):
            expected = agent.evaluate(
                f"[...document.querySelectorAll('[{attribute}]')].map(e => e.getAttribute('{attribute}'))"
            )
            found = agent.json("dom", selector=f"[{attribute}]")
            total[key] += len(expected)
            wrong[key] += [
                (path.name, want, item[key]) for want, item in zip(expected, found, strict=True) if item[key] != want
            ]
    assert total == {"name": 600, "role": 272}
    # In Firefox these six, which put a CSS counter in alternative text, come out without the number.
    if agent.family == "firefox":
        wrong["name"] = [case for case in wrong["name"] if not case[1].startswith(("5051 ", "11 alpha"))]
    assert wrong == {"name": [], "role": []}
