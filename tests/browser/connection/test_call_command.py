"""`browser-bridge call`, against a real page."""

import json

from PIL import Image


def test_call_keeps_a_named_session_saves_images_and_sends_no_escapes(environment, site, tmp_path):
    def call(tool, session="shell", **arguments):
        options = {"input": json.dumps(arguments), "env": {"TMPDIR": str(tmp_path)}}
        return environment.home.run("call", tool, "-", "--session", session, **options)

    try:
        opened = call("browser_open", url=site.page("<title>a\x1b[2J</title><p>b\x1b]0;x\x07 é"))
        assert "shell" in [session["label"] for session in environment.home.status()["sessions"]]
        read = call("read")
        assert "é" in read.stdout and not {"\x1b", "\x07"} & set(opened.stdout + read.stdout)
        printed = call("run", code=r'console.log("\x1b[2J\x9b")')
        assert printed.stdout == "\\u001b[2J\\u009b\n"

        refused = call("snapshot", session="other", tabId=int(opened.stdout.split()[1]))
        assert (refused.returncode, refused.stdout) == (1, "") and refused.stderr.startswith("tab_owned:")

        with Image.open(call("screenshot").stdout.rpartition("image: ")[2].strip()) as image:
            assert image.format == "JPEG"
    finally:
        call("close")
