import pytest

from tests.apps.servers.jupyterlab import read_notebook, text_files, write_notebook
from tests.apps.tasks import jupyterlab as tasks

pytestmark = pytest.mark.apps


@pytest.fixture
def folder(jupyterlab):
    return jupyterlab.new_folder()


def test_new_notebook(jupyterlab, folder, task_agent):
    code = "def area(side):\n    return side**2\n\nprint('area', area(12))"
    tasks.new_notebook(task_agent, jupyterlab.url_of(folder), "areas.ipynb", code, "area 144")
    assert read_notebook(folder / "areas.ipynb") == [("code", code, "area 144\n")]


def test_edit_cell_and_run_all(jupyterlab, folder, task_agent):
    write_notebook(notebook := folder / "sums.ipynb", ["price = 1", "print('total', price * 3)"])
    tasks.edit_and_run_all(task_agent, jupyterlab.url_of(notebook), "price = 1", "price = 14", "total 42")
    assert read_notebook(notebook) == [("code", "price = 14", ""), ("code", "print('total', price * 3)", "total 42\n")]


def test_add_markdown_and_delete_cell(jupyterlab, folder, task_agent):
    write_notebook(notebook := folder / "notes.ipynb", ["kept = 1", "scratch = 2"])
    markdown = "# Findings\n\n- one\n- two"
    tasks.add_markdown_and_delete_cell(task_agent, jupyterlab.url_of(notebook), markdown, "scratch = 2")
    assert read_notebook(notebook) == [("code", "kept = 1", ""), ("markdown", markdown, "")]


def test_edit_text_file(jupyterlab, folder, task_agent):
    (folder / "list.txt").write_text("apples\npears\n")
    text = "fruit:\n    plums (6)\n    figs\n"
    tasks.edit_text_file(task_agent, jupyterlab.url_of(folder / "list.txt"), "apples", text)
    assert text_files(folder) == {"list.txt": text}


def test_rename_by_context_menu(jupyterlab, folder, task_agent):
    for name in ("budget", "draft"):
        (folder / f"{name}.txt").write_text(name)
    tasks.rename(task_agent, jupyterlab.url_of(folder), "draft.txt", "report.txt")
    assert text_files(folder) == {"budget.txt": "budget", "report.txt": "draft"}


def test_drag_into_folder(jupyterlab, folder, task_agent):
    (folder / "archive").mkdir()
    for name in ("budget", "draft"):
        (folder / f"{name}.txt").write_text(name)
    tasks.move_into_folder(task_agent, jupyterlab.url_of(folder), "draft.txt", "archive")
    assert text_files(folder) == {"budget.txt": "budget", "archive/draft.txt": "draft"}


def test_upload_into_folder(jupyterlab, folder, task_agent, tmp_path):
    (folder / "inbox").mkdir()
    (file := tmp_path / "readings.txt").write_text("12.5 °C\n")
    tasks.upload_into_folder(task_agent, jupyterlab.url_of(folder), "inbox", file)
    assert text_files(folder) == {"inbox/readings.txt": "12.5 °C\n"}


def test_terminal(jupyterlab, folder, task_agent):
    tasks.run_in_terminal(task_agent, jupyterlab.url_of(folder), "echo total $((6 * 7)) | tee sum.txt", "total 42")
    assert text_files(folder) == {"sum.txt": "total 42\n"}
