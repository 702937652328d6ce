"""Tasks in JupyterLab. `url` opens the folder, notebook or file that the task is about."""

# Nothing shows that a file was saved, but for a moment in the status bar.
SAVED = {"text": "Saving completed"}
KERNEL_READY = {"text": "| Idle"}


def open_page(agent, url, until):
    agent.open(url=url, until=until, timeoutMs=60_000)


def open_folder(agent, url):
    open_page(agent, url, {"text": "Markdown File"})


def new_notebook(agent, url, name, code, output):
    open_folder(agent, url)
    agent.click(ref=agent.ref_near('heading "Notebook"'), until=KERNEL_READY)
    agent.fill(ref=agent.ref_near("Code Cell Content", "textbox"), text=code)
    agent.press(key="Control+Enter", until={"text": output})
    agent.press(key="Control+S", until={"text": "Rename file"})
    agent.fill(ref=agent.ref('value="Untitled.ipynb"'), text=name)
    agent.click(name="Rename and Save", role="button", until=SAVED)


def edit_and_run_all(agent, url, old_code, new_code, output):
    open_page(agent, url, KERNEL_READY)
    agent.fill(ref=agent.ref(f'value="{old_code}"'), text=new_code)
    agent.click(name="Run", role="menuitem")
    agent.click(name="Run All Cells", until={"text": output})
    agent.press(key="Control+S", until=SAVED)


def add_markdown_and_delete_cell(agent, url, markdown, code_to_delete):
    open_page(agent, url, KERNEL_READY)
    agent.click(ref=agent.ref(f'value="{code_to_delete}"'))
    agent.click(name="Delete the cell", role="button")
    agent.click(name="Delete", role="button")
    agent.click(name="Click to add a cell.")
    agent.select(name="Cell type", labels=["Markdown"])
    agent.fill(ref=agent.ref_near("Markdown Cell Content", "textbox"), text=markdown)
    agent.press(key="Control+S", until=SAVED)


def edit_text_file(agent, url, first_line, text):
    open_page(agent, url, {"text": first_line})
    agent.fill(ref=agent.ref(f'value="{first_line}'), text=text)
    agent.press(key="Control+S", until=SAVED)


def rename(agent, url, old_name, new_name):
    open_page(agent, url, {"text": old_name})
    agent.click(name=old_name, button="right")
    agent.click(ref=agent.ref('menuitem "Rename'))
    agent.type(
        ref=agent.ref(f'value="{old_name}"'), text=new_name, clear=True, pressEnter=True, until={"settled": True}
    )


def move_into_folder(agent, url, file, folder):
    open_page(agent, url, {"text": file})
    agent.drag(name=file, toName=folder, until={"text": file, "state": "hidden"})


def upload_into_folder(agent, url, folder, file):
    open_page(agent, url, {"text": folder})
    agent.click(name=folder, clickCount=2, until={"url": f"/{folder}"})
    agent.upload(name="Upload Files", role="button", files=[str(file)], until={"text": file.name})


def run_in_terminal(agent, url, command, output):
    open_folder(agent, url)
    agent.click(name="Terminal", role="button", until={"settled": True})
    agent.type(ref=agent.ref('textbox "Terminal input"'), text=command, pressEnter=True, until={"text": output})
