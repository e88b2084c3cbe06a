"""Affymetrix's text exports and CYCHP files."""

import gzip
import math

import numpy as np
import pytest

from cghdesk.formats.text import limits
from cghdesk.workflow.importing.items import Imported
from tests.formats.alleles.markers import (
    COPY_NUMBER,
    COUNT,
    GENOTYPE,
    LRR,
    MARKERS,
    NAMES,
    SHARE,
    assert_is_the_array,
    cychp,
    probes_of,
)
from tests.formats.readers.samples import imported, outcomes, refusal, text, write

CALLS = {
    "Index": list(range(COUNT)),
    "Call": [(6, 8, 7)[genotype] for genotype in GENOTYPE],
    "ASignal": (1000 * (1 - SHARE)).tolist(),
    "BSignal": (1000 * SHARE).tolist(),
}
FILE = cychp({"ProbeSets/CopyNumber": COPY_NUMBER, "Genotyping/Calls": CALLS})


def test_a_genotype_export_of_chas(tmp_path):
    file = text(
        ["# CHP File: C:\\private\\a.cychp"],
        ["# Array Type Name: CytoScanHD_Array"],
        ["# UCSC Genomic Version: hg19"],
        ["Probe Set ID", "Call Codes", "Confidence", "Signal A", "Signal B", "Chromosome", "Chromosomal Position"],
        *([name, call, 0, 1000 * (1 - share), 1000 * share, chrom, at] for name, chrom, at, call, _, share in MARKERS),
    )
    probes = probes_of(tmp_path, file)
    assert_is_the_array(probes, has_ratios=False)
    assert (probes.source.build, probes.source.design) == ("hg19", "CytoScanHD_Array")
    assert "private" not in repr(probes.source)


@pytest.mark.parametrize("form", ["{} ({}.cyhd.cychp)", "{}..{}.cyhd.cychp."])
def test_a_probe_export_of_several_samples(tmp_path, form):
    measures = ("Log2Ratio", "WeightedLog2Ratio", "AllelicDifference")
    titles = [form.format(measure, sample) for sample in ("Anna", "Ben") for measure in measures]
    rows = (
        [name, 24 if chrom == "X" else chrom, at, lrr, 0, 1 - 2 * share, -lrr, 0, "nan"]
        for name, chrom, at, _, lrr, share in MARKERS
    )
    anna, ben = imported(write(tmp_path, {"a.txt": text(["ProbeSetName", "Chromosome", "Position", *titles], *rows)}))
    assert (anna.name, ben.name) == ("Anna", "Ben")
    assert anna.probes.design.chromosomes == ("chr1", "chr7", "chrX")
    assert np.allclose(anna.probes.alleles.difference, 1 - 2 * SHARE) and anna.probes.alleles.share is None
    assert np.allclose(ben.probes.log2, -LRR) and ben.probes.alleles is None
    assert "Ben" not in repr(anna.probes.source)


def test_an_export_of_segments_is_refused(tmp_path):
    file = text("#%affymetrix-array-type=CytoScanHD_Array", "SegmentID Chromosome StartPosition State", "1 1 500 3")
    assert "without a row of values for each marker" in refusal(write(tmp_path, {"a.txt": file}))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_cychp_gives_shares_from_its_signals(tmp_path, pack):
    write(tmp_path, {"a.cychp": pack(FILE)})
    (sample,) = imported([tmp_path])
    assert_is_the_array(sample.probes)
    assert sample.probes.design.name.tolist() == [name.encode() for name in NAMES]
    assert sample.genome == "hg19" and "private" not in repr(sample.probes.source)


@pytest.mark.parametrize("has_shares", [True, False])
def test_a_newer_one_names_its_snps_and_may_give_their_shares(tmp_path, has_shares):
    snps = slice(None, 0, -1)  # the first marker is none
    shares = (1 - SHARE if has_shares else SHARE * math.nan).tolist()
    allelic = {"ProbeSetName": NAMES, "AllelicDifference": (1 - 2 * SHARE).tolist(), "BAF": shares}
    calls = CALLS | {"Index": [0] * COUNT, "ProbeSetName": NAMES}
    file = cychp(
        {
            "ProbeSets/CopyNumber": COPY_NUMBER,
            "ProbeSets/AllelicData": {title: cells[snps] for title, cells in allelic.items()},
            "Genotyping/Calls": {title: cells[snps] for title, cells in calls.items()},
        }
    )
    alleles = probes_of(tmp_path, file).alleles
    assert np.allclose(alleles.share, [math.nan, *(1 - SHARE if has_shares else SHARE)[1:]], equal_nan=True)
    assert np.allclose(alleles.difference, [math.nan, *(1 - 2 * SHARE)[1:]], equal_nan=True)
    assert alleles.genotype.tolist() == [-1, *GENOTYPE[1:]]


def test_its_own_names_of_the_chromosomes_hold(tmp_path):
    summary = {"Chromosome": [24], "Display": ["9"]}
    file = cychp({"Chromosomes/Summary": summary, "ProbeSets/CopyNumber": COPY_NUMBER | {"Position": [5] * COUNT}})
    assert probes_of(tmp_path, file).design.chromosomes == ("chr1", "chr7", "chr9")


def test_another_binary_file_of_affymetrix_is_refused(tmp_path):
    file = cychp({"Default Group/Intensity": {"Intensity": [1.0, 2.0]}})
    assert "no CYCHP" in refusal(write(tmp_path, {"a.CEL": file}))


def test_one_that_is_cut_anywhere_is_refused(tmp_path):
    for size in range(8, len(FILE), 61):
        assert "damaged or cut short" in refusal(write(tmp_path, {"a.cychp": FILE[:size]}))


def test_damage_is_never_a_fault_of_the_program(tmp_path, caplog):
    random = np.random.default_rng(3)
    for _ in range(300):
        file = bytearray(FILE)
        file[random.integers(2, 600)] = random.integers(256)
        (outcome,) = outcomes(write(tmp_path, {"a.cychp": bytes(file)}))
        assert isinstance(outcome, Imported) or "fault in cghdesk" not in outcome.message
    assert not caplog.text


def test_the_limit_on_probes_holds(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_PROBES", COUNT - 1)
    assert "probes a file" in refusal(write(tmp_path, {"a.cychp": FILE}))
