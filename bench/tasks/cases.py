"""The tasks. Each makes data of its own in a running application, and says how to read back what was kept."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bench.tasks.steps import Choose, Click, Control, Fill, Open, Press, Step, Wait
from tests.apps.servers.gitea import Gitea
from tests.apps.servers.jupyterlab import JupyterLab, read_notebook, write_notebook
from tests.apps.servers.server import PASSWORD, USER, Server
from tests.apps.servers.streamlit import Streamlit
from tests.apps.servers.wagtail import Wagtail


@dataclass(frozen=True)
class Case:
    steps: list[Step]
    kept: Callable[[], object]
    wanted: object


@dataclass(frozen=True)
class Task:
    title: str
    application: type[Server]
    prepare: Callable[[Any], Case]


def _fill(name: str, value: str | bool, role: str = "textbox") -> Fill:
    return Fill(Control(role, name), value)


def _click(name: str, role: str = "button") -> Click:
    return Click(Control(role, name))


def sign_in(server: Server) -> list[Step]:
    pages = {Gitea: ("/user/login", "Milestones"), Wagtail: ("/admin/login/", "Documents")}
    if type(server) not in pages:
        return []
    path, greeting = pages[type(server)]
    fields = [_fill("Username", USER), _fill("Password", PASSWORD)]
    return [Open(server.url + path), *fields, Press("Enter"), Wait(greeting)]


def _issue_with_labels(gitea: Gitea) -> Case:
    repository = gitea.new_repository()
    title, body, labels = "Dates sort as text", "Open the table and sort by date.", ["bug", "help wanted"]
    steps: list[Step] = [
        Open(f"{repository.url}/issues/new"),
        Choose(Control("combobox", showing="Labels"), labels),
        _fill("Title", title),
        _fill("Leave a comment", body),
        _click("Create Issue"),
        Wait("Close Issue"),
    ]

    def kept() -> object:
        issues = repository.get("/issues")
        return [(issue["title"], issue["body"], [label["name"] for label in issue["labels"]]) for issue in issues]

    return Case(steps, kept, [(title, body, labels)])


def _comment_and_close(gitea: Gitea) -> Case:
    repository = gitea.new_repository()
    for title in ("Wrong unit", "Missing port"):
        repository.post("/issues", title=title)
    steps: list[Step] = [
        Open(f"{repository.url}/issues"),
        _click("Wrong unit", "link"),
        Wait("Close Issue"),
        _fill("Leave a comment", "Fixed in 1.2."),
        _click("Close with Comment"),
        Wait("closed this issue"),
    ]

    def kept() -> object:
        closed, comments = repository.get("/issues?state=closed"), repository.get("/issues/1/comments")
        return [issue["title"] for issue in closed], [comment["body"] for comment in comments]

    return Case(steps, kept, (["Wrong unit"], ["Fixed in 1.2."]))


def _fields(streamlit: Streamlit) -> Case:
    record = streamlit.new_record("fields")
    steps: list[Step] = [
        Open(record.url),
        # Each kind of field is loaded by itself, and this is the last.
        Wait("Large"),
        _fill("Customer", "Zoë Park"),
        _fill("Quantity", "37", "spinbutton"),
        _fill("Notes", "Ring twice.\nSide door."),
        Fill(Control("checkbox", "Gift wrap"), True, drawn=True),
        Fill(Control("switch", "Express"), True, drawn=True),
        Fill(Control("radio", "Large"), True, drawn=True),
        _click("Save"),
        Wait("Order saved"),
    ]
    wanted = {"Customer": "Zoë Park", "Quantity": 37, "Notes": "Ring twice.\nSide door."}
    return Case(steps, record.saved, wanted | {"Gift wrap": True, "Express": True, "Size": "Large"})


_PUBLISH: list[Step] = [_click("More actions"), Wait("Submit to Moderators"), _click("Publish"), Wait("published.")]


def _published(wagtail: Wagtail, section: int, *columns: str) -> Callable[[], object]:
    return lambda: [[page[column] for column in columns] for page in wagtail.children(section) if page["live"]]


def _article(wagtail: Wagtail) -> Case:
    section = wagtail.new_article("Section")
    steps: list[Step] = [
        Open(f"{wagtail.url}/admin/pages/add/news/article/{section}/"),
        _fill("Title", "Harbour reopens"),
        _fill("Date", "2032-05-17"),
        Fill(Control("textbox"), "Boats & ferries return."),
        *_PUBLISH,
    ]
    wanted = ["Harbour reopens", "2032-05-17", "<p>Boats &amp; ferries return.</p>"]
    return Case(steps, _published(wagtail, section, "title", "date", "intro"), [wanted])


def _promote(wagtail: Wagtail) -> Case:
    section = wagtail.new_article("Section")
    steps: list[Step] = [
        Open(f"{wagtail.url}/admin/pages/{wagtail.new_article('Contact', section)}/edit/"),
        _click("Promote", "tab"),
        Wait("Title tag"),
        _fill("Slug", "write-to-us"),
        _fill("Title tag", "Write to the harbour"),
        _fill("Show in menus", True, "checkbox"),
        *_PUBLISH,
    ]
    kept = _published(wagtail, section, "slug", "seo_title", "show_in_menus")
    return Case(steps, kept, [["write-to-us", "Write to the harbour", True]])


def _edit_and_run_all(jupyterlab: JupyterLab) -> Case:
    jupyterlab.end_kernels_and_terminals()
    notebook, total = jupyterlab.new_folder() / "sums.ipynb", "print('total', price * 3)"
    write_notebook(notebook, ["price = 1", total])
    steps: list[Step] = [
        Open(jupyterlab.url_of(notebook)),
        Wait("| Idle"),
        Fill(Control("textbox"), "price = 14", drawn=True),
        _click("Run", "menuitem"),
        _click("Run All Cells", "menuitemcheckbox"),
        Wait("total 42"),
        Press("Control+s"),
        Wait("Saving completed"),
    ]
    return Case(steps, lambda: read_notebook(notebook), [("code", "price = 14", ""), ("code", total, "total 42\n")])


TASKS = {
    "issue": Task("Gitea: an issue with labels", Gitea, _issue_with_labels),
    "close": Task("Gitea: find an issue, comment and close", Gitea, _comment_and_close),
    "fields": Task("Streamlit: six kinds of field", Streamlit, _fields),
    "article": Task("Wagtail: publish an article", Wagtail, _article),
    "promote": Task("Wagtail: edit another tab and publish", Wagtail, _promote),
    "notebook": Task("JupyterLab: edit a cell, run all and save", JupyterLab, _edit_and_run_all),
}
