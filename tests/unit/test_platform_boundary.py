"""What Biome's import rules cannot see: types that are imported in comments, and the debugger's methods."""

import re

from bridge.extension.build import SOURCE


def files_matching(folder, pattern):
    paths = [path for path in (SOURCE / folder).rglob("*") if path.suffix in (".js", ".ts")]
    assert paths
    return [path.relative_to(SOURCE).as_posix() for path in paths if re.search(pattern, path.read_text("utf-8"))]


def test_the_platform_imports_no_type_of_the_background():
    assert not files_matching("platform", r'"[./]+/background/')


def test_only_chromes_platform_uses_the_debugger():
    users = files_matching(".", r"\b(chrome|api)\.debugger\b|\bcdp\(")
    assert users
    assert all(path.startswith("platform/chrome/") for path in users), users
