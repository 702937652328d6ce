"""A link that is opened in a new tab has the referrer that the browser would send."""

import re

from tests.support.site import Response
from tests.support.waiting import wait_until


def test_a_new_tabs_referrer_follows_the_link_and_the_pages_policy(agent, site):
    other = site.other

    def referrer(name, server):
        """What the server got, once the new page has reported its own."""
        server.page(
            "<script>fetch(location.pathname + '-report', {method: 'POST', body: document.referrer})</script>",
            f"/{name}",
        )
        tab = int(re.search(r"new tab (\d+)", agent.call("click", tabId=agent.tab, name=name))[1])
        (report,) = wait_until(lambda: server.seen(f"/{name}-report"))
        agent.call("close", tabId=tab)
        header = server.seen(f"/{name}")[0].headers.get("Referer", "")
        # Firefox lets an extension set the header, but not `document.referrer`.
        assert report.body.decode() == (header if agent.family == "chrome" else "")
        return header

    site.route("/away", Response(status=302, headers={"Location": f"{other.origin}/redirected"}))
    url = site.page(f"""<base target=_blank><a href=/same>same</a> <a href={other.origin}/cross>cross</a>
<a href=/hidden rel="nofollow noreferrer">hidden</a> <a href=/away>redirected</a>
<a href={other.origin}/unsafe referrerpolicy=unsafe-url>unsafe</a>""")
    agent.open(f"{url}#part")
    assert referrer("same", site) == url
    assert referrer("cross", other) == f"{site.origin}/"
    assert referrer("hidden", site) == ""
    assert referrer("redirected", other) == f"{site.origin}/"
    assert referrer("unsafe", other) == url

    moved = "<base target=_blank><script>history.pushState(0, '', '/moved')</script>"
    agent.open(
        site.page(
            f"{moved}<a href=/header>header</a> <a href=/meta>meta</a>", headers={"Referrer-Policy": "no-referrer"}
        )
    )
    assert referrer("header", site) == ""
    agent.evaluate(
        "document.head.insertAdjacentHTML('beforeend', '<meta name=referrer content=origin>')", tabId=agent.tab
    )
    assert referrer("meta", site) == f"{site.origin}/"
