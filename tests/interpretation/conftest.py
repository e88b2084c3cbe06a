import pytest

from cghdesk.genome.build import Genome
from tests.genome.packs import write_pack


@pytest.fixture
def small_pack(tmp_path):
    return lambda **tables: Genome(write_pack(tmp_path / "toy", **tables))
