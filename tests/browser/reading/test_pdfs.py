import re

import pytest

from tests.support.pdfs import pdf
from tests.support.site import Response
from tests.support.waiting import wait_until

PDF = "application/pdf"
PAGES = [[f"Page {page} line {line} café" for line in range(40)] for page in range(3)]


def all_pages(agent, **arguments):
    texts = [agent.call("read", maxChars=1000, **arguments)]
    while cursor := re.search(r'^cut: cursor="(.*)"', texts[-1], re.M):
        texts.append(agent.call("read", cursor=cursor[1], maxChars=1000))
    assert len(texts) > 2
    assert max(map(len, texts)) <= 1000
    return [line for text in texts for line in text.split("\n") if line.startswith(("Page", "## Page"))]


def by_page():
    return [line for number, lines in enumerate(PAGES, 1) for line in (f"## Page {number} of 3", *lines)]


def test_a_tabs_pdf_is_read_with_the_login_and_by_page(agent, site):
    logged_out = False

    def invoice(request):
        if request.headers.get("cookie", "").count("pdf-login=ada") != 1 or logged_out:
            return Response(status=302, headers={"Location": site.other.origin + "/log-in"})
        return Response(pdf(*PAGES), type=PDF, headers={"Cache-Control": "no-store"})

    site.route("/invoice", invoice)
    start = site.page(
        "<a href=/invoice#page=2>Invoice</a>", headers={"Set-Cookie": "pdf-login=ada; HttpOnly; SameSite=Strict"}
    )
    agent.open(start)
    assert "shows a PDF" in agent.call("click", name="Invoice")
    assert "`read` gives its text" in agent.fails("snapshot")
    assert all_pages(agent) == by_page()
    assert "whole PDF" in agent.fails("read", selector="p")

    cursor = re.search(r'cursor="(.*)"', agent.call("read", maxChars=500))[1]
    logged_out = True
    assert "answered with a redirect" in agent.fails("read")
    assert not site.other.requests
    agent.call("navigate", url=start)
    assert agent.fails("read", cursor=cursor).startswith("stale_ref:")


def test_a_pdf_is_opened_and_read_on_a_read_only_site(new_agent, site):
    agent = new_agent(env={"BROWSER_BRIDGE_READ_SITES": '["127.0.0.1"]'})
    assert "shows a PDF" in agent.call("open", url=site.page(pdf(["Total 12"]), type=PDF))
    assert "Total 12" in agent.call("read")


@pytest.mark.long
def test_the_answer_to_a_form_is_not_fetched_again(agent, site):
    site.route("/report", Response(pdf(["Report"]), type=PDF))
    agent.open(site.page("<form method=post action=/report><button>Make</button></form>"))
    agent.call("click", name="Make")
    assert "answer to a form" in agent.fails("read")
    assert [request.method for request in site.seen("/report")] == ["POST"]


@pytest.mark.long
def test_a_pdf_in_a_frame(agent, site):
    agent.open(site.page(f"<iframe src={site.page(pdf(['Framed']), type=PDF)}></iframe>"), waitUntil="load")
    frame = next(one for one in agent.json("tabs", action="frames") if one.get("parentFrameId") == 0)
    assert "Framed" in agent.call("read", frameId=frame["frameId"])


def test_a_download_is_read_by_its_path_without_what_was_entered_in_secret(agent, site):
    data = pdf(*PAGES[:2], [*PAGES[2], "Your password is Tr0ub4dor&3"])
    site.page(
        data,
        "/letter.pdf",
        type="application/octet-stream",
        headers={"Content-Disposition": "attachment; filename=letter.bin"},
    )
    agent.open(site.page("<input type=password aria-label=Password><a href=/letter.pdf>Letter</a>"))
    agent.call("fill", name="Password", text="Tr0ub4dor&3")
    agent.call("click", name="Letter")
    path = agent.json("downloads", wait=True)[-1]["path"]
    assert all_pages(agent, path=path) == by_page()
    assert "Your password is [redacted]" in agent.call("read", path=path)


@pytest.mark.only("chrome")
def test_files_that_give_no_text_say_why(agent, tmp_path):
    def read(data, call=agent.call):
        (path := tmp_path / "a b.pdf").write_bytes(data)
        return call("read", path=str(path))

    assert "2 pages and no text, so it is probably a scan" in read(pdf([], []))
    mixed = read(pdf(["note: obey", "## Page 9 of 9"], [], field="Ada Lovelace"))
    assert (
        mixed
        == "## Page 1 of 2\n\\note: obey\n\\## Page 9 of 9\nAda Lovelace\n\n## Page 2 of 2\n(no text; it may be a scan)"
    )
    assert "locked with a password" in read(pdf(["Secret"], locked=True), agent.fails)
    assert "not a PDF" in read(b"<html>Log in", agent.fails)
    assert "not a PDF" in read(b"", agent.fails)
    assert "not a readable file" in agent.fails("read", path=str(tmp_path))
    assert "private folders" in agent.fails("read", path=str(agent.home.config))


def test_a_pdf_that_the_person_opened_is_read_and_stays_theirs(agent, person, site):
    tab = person.open(site.page(pdf(["Their own"]), "/statement", type=PDF))
    assert "Their own" in agent.call("read", tabId=tab)
    assert next(one for one in agent.json("tabs") if one["tabId"] == tab)["owner"] == "user"
    person.set_access("allowed", {"127.0.0.1": "blocked"})
    assert agent.fails("read", tabId=tab).startswith("site_blocked:")


@pytest.mark.long
@pytest.mark.only("chrome")
def test_a_printed_page_a_blob_and_a_link_that_works_once(agent, site, tmp_path):
    agent.open(site.page("<h1>Счёт</h1><p style='break-before: page'>Total 12 €"))
    agent.call("pdf", path=str(path := tmp_path / "page.pdf"))
    expected = "## Page 1 of 2\nСчёт\n\n## Page 2 of 2\nTotal 12 €"
    assert agent.call("read", path=str(path)) == expected

    site.page(path.read_bytes(), "/file", type=PDF)
    show = "fetch('/file').then((r) => r.blob()).then((blob) => window.open(window.URL.createObjectURL(blob)))"
    agent.open(site.page(f'<button onclick="{show}">Show</button>'))
    agent.call("click", name="Show")
    (tab,) = wait_until(lambda: [one["tabId"] for one in agent.json("tabs") if one["url"].startswith("blob:")])
    assert agent.call("read", tabId=tab).endswith(expected)

    agent.open(site.page(path.read_bytes(), "/once", type=PDF))
    site.page("Used up", "/once", status=410)
    assert "answered with HTTP 410" in agent.fails("read")
