from collections import Counter

import pytest

from bridge.extension_build import extension_files
from bridge.families import FAMILIES
from bridge.javascript import parser


@pytest.mark.parametrize("build", FAMILIES)
@pytest.mark.parametrize("script", ["content.js", "hooks.js"])
def test_joined_files_declare_no_function_twice(home, build, script):
    """The later one would silently replace the other."""
    scope = parser().parse(extension_files(build, home.settings)[script]).root_node.named_children[0]
    while scope.type != "statement_block":
        scope = scope.child_by_field_name("function") or scope.named_children[-1]
    functions = [node for node in scope.named_children if node.type.endswith("function_declaration")]
    names = Counter(node.child_by_field_name("name").text for node in functions)
    assert len(names) > 5
    assert [name for name, count in names.items() if count > 1] == []
