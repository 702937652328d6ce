import subprocess
from functools import cache

import pytest

BUILD = """require("esbuild").buildSync({
    entryPoints: [process.argv[1]], outdir: process.argv[2], bundle: true, minify: true, jsx: "automatic",
    loader: {".ttf": "dataurl"}, logLevel: "error" })"""


@pytest.fixture(scope="session")
def bundle(tmp_path_factory):
    """Gives the HTML of a page that runs a source file, with all that it imports."""

    @cache
    def build(source):
        folder = tmp_path_factory.mktemp(source.stem)
        subprocess.run(["node", "-e", BUILD, source, folder], cwd=source.parent, check=True)
        style = "".join(path.read_text("utf-8") for path in folder.glob("*.css"))
        script = (folder / f"{source.stem}.js").read_text("utf-8")
        return f"<style>{style}</style><div id=app></div><script>{script}</script>"

    return build
