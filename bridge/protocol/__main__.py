"""`python -m bridge.protocol`: writes the JavaScript types again."""

from bridge.protocol.typescript import DECLARATIONS_FILE, declarations

DECLARATIONS_FILE.write_text(declarations(), encoding="utf-8", newline="\n")
