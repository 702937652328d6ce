"""The snapshot holds the words that a person sees."""

import pytest

from tests.apps.drawn_words import drawn_words, snapshot_words
from tests.apps.servers.jupyterlab import write_notebook
from tests.support.agent import ref_of
from tests.support.waiting import wait_until

pytestmark = pytest.mark.apps

PROSE = "Ferries leave the northern harbour every morning\nPassengers should arrive twenty minutes early\n"


def visit(agent, url, text):
    agent.open(url=url, waitUntil="load")
    agent.call("wait", text=text, timeoutMs=60_000)


def gitea_screens(agent, gitea):
    repository = gitea.new_repository()
    repository.add_pull_request("timetable", "ferries.txt", PROSE)
    visit(agent, f"{repository.url}/pulls/1", "Create merge commit")
    yield "Gitea: pull request"
    visit(agent, f"{repository.url}/pulls/1/files", "Passengers")
    yield "Gitea: diff"
    visit(agent, f"{repository.url}/_edit/timetable/ferries.txt", "Passengers")
    yield "Gitea: Monaco"


def jupyterlab_screens(agent, jupyterlab):
    folder = jupyterlab.new_folder()
    write_notebook(folder / "fares.ipynb", ["adults = 14\nchildren = 25", "print('passengers', adults + children)"])
    visit(agent, jupyterlab.url_of(folder / "fares.ipynb"), "| Idle")
    agent.call("click", name="Run", role="menuitem")
    yield "JupyterLab: notebook and menu"
    (folder / "ferries.txt").write_text(PROSE)
    visit(agent, jupyterlab.url_of(folder), "Markdown File")
    agent.call("click", name="Terminal", role="button")
    wait_until(lambda: "Terminal input" in agent.call("snapshot"))
    agent.call("type", name="Terminal input", text="cat ferries.txt; touch shown", pressEnter=True)
    wait_until((folder / "shown").exists)
    yield "JupyterLab: terminal"


def streamlit_screens(agent, streamlit):
    visit(agent, streamlit.new_record("sections").url, "Rail")
    yield "Streamlit: sidebar, metric and table"
    visit(agent, streamlit.new_record("grid").url, "Save")
    wait_until(lambda: "Download as CSV" in agent.call("dom", selector="body", action="html", maxChars=10**6))
    yield "Streamlit: data editor"


def wagtail_screens(agent, wagtail):
    section = wagtail.new_article("Harbour news")
    page = wagtail.new_article("Summer timetable", section, PROSE.splitlines()[0], ["Mornings", "Evenings"])
    wagtail.new_article("Winter timetable", section)
    visit(agent, f"{wagtail.url}/admin/", "Your most recent edits")
    yield "Wagtail: dashboard"
    visit(agent, f"{wagtail.url}/admin/pages/{section}/", "Winter timetable")
    yield "Wagtail: list of pages"
    visit(agent, f"{wagtail.url}/admin/pages/{page}/edit/", "Ferries leave")
    agent.call("click", ref=ref_of(agent.call("snapshot"), '"More actions"'))
    yield "Wagtail: editor and menu"


def words_at_rest(agent):
    """The words drawn and those of a default snapshot, once the picture's words are the same before and after it."""
    drawn = None
    for _ in range(6):
        snapshot = agent.call("snapshot")
        before, drawn = drawn, drawn_words(agent.image("screenshot", format="png", maxWidth=2000)[1])
        if drawn == before:
            break
    return drawn, snapshot_words(snapshot)


@pytest.mark.timeout(900)
def test_drawn_words_are_in_the_snapshot(agent, gitea, jupyterlab, streamlit, wagtail, record_property):
    applications = (
        gitea_screens(agent, gitea),
        jupyterlab_screens(agent, jupyterlab),
        streamlit_screens(agent, streamlit),
        wagtail_screens(agent, wagtail),
    )
    total = lacking = 0
    for screens in applications:
        for screen in screens:
            drawn, listed = words_at_rest(agent)
            assert drawn.total() >= 8, f"{screen} is nearly blank: {drawn}"
            missing = drawn - listed
            total, lacking = total + drawn.total(), lacking + missing.total()
            found = f"{drawn.total() - missing.total()} of {drawn.total()} words"
            record_property("figures", f"{screen}: {found}; missing: {' '.join(missing.elements()) or 'none'}")
            agent.call("close")
    record_property("figures", f"all screens: {total - lacking} of {total} words, {1 - lacking / total:.1%}")
    assert 1 - lacking / total >= 0.98
