import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from cghdesk.workflow.workbench import Workbench
from tests.laboratories import Lab
from tests.postgres import PROGRAMS, WITHOUT_SERVER, running_server

pytest_plugins = ["tests.skip_summary"]

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Each test has a home of its own, but they share the compiled kernels.
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(tempfile.gettempdir()) / "cghdesk-test-kernels"))
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory, monkeypatch):
    """No test sees or changes the real user's genomes and preferences."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CGHDESK_HOME", str(home))
    return home


@pytest.fixture
def bench(tmp_path):
    with Workbench.create(tmp_path / "lab.cghdesk") as bench:
        yield bench


@pytest.fixture(scope="session")
def server():
    if not os.environ.get(PROGRAMS):
        pytest.skip(WITHOUT_SERVER)
    with running_server() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def lab(request, tmp_path):
    """An empty laboratory on each engine, which is the one in use."""
    if request.param == "sqlite":
        lab = Lab(str(tmp_path / "cases.sqlite"))
    else:
        server = request.getfixturevalue("server")
        lab = Lab(server.new_database(), server)
    yield lab
    lab.close()
