import pytest

from cghdesk.workflow.genomes.install import install_files
from tests.genome.packs import SIZES, save


@pytest.fixture
def install(tmp_path):
    """Installs files, given by name and content."""

    def run(name, files, **options):
        return install_files(name, [save(tmp_path / file, content) for file, content in files.items()], **options)

    return run


@pytest.fixture
def toy(install):
    return install("toy", {"toy.chrom.sizes": SIZES})
