from uuid import uuid4

import pytest

from tests.apps.servers.gitea import Repository
from tests.apps.tasks import gitea as tasks

pytestmark = pytest.mark.apps


@pytest.fixture
def repository(gitea):
    return gitea.new_repository()


def test_create_repository(gitea, task_agent):
    name = f"new-{uuid4().hex[:6]}"
    tasks.create_repository(task_agent, gitea.url, name, "Tide tables", "Advanced", "Python", "MIT")
    repository = Repository(gitea, name)
    assert (repository.get()["description"], repository.get()["private"]) == ("Tide tables", True)
    assert "Kind/Bug" in [label["name"] for label in repository.get("/labels")]
    assert repository.read(".gitignore").startswith("# ---> Python\n")
    assert repository.read("LICENSE").startswith("MIT License")


def test_issue_with_labels(repository, task_agent):
    body = "Steps:\n\n- open the table\n- sort by *date*"
    tasks.create_issue(task_agent, repository.url, "Dates sort as text", body, ["bug", "help wanted"])
    (issue,) = repository.get("/issues")
    assert (issue["title"], issue["body"].replace("\r", "")) == ("Dates sort as text", body)
    assert [label["name"] for label in issue["labels"]] == ["bug", "help wanted"]


def test_edit_file_in_monaco(repository, task_agent):
    text = "# Tides\n\n- high (06:12)\n  - spring\n- low\n\nSee [the table](table.csv).\n"
    tasks.edit_file(task_agent, repository.url, "README.md", text, "Describe the tides")
    assert repository.read("README.md") == text
    assert repository.get("/commits")[0]["commit"]["message"].strip() == "Describe the tides"


def test_pull_request_with_attachment(repository, task_agent, tmp_path):
    repository.add_branch("tides", "tides.txt", "high\n")
    (log := tmp_path / "run.txt").write_text("12 passed\n")
    tasks.open_pull_request(task_agent, repository.url, "tides", "Add the tides", "The log is attached.", log)
    pull = repository.get("/issues/1")
    assert (pull["title"], pull["body"]) == ("Add the tides", "The log is attached.")
    assert [(asset["name"], asset["size"]) for asset in pull["assets"]] == [("run.txt", 10)]
    assert repository.get("/pulls/1")["head"]["ref"] == "tides"


def test_squash_and_merge(repository, task_agent):
    repository.add_pull_request("tides", "tides.txt", "high\n")
    tasks.squash_and_merge(task_agent, repository.url, 1, "Bring in the tides")
    assert repository.get("/pulls/1")["merged"]
    commit = repository.get("/commits")[0]
    assert (commit["commit"]["message"].splitlines()[0], len(commit["parents"])) == ("Bring in the tides", 1)


def test_comment_and_close(repository, task_agent):
    for title in ("Wrong unit", "Missing port"):
        repository.post("/issues", title=title)
    tasks.comment_and_close(task_agent, repository.url, "Wrong unit", "Fixed in 1.2.")
    assert [issue["title"] for issue in repository.get("/issues?state=closed")] == ["Wrong unit"]
    assert [comment["body"] for comment in repository.get("/issues/1/comments")] == ["Fixed in 1.2."]


def test_close_several_issues(repository, task_agent):
    for title in ("Wrong unit", "Missing port", "Slow chart", "Old logo"):
        repository.post("/issues", title=title)
    tasks.close_issues(task_agent, repository.url, ["Missing port", "Old logo"])
    assert {issue["title"] for issue in repository.get("/issues?state=closed")} == {"Missing port", "Old logo"}


def test_milestone(repository, task_agent):
    tasks.create_milestone(task_agent, repository.url, "Spring", "2032-03-20", "Charts and export")
    (milestone,) = repository.get("/milestones")
    kept = milestone["title"], milestone["due_on"][:10], milestone["description"]
    assert kept == ("Spring", "2032-03-20", "Charts and export")


def test_release_from_branch(repository, task_agent):
    repository.add_branch("tides", "tides.txt", "high\n")
    tasks.publish_release(task_agent, repository.url, "v0.2", "tides", "Second try", "Adds the tides.")
    (release,) = repository.get("/releases")
    kept = [release[key] for key in ("tag_name", "target_commitish", "name", "body", "prerelease", "draft")]
    assert kept == ["v0.2", "tides", "Second try", "Adds the tides.", True, False]
