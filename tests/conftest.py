import gc

import pytest


@pytest.fixture(autouse=True, scope="session")
def rare_collections():
    """As the command has it: collecting garbage at the usual pace takes a large part of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000, 20, 100)
    yield
    gc.set_threshold(*usual)
