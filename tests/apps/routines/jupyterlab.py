from tests.apps.routines.values import pick, word
from tests.apps.servers.jupyterlab import read_notebook, text_files, write_notebook
from tests.apps.tasks import jupyterlab as tasks


def new_notebook(jupyterlab, run, _files):
    folder, side = jupyterlab.new_folder(), run + 12
    code = f"def area(side):\n    return side**2\n\nprint('area', area({side}))"
    args = {"url": jupyterlab.url_of(folder), "name": f"{word(run)}.ipynb", "code": code, "output": f"area {side**2}"}
    yield args, lambda agent: tasks.new_notebook(agent, *args.values())
    assert read_notebook(folder / args["name"]) == [("code", code, f"{args['output']}\n")]


def edit_and_run_all(jupyterlab, run, _files):
    notebook, total = jupyterlab.new_folder() / f"{word(run)}.ipynb", "print('total', price * 3)"
    args = {"url": jupyterlab.url_of(notebook), "old": f"price = {run}", "new": f"price = {run + 140}"}
    args["output"] = f"total {(run + 140) * 3}"
    write_notebook(notebook, [args["old"], total])
    yield args, lambda agent: tasks.edit_and_run_all(agent, *args.values())
    assert read_notebook(notebook) == [("code", args["new"], ""), ("code", total, f"{args['output']}\n")]


def markdown_and_deletion(jupyterlab, run, _files):
    notebook, kept = jupyterlab.new_folder() / f"{word(run)}.ipynb", f"kept = {run}"
    args = {
        "url": jupyterlab.url_of(notebook),
        "markdown": f"# {word(run + 1)}\n\n- one",
        "old": f"{word(run + 2)} = 2",
    }
    write_notebook(notebook, pick(run, [kept, args["old"]], [args["old"], kept]))
    yield args, lambda agent: tasks.add_markdown_and_delete_cell(agent, *args.values())
    assert read_notebook(notebook) == [("code", kept, ""), ("markdown", args["markdown"], "")]


def edit_text_file(jupyterlab, run, _files):
    file = jupyterlab.new_folder() / f"{word(run)}.txt"
    args = {"url": jupyterlab.url_of(file), "first": word(run + 1), "text": f"fruit:\n    plums ({run})\n    figs\n"}
    file.write_text(f"{args['first']}\npears\n")
    yield args, lambda agent: tasks.edit_text_file(agent, *args.values())
    assert text_files(file.parent) == {file.name: args["text"]}


def with_files(jupyterlab, run):
    """The one to act on is first or last."""
    folder, chosen = jupyterlab.new_folder(), f"{pick(run, 'a', 'z')}-{word(run)}.txt"
    (folder / "budget.txt").write_text("other")
    (folder / chosen).write_text("chosen")
    return folder, chosen


def rename(jupyterlab, run, _files):
    folder, chosen = with_files(jupyterlab, run)
    args = {"url": jupyterlab.url_of(folder), "old": chosen, "new": f"{word(run + 1)}.txt"}
    yield args, lambda agent: tasks.rename(agent, *args.values())
    assert text_files(folder) == {"budget.txt": "other", args["new"]: "chosen"}


def drag_into_folder(jupyterlab, run, _files):
    folder, chosen = with_files(jupyterlab, run)
    for name in (word(run + 1), "drafts"):
        (folder / name).mkdir()
    args = {"url": jupyterlab.url_of(folder), "file": chosen, "folder": word(run + 1)}
    yield args, lambda agent: tasks.move_into_folder(agent, *args.values())
    assert text_files(folder) == {"budget.txt": "other", f"{args['folder']}/{chosen}": "chosen"}


def upload(jupyterlab, run, files):
    folder, inner = jupyterlab.new_folder(), word(run)
    (folder / inner).mkdir()
    (file := files / f"{word(run + 1)}.txt").write_text(f"{run} °C\n")
    args = {"url": jupyterlab.url_of(folder), "folder": inner, "file": str(file)}
    yield args, lambda agent: tasks.upload_into_folder(agent, args["url"], inner, file)
    assert text_files(folder) == {f"{inner}/{file.name}": f"{run} °C\n"}


def terminal(jupyterlab, run, _files):
    folder = jupyterlab.new_folder()
    args = {"url": jupyterlab.url_of(folder), "command": f"echo total $((6 * {run + 7})) | tee sum.txt"}
    args["output"] = f"total {6 * (run + 7)}"
    yield args, lambda agent: tasks.run_in_terminal(agent, *args.values())
    assert text_files(folder) == {"sum.txt": f"{args['output']}\n"}


CASES = [
    new_notebook,
    edit_and_run_all,
    markdown_and_deletion,
    edit_text_file,
    rename,
    drag_into_folder,
    upload,
    terminal,
]
