"""The protocol is declared once, in Python."""

from bridge.protocol.typescript import DECLARATIONS_FILE, declarations


def test_the_javascript_types_are_those_of_the_python_declarations():
    assert DECLARATIONS_FILE.read_text(encoding="utf-8") == declarations(), "run `python -m bridge.protocol`"


def test_optional_fields_unions_and_generics_carry_over():
    text = declarations()
    assert "  click: { args: ClickArgs; result: ActionResult<void> };" in text
    assert "  has?: LocatorStep[];" in text
    assert "  chain: [string, string][];" in text
    assert "  parts: (string | SnapshotFrame)[];" in text
    assert "  ref?: number;" in text.partition("export type Target =")[2].partition("}")[0]
    assert '"script_error" | "internal"' in text
