import os
from pathlib import Path

import pytest
from hypothesis import settings

# A first example may compile a kernel, so no deadline.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public benchmark data, with sat/ and cec2005/ in it."""
    folder = os.environ.get("AOS_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("the public benchmark data is not here: set AOS_DATA to its folder")
    return Path(folder).resolve()
