import pytest

from cghdesk.interpretation.embryos import embryo_grid, embryo_samples
from cghdesk.model.probes import Source
from cghdesk.model.samples import Sample
from tests.model.cases import (
    DIGEORGE,
    HG19,
    NEVER_NORMAL,
    NOISY,
    call,
    case,
    changed,
    finding,
    signed_by,
    summary,
    without_result,
)


def embryo(sample):
    return embryo_grid([sample.sample], list(HG19.lengths))[0]


@pytest.mark.parametrize(
    ("sample", "result", "unusual"),
    [
        (case(), "euploid", {}),
        (case(finding(call("chr21", 3), "rejected"), sex="male", reference="male"), "euploid", {}),
        (case(call("chr21", 3), call(DIGEORGE)), "aneuploid", {"chr21": "gain", "chr22": "segmental loss"}),
        (case(call("chr4:1-900"), call("chr4:2001-3000", 3)), "segmental", {"chr4": "segmental gain and loss"}),
        (case(sex="unsure"), "review", {"chrX": "not assessed", "chrY": "not assessed"}),
        (without_result("failed"), "no result", dict.fromkeys(HG19.lengths, "no result")),
    ],
)
def test_the_embryo_grid(sample, result, unusual):
    found = embryo(sample)
    assert found.result == result
    assert {chrom: state for chrom, state in found.chromosomes.items() if state != "normal"} == unusual


@pytest.mark.parametrize("doubt", NEVER_NORMAL)
def test_a_doubtful_embryo_is_never_euploid(doubt):
    assert embryo(case(**NEVER_NORMAL[doubt])).result == (
        "no result" if doubt in ("failed QC", "sex conflict") else "review"
    )


def test_a_mosaic_embryo_is_noted():
    assert embryo(case(call("chr8", 3, mosaic_fraction=0.4))).note == "1 change; 8 mosaic in about 40% of cells"


def test_a_signed_embryo_keeps_the_verdict_that_was_signed():
    signed = signed_by(case(), "A. Analyst", "2026-01-05T09:00:00+00:00")
    assert embryo(changed(signed, summary=summary(metrics=NOISY))).result == "euploid"


def imported(preset, genome):
    return Sample(name=preset, source=Source("array.txt"), settings={"preset": preset}, genome=genome, design="60k")


CELL = imported("single-cell", "hg19")
BLOOD = imported("constitutional", "hg19")
CELL_ON_HG38 = imported("single-cell", "hg38")
UNREADABLE = without_result("failed").sample


@pytest.mark.parametrize(
    ("samples", "genome", "listed"),
    [
        pytest.param([BLOOD, CELL, CELL_ON_HG38], "hg19", [CELL], id="the single cells of the build"),
        pytest.param([BLOOD, CELL_ON_HG38], "hg19", [BLOOD], id="all of the build, if it has no single cell"),
        pytest.param([UNREADABLE, CELL], "hg19", [CELL, UNREADABLE], id="unreadable files come last"),
        pytest.param([UNREADABLE, CELL], "", [UNREADABLE], id="and only once"),
    ],
)
def test_which_samples_the_grid_lists(samples, genome, listed):
    assert embryo_samples(samples, genome) == listed
