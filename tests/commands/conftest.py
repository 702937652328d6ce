from contextlib import closing

import pytest

from tests.support.installation import Installation


@pytest.fixture
def cli(tmp_path):
    with closing(Installation(tmp_path)) as installation:
        yield installation
