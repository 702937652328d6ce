from uuid import uuid4

from tests.apps.routines.values import pick, word
from tests.apps.servers.gitea import Repository
from tests.apps.tasks import gitea as tasks


def create_repository(gitea, run, _files):
    args = {"name": f"new-{uuid4().hex[:6]}", "description": f"Tables of {word(run)}"}
    args |= {"language": pick(run, "Python", "Rust", "Haskell"), "licence": pick(run, "MIT", "Unlicense")}
    name, description, language, licence = args.values()
    yield (
        args,
        lambda agent: tasks.create_repository(agent, gitea.url, name, description, "Advanced", language, licence),
    )
    repository = Repository(gitea, name)
    assert (repository.get()["description"], repository.get()["private"]) == (description, True)
    assert "Kind/Bug" in [label["name"] for label in repository.get("/labels")]
    assert repository.read(".gitignore").startswith(f"# ---> {language}\n")
    assert repository.read("LICENSE").startswith(pick(run, "MIT License", "This is free"))


def issue_with_labels(gitea, run, _files):
    repository = gitea.new_repository()
    title, body = f"No {word(run)} is sorted", f"Steps:\n\n- open the {word(run)}\n- sort by *date*"
    labels = [pick(run, "bug", "duplicate", "enhancement"), pick(run, "help wanted", "question")]
    args = {"repo": repository.name, "title": title, "body": body, "first": labels[0], "second": labels[1]}
    yield args, lambda agent: tasks.create_issue(agent, repository.url, title, body, labels)
    (issue,) = repository.get("/issues")
    assert (issue["title"], issue["body"].replace("\r", "")) == (title, body)
    assert [label["name"] for label in issue["labels"]] == labels


def edit_file(gitea, run, _files):
    repository = gitea.new_repository()
    text, message = f"# {word(run)}\n\n- high (06:12)\n  - spring\n- low\n", f"Describe the {word(run)}"
    args = {"repo": repository.name, "text": text, "message": message}
    yield args, lambda agent: tasks.edit_file(agent, repository.url, "README.md", text, message)
    assert repository.read("README.md") == text
    assert repository.get("/commits")[0]["commit"]["message"].strip() == message


def pull_request(gitea, run, files):
    repository, branch, title = gitea.new_repository(), word(run), f"Add the {word(run + 1)}"
    repository.add_branch(branch, "tides.txt", "high\n")
    (log := files / f"{word(run + 2)}.txt").write_text("12 passed\n")
    args = {"repo": repository.name, "range": f"main...{branch}", "title": title, "log": str(log)}
    yield args, lambda agent: tasks.open_pull_request(agent, repository.url, branch, title, "See the log.", log)
    pull = repository.get("/issues/1")
    assert (pull["title"], pull["body"]) == (title, "See the log.")
    assert [(asset["name"], asset["size"]) for asset in pull["assets"]] == [(log.name, 10)]
    assert repository.get("/pulls/1")["head"]["ref"] == branch


def squash_and_merge(gitea, run, _files):
    repository, number, message = gitea.new_repository(), pick(run, 1, 2, 3), f"Bring in the {word(run)}"
    for earlier in range(1, number):
        repository.post("/issues", title=word(earlier))
    repository.add_pull_request(word(run + 1), f"{word(run + 1)}.txt", "high\n")
    args = {"repo": repository.name, "number": str(number), "message": message}
    yield args, lambda agent: tasks.squash_and_merge(agent, repository.url, number, message)
    assert repository.get(f"/pulls/{number}")["merged"]
    commit = repository.get("/commits")[0]
    assert (commit["commit"]["message"].splitlines()[0], len(commit["parents"])) == (message, 1)


def with_issues(gitea, run):
    repository, titles = gitea.new_repository(), [f"Wrong {word(run + index)}" for index in range(4)]
    for title in titles:
        repository.post("/issues", title=title)
    return repository, titles


def closed(repository):
    return {issue["title"] for issue in repository.get("/issues?state=closed")}


def comment_and_close(gitea, run, _files):
    repository, titles = with_issues(gitea, run)
    title, comment = pick(run, *titles), f"Fixed in 1.{run}."
    args = {"repo": repository.name, "title": title, "comment": comment}
    yield args, lambda agent: tasks.comment_and_close(agent, repository.url, title, comment)
    assert closed(repository) == {title}
    assert [one["body"] for one in repository.get(f"/issues/{titles.index(title) + 1}/comments")] == [comment]


def close_issues(gitea, run, _files):
    repository, titles = with_issues(gitea, run)
    chosen = [pick(run, *titles), pick(run + 1, *titles)]
    args = {"repo": repository.name, "first": chosen[0], "second": chosen[1]}
    yield args, lambda agent: tasks.close_issues(agent, repository.url, chosen)
    assert closed(repository) == set(chosen)


def milestone(gitea, run, _files):
    repository, values = gitea.new_repository(), [word(run), f"2032-03-{run + 10}", f"Charts of {word(run + 1)}"]
    args = {"repo": repository.name, "title": values[0], "due": values[1], "description": values[2]}
    yield args, lambda agent: tasks.create_milestone(agent, repository.url, *values)
    (kept,) = repository.get("/milestones")
    assert [kept["title"], kept["due_on"][:10], kept["description"]] == values


def release(gitea, run, _files):
    repository = gitea.new_repository()
    values = {"tag": f"v0.{run}", "branch": word(run), "title": f"Try {word(run + 1)}", "notes": f"Adds {run} charts."}
    repository.add_branch(values["branch"], "tides.txt", "high\n")
    args = {"repo": repository.name, **values}
    yield args, lambda agent: tasks.publish_release(agent, repository.url, *values.values())
    (kept,) = repository.get("/releases")
    keys = ("tag_name", "target_commitish", "name", "body", "prerelease", "draft")
    assert [kept[key] for key in keys] == [*values.values(), True, False]


CASES = [
    create_repository,
    issue_with_labels,
    edit_file,
    pull_request,
    squash_and_merge,
    comment_and_close,
    close_issues,
    milestone,
    release,
]
