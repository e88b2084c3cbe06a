"""Simulated cycles of embryos on hg19, against a male reference."""

from dataclasses import replace

from cghdesk.engine.simulation import SINGLE_CELL, simulate
from tests.arrays import design
from tests.model.cases import HG19

EMBRYOS = {"preset": "single-cell", "sample.reference_sex": "male"}
BIOPSIES = EMBRYOS | {"preset": "biopsy"}
_ON_CLONES = replace(SINGLE_CELL, reference_sex="male", noise=0.12, wave=0.02, artefacts=0.07, compression=0.9)


def cycle(*changes, size=6, sexes=("female", "male"), **how):
    """E1, E2 and so on, on 3,000 clones. The first embryos have the lists of changes, and the rest none."""
    return {
        f"E{number + 1}": embryo(changes[number] if number < len(changes) else [], number, sex=sexes[number % 2], **how)
        for number in range(size)
    }


def embryo(changes, seed, **how):
    return simulate(design(3_000, "hg19"), HG19, changes, replace(_ON_CLONES, **how), seed)
