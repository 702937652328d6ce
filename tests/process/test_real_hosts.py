"""Each host's command line, configured by `setup --write`, does a task in Chromium."""

import base64
import io
import subprocess
from contextlib import closing
from urllib.parse import parse_qsl

import pytest
from PIL import Image

from bridge.tools.registry import listing
from tests.support.hosts import HOSTS
from tests.support.site import Response

FORM = """<body style="background: #00f"><form method=post action=/sent>
<label>Name <input name=name></label> <label><input type=checkbox name=news> News</label>
<label>Sizes <select multiple name=size><option>S<option>M<option>L</select></label> <button>Send</button></form>"""
FIELDS = [
    {"name": "Name", "value": "Zoë 🙂"},
    {"name": "News", "value": "true"},
    {"name": "Sizes", "values": ["S", "L"]},
]


@pytest.mark.long
@pytest.mark.timeout(400)
@pytest.mark.parametrize("host", HOSTS)
def test_a_host_lists_the_tools_fills_a_form_and_gets_a_screenshot(host, cli, site, display, proxy, cleanup):
    model_class, configure = HOSTS[host]
    model = cleanup.enter_context(closing(model_class()))
    command, variables = configure(cli.folder, model)
    cli.output("setup", "--host", host, "--write")
    cli.output("launch", "chrome", env=display.env)
    site.route("/sent", Response("<p>Thank you"))
    calls = [
        ("browser_open", {"url": site.page(FORM)}),
        ("browser_screenshot", {}),
        ("browser_fill_form", {"fields": FIELDS, "submit": True, "until": {"text": "Thank you"}}),
        ("browser_request_human", {"message": "Sign it", "timeoutMs": 8000}),
    ]
    model.will_call(calls)

    refusing = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), f"http://127.0.0.1:{proxy.server_address[1]}")
    env = cli.host_env | variables | refusing | {"NO_PROXY": "127.0.0.1"}
    (project := cli.folder / "project").mkdir()
    ran = subprocess.run(command, env=env, cwd=project, stdin=-3, capture_output=True, text=True, timeout=240)
    assert ran.returncode == 0 and "Done." in ran.stdout, ran.stdout + ran.stderr

    offered = {name[name.rindex("browser_") :]: schema for name, schema in model.offered().items()}
    assert offered.keys() == {tool["name"] for tool in listing()}
    assert offered["browser_fill_form"]["properties"]["fields"]["items"]["properties"]["value"]["type"] == "string"
    opened, _, filled, asked = model.told(len(calls))
    assert "checkbox" in opened and "Thank you" in filled
    (sent,) = site.seen("/sent")
    assert parse_qsl(sent.body.decode()) == [("name", "Zoë 🙂"), ("news", "on"), ("size", "S"), ("size", "L")]
    (image,) = [Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB") for data in model.images()]
    assert image.getpixel((image.width // 2, image.height // 2)) == pytest.approx((0, 0, 255), abs=8)
    # Nobody is there, and the host must not answer in their place.
    assert "still waiting" in asked
    assert proxy.requests == []
