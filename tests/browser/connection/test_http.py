import json
import re
import subprocess

from tests.support.home import ROOT


def test_the_documented_curl_example_opens_a_tab_in_its_own_session(environment, site, cleanup):
    home = environment.home
    cleanup.callback(home.http, "DELETE", "/v1/session?close=true", session="my-task")
    (example,) = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/http.md").read_text(), re.DOTALL)
    env = home.env | {"PORT": str(home.port), "TOKEN": home.token, "URL": site.page("<h1>By curl</h1>", path="/page")}
    answer = json.loads(subprocess.run(["sh", "-c", example], env=env, capture_output=True, check=True).stdout)
    assert answer["isError"] is False
    assert 'heading "By curl"' in answer["content"][0]["text"]
    assert len(site.seen("/page")) == 1

    def owners(session):
        rows = home.http("POST", "/v1/tools/browser_tabs", session=session).json()["content"][0]["text"]
        return [row["owner"] for row in json.loads(rows)]

    assert (owners("my-task"), owners("another")) == (["user", "you"], ["user"])
    assert "browser_open" in [tool["name"] for tool in home.http("GET", "/v1/tools").json()["tools"]]
