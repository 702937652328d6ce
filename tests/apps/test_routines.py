"""Each task is done once and saved, and its routine is run with other arguments."""

import os
import time
from contextlib import contextmanager
from statistics import median

import pytest

from mcp_client.routines import store
from mcp_client.routines.exporting.program import export_routine
from tests.apps.routines import gitea as gitea_cases
from tests.apps.routines import jupyterlab, streamlit, wagtail
from tests.apps.servers.jupyterlab import JupyterLab
from tests.apps.task_agent import TaskAgent

pytestmark = [pytest.mark.apps, pytest.mark.long, pytest.mark.timeout(900)]

RUNS = int(os.environ.get("ROUTINE_RUNS", "10"))
APPLICATIONS = {"gitea": gitea_cases, "jupyterlab": jupyterlab, "streamlit": streamlit, "wagtail": wagtail}
CASES = [
    pytest.param(name, case, id=f"{name}-{case.__name__}")
    for name, module in APPLICATIONS.items()
    for case in module.CASES
]
# Their exports end in an error, as a locator finds no element or several, or a step comes before the page is ready.
NEED_EDITING = {
    "gitea-issue_with_labels",
    "jupyterlab-markdown_and_deletion",
    "streamlit-data_editor",
    "streamlit-form",
    "wagtail-add_blocks",
}
TIMED = [one for one in CASES if one.id not in NEED_EDITING]
TURNS = int(os.environ.get("ROUTINE_TURNS", "2"))


def close(agent, server):
    agent.call("close")
    if isinstance(server, JupyterLab):
        server.end_kernels_and_terminals()


def save(agent, case, server, files, **more_params):
    with contextmanager(case)(server, 0, files) as (params, do):
        do(TaskAgent(agent))
    print(agent.call("routine", action="save", name="task", params=params | more_params))
    print((agent.home.path / ".local/routines/task.json").read_text())
    close(agent, server)


def replay(agent, case, server, run, files, **more_args):
    """Its result, and the seconds that it took."""
    with contextmanager(case)(server, run, files) as (args, _):
        began = time.monotonic()
        result = agent.call("routine", action="run", name="task", args=args | more_args)
        seconds = time.monotonic() - began
        print(result)
    close(agent, server)
    return result, seconds


def run_script(agent, case, server, run, files):
    """The seconds that the same steps take as the script that `routine export` writes."""
    routine = store.load(agent.home.path / ".local/routines/task.json")
    with contextmanager(case)(server, run, files) as (args, _):
        code, _ = export_routine("task", routine, "js", {name: str(value) for name, value in args.items()})
        print(code)
        agent.call("run", code="1")
        began = time.monotonic()
        agent.call("run", code=f"{{\n{code}\n}}", timeoutMs=120_000)
        seconds = time.monotonic() - began
    close(agent, server)
    return seconds


@pytest.mark.parametrize(("application", "case"), CASES)
def test_replay(agent, application, case, request, tmp_path, record_property):
    server = request.getfixturevalue(application)
    save(agent, case, server, tmp_path)
    results, seconds = [], []
    for run in range(1, RUNS + 1):
        result, took = replay(agent, case, server, run, tmp_path)
        results.append(result)
        seconds.append(took)
    longest = max(map(len, results))
    record_property("figures", f"{RUNS} runs, median {median(seconds):4.1f} s, at most {longest} characters")
    assert longest < 500
    assert not [result for result in results if "mended" in result], "the application has not changed"


@pytest.mark.parametrize(("application", "case"), TIMED)
def test_time_beside_a_script(agent, application, case, request, tmp_path, record_property):
    """They take turns, so that both meet the same load. The ratio is reported, and decides nothing."""
    server = request.getfixturevalue(application)
    save(agent, case, server, tmp_path)
    ratios = [
        replay(agent, case, server, 2 * turn + 1, tmp_path)[1] / run_script(agent, case, server, 2 * turn + 2, tmp_path)
        for turn in range(TURNS)
    ]
    record_property("figures", f"routine / script {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")


@pytest.mark.parametrize("case", gitea_cases.CASES)
def test_another_release(agent, gitea, oldest_gitea, case, tmp_path, record_property):
    """Saved in the newest Gitea that conda-forge has, and run in the oldest."""
    save(agent, case, gitea, tmp_path, site=gitea.url)
    result, _ = replay(agent, case, oldest_gitea, 1, tmp_path, site=oldest_gitea.url)
    record_property("figures", "mended" if "mended" in result else "finished")
