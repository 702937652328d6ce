import base64
import hashlib
import json
import random
import threading

import psutil
import pytest

from tests.support.agent import ref_of
from tests.support.waiting import wait_until

# Sends each file to the server as the page got it.
SEND = """<script>
const send = (files) => [...files].forEach((file) =>
  fetch("/got?" + new URLSearchParams({name: file.name, type: file.type}), {method: "POST", body: file}));
const chooser = (how, multiple) => {
  const input = Object.assign(document.createElement("input"), {type: "file", multiple});
  input.onchange = () => send(input.files);
  how(input);
};
</script>"""
INPUT = '<input type=file id=file aria-label="File" onchange="send(this.files)" {}>'
BUTTON = '<button id=file onclick="{}">Attach</button>'
ZONE = (
    '<div id=file style="padding:40px" ondragover="event.preventDefault()"'
    ' ondrop="event.preventDefault(); send(event.dataTransfer.files)">Drop here</div>'
)
TARGETS = {
    "input": INPUT.format(""),
    "hidden input": INPUT.format("hidden"),
    "label": '<label id=file>Pick <input type=file hidden onchange="send(this.files)"></label>',
    "button for an input": '<input type=file id=i hidden onchange="send(this.files)">' + BUTTON.format("i.click()"),
    "input outside the document": BUTTON.format("chooser((input) => input.click())"),
    "dispatched click": BUTTON.format("chooser((input) => input.dispatchEvent(new MouseEvent('click')))"),
    "showPicker": BUTTON.format("chooser((input) => input.showPicker())"),
    "late chooser": BUTTON.format("fetch('/').then(() => chooser((input) => input.click()))"),
    "closed shadow root": "<p id=host></p>"
    + BUTTON.format("chooser((input) => { host.attachShadow({mode: 'closed'}).append(input); input.click() })"),
    "drop zone": ZONE,
    "text in a zone that takes the pointer from it": """<style>.over * { pointer-events: none }</style>
        <div id=row><span id=file>Coffee</span></div><script>
        ondragenter = () => row.classList.add("over");
        ondragover = (event) => event.target === row && event.preventDefault();
        ondragleave = (event) => event.target.classList.remove("over");
        ondrop = (event) => { event.preventDefault(); send(event.dataTransfer.files) }</script>""",
    "page that cancels every drag": '<div id=file onclick="chooser((input) => input.click())">Attach</div>'
    "<script>ondragover = ondrop = (event) => event.preventDefault()</script>",
}


def digest(data):
    return hashlib.sha256(data).hexdigest()


def received(site, count=1):
    wait_until(lambda: len(site.seen("/got")) >= count)
    return {one.query["name"]: (one.query["type"], digest(one.body)) for one in site.seen("/got")}


@pytest.fixture
def photo(tmp_path):
    path = tmp_path / "my 写真.png"
    path.write_bytes(random.Random(1).randbytes(70_001))
    return path


def expected(photo):
    return {photo.name: ("image/png", digest(photo.read_bytes()))}


@pytest.mark.parametrize("kind", TARGETS)
def test_every_kind_of_target_gets_the_file(agent, site, photo, kind):
    agent.open(site.page(SEND + TARGETS[kind]))
    result = agent.call("upload", selector="#file", files=[str(photo)])
    assert received(site) == expected(photo)
    assert f'"{photo.name}" (70001 bytes)' in result
    assert "chooser" not in result


@pytest.mark.parametrize("kind", ["input", "input outside the document", "drop zone"])
def test_in_a_frame_of_another_site(agent, site, photo, kind):
    inner = site.other.page(SEND + TARGETS[kind])
    agent.open(site.page(f'<iframe src="{inner}"></iframe>'), waitUntil="load")
    agent.call("upload", selector="iframe >>> #file", files=[str(photo)])
    assert received(site.other) == expected(photo)


@pytest.mark.only("chrome")
@pytest.mark.parametrize("kind", ["input outside the document", "showPicker"])
def test_without_the_debugger(agent, site, photo, kind):
    agent.open(site.page(SEND + TARGETS[kind]))
    agent.call("debugger", action="detach")
    agent.call("upload", selector="#file", files=[str(photo)])
    assert received(site) == expected(photo)


def test_several_files_in_a_form(agent, site, tmp_path):
    contents = {"empty.txt": b"", "a b.pdf": random.Random(2).randbytes(5_000_000), "данные.tar.gz": b"\0\xff"}
    for name, data in contents.items():
        (tmp_path / name).write_bytes(data)
    form = "<form method=post action=/form enctype=multipart/form-data>{}<button>Send</button></form>"
    site.page("done", "/form")
    agent.open(site.page(SEND + form.format(INPUT.format("multiple name=f"))))
    agent.call("upload", name="File", files=[str(tmp_path / name) for name in contents])
    types = ["text/plain", "application/pdf", "application/gzip"]
    assert received(site, 3) == {
        name: (kind, digest(data)) for (name, data), kind in zip(contents.items(), types, strict=True)
    }
    agent.call("click", name="Send")
    assert contents["a b.pdf"] in site.seen("/form")[0].body


@pytest.mark.parametrize("kind", ["input", "input outside the document"])
def test_a_click_reports_the_chooser_and_upload_answers_it(agent, site, photo, kind):
    agent.open(site.page(SEND + TARGETS[kind]))
    assert "no file chooser is open" in agent.fails("upload", files=[str(photo)])
    assert "opened a file chooser" in agent.call("click", selector="#file")
    agent.call("upload", files=[str(photo)])
    assert received(site) == expected(photo)


def test_scripts_get_the_chooser_by_ref(agent, site, photo):
    snapshot = agent.open(site.page(SEND + BUTTON.format("chooser((input) => input.click(), true)")))
    agent.call("file_chooser", action="arm")
    assert agent.json("file_chooser", action="status") is None
    agent.call("click", ref=ref_of(snapshot, "Attach"))
    chooser = agent.json("file_chooser", action="status")
    assert chooser["multiple"]
    agent.call("upload", ref=chooser["ref"], files=[str(photo)])
    assert received(site) == expected(photo)


def test_what_cannot_be_uploaded_leaves_the_page_alone(agent, new_agent, site, photo, tmp_path):
    agent.open(site.page(SEND + INPUT.format("") + "<input id=off type=file disabled>"))
    (tmp_path / "link.json").symlink_to(agent.home.config)
    for files, why in [
        ([photo, tmp_path / "missing"], "No such file"),
        ([tmp_path], "folder"),
        ([photo, photo], "takes one file"),
        ([agent.home.config], "private folders"),
        ([tmp_path / "link.json"], "private folders"),
        ([agent.home.path / "build/chrome/pairing.json"], "private folders"),
        (["a\0b"], "not a usable path"),
        ([], "no file was given"),
    ]:
        error = agent.fails("upload", selector="#file", files=list(map(str, files)))
        assert error.startswith("invalid_argument:")
        assert why in error
    assert agent.fails("upload", selector="#off", files=[str(photo)], timeoutMs=500).startswith("disabled:")
    limited = new_agent(env={"BROWSER_BRIDGE_FILE_ROOTS": json.dumps([str(tmp_path / "allowed")])})
    assert "outside `file_roots`" in limited.fails("upload", selector="#file", files=[str(photo)])
    assert agent.evaluate("file.files.length + off.files.length") == 0


def test_a_target_that_takes_no_files_is_an_error(agent, site, photo):
    agent.open(site.page("<p id=file>Only text</p>"))
    assert "takes no dropped files" in agent.fails("upload", selector="#file", files=[str(photo)])


def test_over_http_the_bridge_takes_bytes_and_opens_no_path(environment, site, photo):
    def call(tool, **arguments):
        return environment.home.http("POST", f"/v1/tools/browser_{tool}", json=arguments).json()

    call("open", url=site.page(SEND + INPUT.format("")))
    assert "opens no path" in call("upload", selector="#file", files=[str(photo)])["content"][0]["text"]
    content = {"name": photo.name, "type": "image/png", "data": base64.b64encode(photo.read_bytes()).decode()}
    assert call("upload", selector="#file", contents=[content | {"size": 80_000}])["isError"]
    assert not call("upload", selector="#file", contents=[content])["isError"]
    assert received(site) == expected(photo)
    call("close")


@pytest.mark.long
def test_200_megabytes_hardly_grow_the_bridge(agent, site, tmp_path):
    path = tmp_path / "large.bin"
    path.write_bytes(random.Random(3).randbytes(1_000_003) * 200)
    agent.open(site.page(SEND + INPUT.format("")))
    bridge = psutil.Process(agent.home.status()["pid"])
    sizes, done = [bridge.memory_info().rss], threading.Event()
    upload = agent.start("upload", selector="#file", files=[str(path)])
    upload.add_done_callback(lambda _: done.set())
    while not done.wait(0.05):
        sizes.append(bridge.memory_info().rss)
    assert not upload.result().is_error, upload.result()
    assert received(site) == {path.name: ("application/octet-stream", digest(path.read_bytes()))}
    assert max(sizes) - sizes[0] < 100_000_000
    path.unlink()


@pytest.mark.parametrize("where", ["app.addEventListener(type, stop)", "addEventListener(type, stop, true)"])
def test_a_guard_against_missed_drops_does_not_take_an_inputs_files(agent, site, photo, where):
    guard = f"const stop = (event) => event.preventDefault(); for (const type of ['dragover', 'drop']) {where}"
    agent.open(
        site.page(f"<div id=app><div id=pick>Choose<input id=f type=file hidden></div></div><script>{guard}</script>")
    )
    agent.call("upload", selector="#pick", files=[str(photo)])
    assert agent.evaluate("f.files[0]?.name") == photo.name


@pytest.mark.parametrize(
    ("accept", "noted"), [("", False), (".pdf, .TXT", False), ("text/*", False), (".pdf", True), ("image/*", True)]
)
def test_a_file_of_a_type_that_the_input_does_not_list_is_noted(agent, site, tmp_path, accept, noted):
    (tmp_path / "list.txt").write_text("tea")
    agent.open(site.page(f'<input id=field type=file accept="{accept}">'))
    result = agent.call("upload", selector="#field", files=[str(tmp_path / "list.txt")])
    assert ("other types of file" in result) == noted
    assert agent.evaluate("field.files[0].name") == "list.txt"


@pytest.mark.parametrize(("text", "taken"), [("tea", True), ("far too much tea", False)])
def test_a_file_that_the_page_drops_without_a_word_is_noted(agent, site, tmp_path, text, taken):
    (tmp_path / "list.txt").write_text(text)
    agent.open(
        site.page(
            """<input type=file aria-label=List onchange="if (files[0].size < 5) out.append('Kept')"><p id=out>"""
        )
    )
    result = agent.call("upload", name="List", files=[str(tmp_path / "list.txt")])
    assert ("has not reacted" not in result) == bool(agent.evaluate("out.textContent")) == taken


@pytest.mark.parametrize("multiple", ["", "multiple"])
def test_several_files_dropped_where_the_input_takes_one(agent, site, tmp_path, multiple):
    paths = [tmp_path / name for name in ("a.txt", "b.txt")]
    for path in paths:
        path.write_text("x")
    agent.open(site.page(SEND + ZONE.replace("Drop here", f"Drop here <input type=file hidden {multiple}>")))
    result = agent.call("upload", selector="#file", files=[str(path) for path in paths])
    assert ("takes one file" in result) == (not multiple)
    wait_until(lambda: len(site.seen("/got")) == 2)


def test_a_button_under_its_transparent_input(agent, site, tmp_path):
    (photo := tmp_path / "photo.txt").write_text("x")
    cover = "position:absolute; inset:0; width:100%; opacity:0"
    html = f"<span style='position:relative'><button>Upload</button><input id=file type=file style='{cover}'></span>"
    agent.open(site.page(html))
    agent.call("upload", name="Upload", files=[str(photo)])
    assert agent.evaluate("file.files[0].name") == "photo.txt"


def test_the_result_shows_what_the_server_said_of_a_file_or_that_it_is_pending(agent, site):
    site.route("/store", "Not a picture")
    agent.open(
        site.page("""<button onclick="file.click()">Image</button><p id=state></p><input type=file id=file hidden
        onchange="state.innerText = 'Sending'; fetch('/store').then(r => r.text()).then(t => state.innerText = t)">""")
    )
    result = agent.call("upload", name="Image", contents=[{"name": "a.txt", "data": "YQ=="}])
    assert "Not a picture" in result or "in flight" in result
