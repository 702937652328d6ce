import pytest

# Firefox has DOM input alone, so it runs once.
every_input = pytest.mark.parametrize(("family", "mode"), [("chrome", "trusted"), ("chrome", "dom"), ("firefox", "auto")])
