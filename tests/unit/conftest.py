import pytest


@pytest.fixture(scope="session")
def display():
    pytest.fail("tests/unit runs where no browser is installed. Move this test to tests/browser.")
