"""Tasks in Gitea. `site` is its address, and `repository` that of a repository."""


def sign_in(agent, site, user, password):
    agent.open(url=f"{site}/user/login")
    fields = [{"ref": agent.ref('textbox "Username'), "value": user}, {"name": "Password", "value": password}]
    agent.fill_form(fields=fields, submit=True, until={"text": "Milestones"})


def create_repository(agent, site, name, description, labels, gitignore, licence):
    agent.open(url=f"{site}/repo/create", waitUntil="load")
    choices = {"Issue Labels": labels, ".gitignore": gitignore, "License": licence}
    fields = [
        {"ref": agent.ref('textbox "Repository Name'), "value": name},
        {"name": "Make repository private", "value": True},
        {"name": "Description", "role": "textbox", "value": description},
        *({"ref": agent.ref_near(f'"{label}"', "combobox"), "value": value} for label, value in choices.items()),
        {"ref": agent.ref('checkbox "Initialize Repository'), "value": True},
    ]
    agent.fill_form(fields=fields, submit=True, until={"text": "Initial commit"})


def create_issue(agent, repository, title, body, labels):
    agent.open(url=f"{repository}/issues/new", waitUntil="load")
    agent.select(ref=agent.ref_near('"Labels"', "combobox", backwards=True), labels=labels)
    fields = [{"name": "Title", "value": title}, {"name": "Leave a comment", "value": body}]
    agent.fill_form(fields=fields, submit=True, until={"text": "Close Issue"})


def edit_file(agent, repository, file, text, message):
    agent.open(url=f"{repository}/_edit/main/{file}", waitUntil="load")
    agent.fill_form(fields=[{"name": "Editor content", "value": text}, {"name": f"Update {file}", "value": message}])
    agent.click(name="Commit Changes", role="button", until={"url": "/src/branch/"})


def open_pull_request(agent, repository, branch, title, body, attachment):
    agent.open(url=f"{repository}/compare/main...{branch}", waitUntil="load")
    agent.click(name="New Pull Request", role="button", until={"text": "Drop files"})
    agent.upload(ref=agent.ref('"Drop files'), files=[str(attachment)], until={"text": "Copy link"})
    fields = [{"name": "Title", "value": title}, {"name": "Leave a comment", "value": body}]
    agent.fill_form(fields=fields, submit=True, until={"url": "/pulls/"})


def squash_and_merge(agent, repository, number, message):
    agent.open(url=f"{repository}/pulls/{number}", until={"text": "Create merge commit"})
    # The arrow beside the button has no name.
    agent.click(ref=agent.ref_near('button "Create merge commit"'))
    agent.click(name="Create squash commit")
    agent.click(name="Create squash commit", role="button")
    agent.fill(ref=agent.ref(f'(#{number})"'), text=message)
    agent.click(name="Create squash commit", role="button", until={"text": "successfully merged"})


def comment_and_close(agent, repository, title, comment):
    agent.open(url=f"{repository}/issues")
    agent.click(name=title, role="link", until={"text": "Close Issue"})
    agent.fill(name="Leave a comment", text=comment)
    agent.click(name="Close with Comment", until={"text": "closed this issue"})


def close_issues(agent, repository, titles):
    """With the list's checkboxes, which have no names of their own."""
    agent.open(url=f"{repository}/issues", waitUntil="load")
    for title in titles:
        agent.click(role="checkbox", within=title)
    agent.click(name="Close", role="button", until={"text": f"{len(titles)} Closed"})


def create_milestone(agent, repository, title, due, description):
    agent.open(url=f"{repository}/milestones/new", waitUntil="load")
    fields = [
        {"name": "Title", "role": "textbox", "value": title},
        {"ref": agent.ref("type=date"), "value": due},
        {"ref": agent.ref('textbox "Description'), "value": description},
    ]
    agent.fill_form(fields=fields, submit=True, until={"text": "has been created"})


def publish_release(agent, repository, tag, branch, title, notes):
    agent.open(url=f"{repository}/releases/new", waitUntil="load")
    fields = [
        {"name": "Tag name", "value": tag},
        {"ref": agent.ref_near('"Tag name"', "combobox"), "value": branch},
        {"name": "Release title", "value": title},
        {"name": "Describe this release", "value": notes},
        {"name": "Mark as Pre-Release", "value": True},
    ]
    agent.fill_form(fields=fields)
    agent.click(name="Publish Release", until={"text": "Downloads"})
