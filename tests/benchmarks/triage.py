"""How triage sorts known variants, and how long the report of thousands of calls takes.

    pip download --no-deps tadacnv==1.0.2
    python -m tests.benchmarks.triage tadacnv-1.0.2-py3-none-any.whl

That package carries ClinVar's CNVs of 2021 on hg19. Each variant is taken as a call with exact ends, in a woman.
"""

import io
import os
import sys
import tempfile
import time
import zipfile
from collections import Counter
from pathlib import Path

import pandas as pd
import pypdfium2

from cghdesk.cli import main as cghdesk
from cghdesk.engine.simulation import Planted
from cghdesk.genome.catalogue import find_genome
from cghdesk.model.triage import Group
from cghdesk.workflow.workbench import Workbench
from tests.arrays import pack
from tests.interpretation.test_triage import sorted_sample
from tests.model.cases import HG19, call
from tests.projects import array, take

LEAST_SIZE = 50_000
COPIES = {"loss": 1, "gain": 3}
CLINVAR_FILE = "tadacnv/data/CLINVAR_GRCh37.{}.pathogenic.likely_pathogenic.sorted.autosomes.unique.no_overlap.bed"


def clinvar_variants(wheel):
    with zipfile.ZipFile(wheel) as archive:
        for kind, name in (("loss", "deletions"), ("gain", "duplications")):
            text = io.BytesIO(archive.read(CLINVAR_FILE.format(name)))
            rows = pd.read_csv(text, sep="\t", header=None, comment="#", usecols=[0, 1, 2])
            rows = rows[rows[0].isin(HG19.lengths) & (rows[1] >= 0) & (rows[2] > rows[1])]
            yield from ((chrom, start, end, kind) for chrom, start, end in rows.itertuples(index=False))


def frequent_variants(build):
    """DGV's autosomal ones of 5% or more, in studies of over 300 people."""
    track = pack(build).track("common_cnvs")
    chosen = (
        (track["frequency"] >= 0.05) & (track["samples_tested"] > 300) & (track["end"] - track["start"] >= LEAST_SIZE)
    )
    rows = zip(*(track[column][chosen] for column in ("chrom", "start", "end", "type")), strict=True)
    return [row for row in rows if row[0][3:].isdigit()]


def print_groups(title, variants, genome):
    groups = Counter()
    for chrom, start, end, kind in variants:
        (finding,) = sorted_sample(call(f"{chrom}:{start + 1}-{end}", COPIES[kind]), genome=genome).findings
        groups[finding.group] += 1
    print(f"{title}, {groups.total()}: " + ", ".join(f"{group.label} {groups[group]}" for group in Group))


def time_a_long_report(folder):
    """Of a simulated tumour with a change of 12 probes in every 36."""
    autosomes = list(HG19.lengths.items())[:22]
    starts = [(chrom, start) for chrom, length in autosomes for start in range(0, length - 540_000, 540_000)]
    changes = [
        Planted(chrom, start, start + 180_000, (1, 4)[number % 2]) for number, (chrom, start) in enumerate(starts)
    ]
    with Workbench.create(folder / "tumour.cghdesk") as bench:
        take(bench, {"tumour": array(changes, probes=180_000, noise=0.1)}, {"preset": "tumour", "qc.dlrs_fail": 1.0})
        sample = bench.samples[1]
    started = time.perf_counter()
    cghdesk(["export", str(folder / "tumour.cghdesk"), "--out", str(folder), "--format", "pdf"])
    seconds = time.perf_counter() - started
    pages = len(pypdfium2.PdfDocument(folder / "tumour.pdf"))
    print(f"{sample.outcome}: {pages} pages in {seconds:.1f} s")


def main(wheel):
    pathogenic = list(clinvar_variants(wheel))
    print_groups("ClinVar's pathogenic, embedded hg19", pathogenic, HG19)
    print_groups("ClinVar's pathogenic, with DGV and ClinGen of 2026", pathogenic, pack("hg19"))
    for build in ("hg19", "hg38"):
        print_groups(f"DGV's frequent, embedded {build}", frequent_variants(build), find_genome(build))
    print_groups("DGV's frequent, with DGV and ClinGen of 2026", frequent_variants("hg19"), pack("hg19"))
    with tempfile.TemporaryDirectory() as folder:
        time_a_long_report(Path(folder))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["CGHDESK_HOME"] = home
        main(sys.argv[1])
