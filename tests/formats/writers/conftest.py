from dataclasses import replace

import numpy as np
import pytest

from cghdesk.model.probes import Probes
from tests.arrays import analyse, noise_profile, planted, with_values
from tests.formats.writers.reading import exported
from tests.model.cases import HG19, case_of


@pytest.fixture(scope="session")
def probes() -> Probes:
    """Simulated, with a probe every 100 kb on 1 to 22, X and Y, given as 1 to 24.

    Chromosome 2 has a loss, probes 100 to 149 of chromosome 3 are missing, and one probe of chromosome 4 is wild.
    """
    made = planted(planted(noise_profile(24, 300), "chr2", 50, 40, -1), "chr4", 10, 1, 3)
    values = made.log2.copy()
    values[made.design.on("chr3")][100:150] = np.nan
    return with_values(made, values)


@pytest.fixture(scope="session")
def analysed(probes):
    """Analysed without a genome, in which most of these short chromosomes would count as no data."""
    result = analyse(probes, sample__sex="male", sample__reference_sex="male")
    result = replace(result, summary=replace(result.summary, genome=HG19.name, flags=()))
    return exported(case_of(result.summary), result)
