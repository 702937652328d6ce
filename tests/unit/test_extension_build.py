import posixpath
import re

import pytest

from bridge.extension.build import extension_files
from bridge.shared.families import FAMILIES
from bridge.shared.javascript import parser


@pytest.mark.parametrize("build", FAMILIES)
def test_page_code_is_shipped_only_as_two_scripts_with_the_family_s_own_platform(home, build):
    files = extension_files(build, home.settings)
    assert [name for name in files if name.startswith(("content/", "page/")) or name.endswith("/content.js")] == []
    linked = ("content.js", "hooks.js", "recorder.js", "recorder-hooks.js")
    assert not any(parser().parse(files[name]).root_node.has_error for name in linked)
    assert [family for family in FAMILIES if f"// platform/{family}/".encode() in files["content.js"]] == [build]


@pytest.mark.parametrize("build", FAMILIES)
def test_a_build_has_one_platform_and_every_module_that_it_imports(home, build):
    files = extension_files(build, home.settings)
    assert {name.split("/")[1] for name in files if re.match(r"platform/\w+/", name)} & set(FAMILIES) == {build}
    imported = {
        posixpath.normpath(posixpath.join(posixpath.dirname(name), path.decode()))
        for name, data in files.items()
        for path in re.findall(rb'^(?:import|export|\})[^"\n(=]*"(\.[^"]+)";$', data, re.MULTILINE)
    }
    assert f"platform/{build}/index.js" in imported
    assert imported - set(files) == set()
