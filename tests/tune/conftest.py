import pytest
from tuning import Simulation


@pytest.fixture(scope="session")
def sim(tmp_path_factory):
    return Simulation(tmp_path_factory.mktemp("simulation"))
