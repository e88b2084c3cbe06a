"""Runs ASCAT and plink (`apt-get install r-other-ascat plink1.9`)."""

import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from cghdesk.model.chromosomes import short
from cghdesk.model.regions import Region
from tests.benchmarks.peers.dnacopy import rscript


@dataclass(frozen=True)
class AscatFit:
    purity: float
    states: dict  # the minor and major copies of most of each chromosome
    seconds: float


def _chromosomes(design):
    return np.repeat([short(chrom) for chrom in design.chromosomes], np.diff(design.offsets))


def ascat(tumour, normal):
    """With the matched normal, as ASCAT does best."""
    design = tumour.design
    with tempfile.TemporaryDirectory() as folder:
        for who, probes in (("tumour", tumour), ("normal", normal)):
            for what, values in (("lrr", probes.log2), ("baf", probes.alleles.share)):
                table = pd.DataFrame({"chrs": _chromosomes(design), "pos": design.start + 1, "sample": values})
                table.rename(index="m{}".format).to_csv(Path(folder, f"{who}_{what}.tsv"), sep="\t", na_rep="NA")
        rscript("ascat.R", folder)
        found = pd.read_csv(Path(folder, "ascat.tsv"), sep="\t")
    states = {}
    for chrom, segments in found.dropna(subset="chr").groupby("chr"):
        bases = (segments.endpos - segments.startpos).groupby([segments.nMinor, segments.nMajor]).sum()
        states[f"chr{chrom}"] = tuple(map(int, bases.idxmax()))
    return AscatFit(float(found.purity[0]), states, float(found.seconds[0]))


def plink_runs(probes):
    """On the autosomes, with the defaults of `--homozyg`."""
    design = probes.design
    rows = np.flatnonzero(design.autosomal)
    calls = np.array(["A A", "A B", "B B", "0 0"])[probes.alleles.genotype[rows]]
    markers = zip(_chromosomes(design)[rows], rows, design.start[rows] + 1, calls, strict=True)
    with tempfile.TemporaryDirectory() as folder:
        stem = Path(folder, "one")
        stem.with_suffix(".tped").write_text("".join(f"{c} m{row} 0 {at} {call}\n" for c, row, at, call in markers))
        stem.with_suffix(".tfam").write_text("one one 0 0 0 -9\n")
        command = ["plink1.9", "--tfile", stem, "--homozyg", "--out", stem]
        subprocess.run(command, check=True, capture_output=True)
        runs = pd.read_csv(stem.with_suffix(".hom"), sep=r"\s+")
    return [Region(f"chr{run.CHR}", run.POS1 - 1, run.POS2) for run in runs.itertuples()]
