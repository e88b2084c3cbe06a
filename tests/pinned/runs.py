"""The runs whose results are pinned: every real array, and seeded simulations under every method.

Each run is a `cghdesk analyze` command, so a pin covers all that lies between a file and its tables.
"""

from dataclasses import dataclass

from cghdesk.engine.simulation import Planted
from tests.projects import GAIN, LOSS, array, cell, write_table
from tests.shared import shared


@dataclass(frozen=True)
class RealRun:
    files: str  # under ../shared/data, with spaces between them
    options: str = ""
    pack: str = ""  # under ../shared/genomes

    def arguments(self, folder):
        files = [shared(f"data/{name}") for name in self.files.split()]
        genome = ["--genome", shared(f"genomes/{self.pack}")] if self.pack else []
        return [*files, *genome, *self.options.split()]


@dataclass(frozen=True)
class SimulatedRun:
    make_arrays: object  # gives the arrays by name
    options: str = ""

    def arguments(self, folder):
        table = write_table(folder / "simulated.tsv", self.make_arrays())
        return [table, "--genome", "hg19", *self.options.split()]


def patients():
    trisomy_8 = Planted("chr8", 0, 146_364_022, 3, 0.3)
    faint_trisomy_12 = Planted("chr12", 0, 133_851_895, 3, 0.07)
    extra_x = Planted("chrX", 0, 155_270_560, 2)
    homozygous = Planted("chr9", 20_400_000, 23_900_000, 0)
    return {
        "normal female": array([], 1, 30_000),
        "male against female": array([], 2, 30_000, sex="male"),
        "loss and gain": array([LOSS, GAIN], 3, 30_000),
        "mosaics": array([trisomy_8, faint_trisomy_12], 4, 30_000),
        "xxy": array([extra_x], 5, 30_000, sex="male", reference_sex="male"),
        "homozygous": array([homozygous], 6, 30_000),
        "noisy": array([GAIN], 7, 30_000, noise=0.35),
        "too noisy": array([GAIN], 8, 30_000, noise=0.6),
    }


def tumour():
    changes = [
        Planted("chr1", 145_000_000, 249_000_000, 3, 0.45),
        Planted("chr7", 54_000_000, 57_000_000, 20, 0.8),
        Planted("chr9", 20_400_000, 23_900_000, 0, 0.8),
        Planted("chr10", 0, 135_534_747, 1, 0.8),
    ]
    return {"tumour": array(changes, 9, noise=0.19, dye_curve=0.4)}


def cells():
    shared_gain = Planted("chr4", 0, 28_000_000, 3)
    return {f"cell {number}": cell([shared_gain] if number < 2 else [], number) for number in range(6)}


TUMOUR = "--preset tumour"
RUNS = {
    "coriell": RealRun("GLAD/snijders_log2.tsv.gz", "--set import.position_unit=kb"),
    "leukaemia": RealRun("CGHnormaliter/Leukemia.txt.gz", TUMOUR),
    "wavy chr15": RealRun(
        "ArrayTV/agilent1M_chr15.tsv.gz", "--set import.value_scale=log2x1000 --set import.chromosome=15", "hg18"
    ),
    "glioblastoma": RealRun("Lai2005/GBM29_chr7_EGFR.tsv.gz Lai2005/GBM31_chr13.tsv.gz", TUMOUR),
    "agilent 44k": RealRun("PyCGH/test_agilent.txt.gz", pack="hg18"),
    "agilent 180k": RealRun("rCGH/Agilent4x180K.txt.bz2", TUMOUR),
    "agilent pair": RealRun("cghMCR/sample1.agi.gz cghMCR/sample2.agi.gz"),
    "tcga": RealRun("cghMCR/TCGA_GBM_log2.tsv.gz", f"{TUMOUR} --set import.invert=true", "hg18"),
    "genepix": RealRun(
        "snapCGH/10Mbslide28.gpr.gz snapCGH/10Mbslide29.gpr.gz snapCGH/cloneinfo.txt.gz",
        f"{TUMOUR} --set import.test_dye=cy3 --set import.position_unit=mb",
    ),
    "gradient slide": RealRun("MANOR/gradient_spots.tsv.gz MANOR/gradient_clones.tsv.gz", TUMOUR),
    "sproc": RealRun("aCGH/sprocCR40.txt.gz", TUMOUR),
    "cnvkit": RealRun("cnvkit/p2-20_1.cnr.gz", f"{TUMOUR} --genome hg19"),
    "igv": RealRun("igv/1klines.cn.gz"),
    "breast chr17": RealRun("copynumber/micma_244K_chr17.tsv.gz", TUMOUR),
    "breast bac": RealRun("tumours/horlings_breast_bac.tsv.gz", TUMOUR),
    "breast 244k": RealRun("tumours/sircoulomb_breast_244k_chr7-9.tsv.gz", TUMOUR, "hg18"),
    "lymphoma": RealRun("tumours/eide_lymphoma_bac.tsv.gz", TUMOUR),
    "healthy donors": RealRun("healthy_donors/log2.tsv.gz", "--genome hg19"),
    "simulated patients": SimulatedRun(patients),
    "simulated tumour": SimulatedRun(tumour, TUMOUR),
    "simulated cells": SimulatedRun(cells, "--preset single-cell --set sample.reference_sex=female"),
}

OTHER_METHODS = {
    "normalization": "median lowess cghnormaliter channel none",
    "gc": "weighted none",
    "segmentation": "cghss cghplotter cghseg haarseg gada",
    "calling": "published adaptive fixed",
}
for step, methods in OTHER_METHODS.items():
    for method in methods.split():
        RUNS[f"simulated tumour, {step} {method}"] = SimulatedRun(tumour, f"{TUMOUR} --set {step}.method={method}")
for variant in ("full", "CGACBS"):
    options = f"--preset single-cell --set channel_clone.variant={variant}"
    RUNS[f"simulated cells, {variant}"] = SimulatedRun(cells, options)
