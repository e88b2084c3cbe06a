import pytest

from cghdesk.genome.catalogue import find_genome


@pytest.fixture(scope="session")
def hg38():
    return find_genome("hg38")
