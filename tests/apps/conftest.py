import pytest

from tests.apps.servers.gitea import Gitea, OldestGitea
from tests.apps.servers.jupyterlab import JupyterLab
from tests.apps.servers.server import PASSWORD, USER
from tests.apps.servers.streamlit import Streamlit
from tests.apps.servers.wagtail import Wagtail
from tests.apps.task_agent import TaskAgent
from tests.apps.tasks import gitea as gitea_tasks
from tests.apps.tasks import wagtail as wagtail_tasks


@pytest.fixture(scope="session")
def servers():
    """Gives the server of a class, which is started when it is first asked for."""
    started = {}

    def server_of(kind):
        if kind not in started:
            started[kind] = kind()
        return started[kind]

    yield server_of
    for server in started.values():
        server.close()


@pytest.fixture
def gitea(servers, agent):
    return signed_in(servers(Gitea), agent, gitea_tasks.sign_in)


@pytest.fixture
def oldest_gitea(servers, agent):
    return signed_in(servers(OldestGitea), agent, gitea_tasks.sign_in)


@pytest.fixture
def wagtail(servers, agent):
    return signed_in(servers(Wagtail), agent, wagtail_tasks.sign_in)


@pytest.fixture
def jupyterlab(servers):
    yield servers(JupyterLab)
    servers(JupyterLab).end_kernels_and_terminals()


@pytest.fixture
def streamlit(servers):
    return servers(Streamlit)


def signed_in(server, agent, sign_in):
    """Signs each browser in once, outside any task's count: a person's browser is signed in already."""
    if agent not in server.signed_in:
        sign_in(TaskAgent(agent), server.url, USER, PASSWORD)
        server.signed_in.add(agent)
    return server


@pytest.fixture
def task_agent(agent, record_property):
    counted = TaskAgent(agent)
    yield counted
    record_property("figures", f"{len(counted.results):3} calls {counted.characters:7,} characters")


def pytest_terminal_summary(terminalreporter):
    reports = [
        entry for group in terminalreporter.stats.values() for entry in group if isinstance(entry, pytest.TestReport)
    ]
    outcomes = {report.nodeid: report.outcome for report in reports if report.when == "call"}
    rows = [
        f"{report.nodeid.removeprefix('tests/apps/'):88} {outcomes.get(report.nodeid, 'error'):6} {value}"
        for report in reports
        for name, value in report.user_properties
        if report.when == "teardown" and name == "figures"
    ]
    if rows:
        terminalreporter.section("real applications")
        terminalreporter.line("\n".join(rows))
