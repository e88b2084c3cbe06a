import subprocess
import sys


def test_the_genome_manager_loads_no_heavy_library():
    """The window imports it at start."""
    script = "import sys, cghdesk.workflow.genomes.download; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, text=True).stdout.split()
    assert "cghdesk.workflow.genomes.install" in loaded
    assert not {"numba", "pandas", "scipy", "bs4", "truststore"} & set(loaded)
