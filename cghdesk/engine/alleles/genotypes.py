"""Counts of a sample's genotypes."""

import numpy as np

from cghdesk.model.probes import Genotype, Integers

LEAST_MARKERS = 600  # on the autosomes: fewer do not show where the bands lie
RARE = 0.05  # times as many as another genotype: so few are errors


def genotype_counts(genotype: Integers) -> list[int]:
    """Of AA, AB and BB."""
    counts: list[int] = np.bincount(genotype[genotype != Genotype.NO_CALL], minlength=3).tolist()
    return counts


def lists_variants(genotype: Integers) -> bool:
    """Whether the markers are only those at which this person differs from the reference, so that none is AA."""
    aa, _, bb = genotype_counts(genotype)
    return aa < RARE * bb
