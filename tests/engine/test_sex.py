"""Every pairing of sexes, on simulated arrays."""

import re
from dataclasses import asdict, replace
from functools import cache

import numpy as np
import pytest

from cghdesk.engine.pseudoautosomal import sex_linked
from cghdesk.engine.simulation import SINGLE_CELL, Planted, whole_chromosome
from cghdesk.genome.catalogue import find_genome
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.flags import FlagKind
from cghdesk.model.qc import QcStatus
from cghdesk.model.regions import Region
from tests.arrays import analyse, probes_of, ratios_of, simulated, with_values

KARYOTYPES = {  # the sex, and what is changed
    "XX": ("female", []),
    "XY": ("male", []),
    "X": ("female", [(X, 1)]),
    "XXX": ("female", [(X, 3)]),
    "XXY": ("male", [(X, 2)]),
    "XYY": ("male", [(Y, 2)]),
}
SEXES = ("female", "male")


@cache
def array(karyotype, reference, compression=1.0, more=(), bend=0.25):
    sex, changes = KARYOTYPES[karyotype]
    planted = [*(whole_chromosome(find_genome("hg38"), *change) for change in changes), *more]
    return simulated(planted, 1, 15_000, sex=sex, reference_sex=reference, compression=compression, dye_curve=bend)


def ratios(karyotype, reference, compression=1.0):
    """Tables of ratios come already normalized."""
    return ratios_of(array(karyotype, reference, compression, bend=0))


def stated(karyotype, reference):
    return {"sample__sex": KARYOTYPES[karyotype][0], "sample__reference_sex": reference}


def counts(summary):
    return [(call.chrom, call.copy_number) for call in summary.calls if call.whole_chromosome]


@pytest.mark.parametrize("karyotype", KARYOTYPES)
@pytest.mark.parametrize("reference", SEXES)
@pytest.mark.parametrize("compression", [1, 0.7])
@pytest.mark.parametrize("build", ["hg38", ""])
def test_the_table_of_pairings(karyotype, reference, compression, build):
    probes = array(karyotype, reference, compression)
    genome = find_genome(build)
    sex, expected = KARYOTYPES[karyotype]
    as_stated = analyse(probes, genome, **stated(karyotype, reference)).summary
    if (karyotype, reference, build) == ("XYY", "female", ""):
        # Only the pseudo-autosomal regions show this, and no build says where they end.
        assert as_stated.has_flag(FlagKind.Y_NOT_COUNTED)
        expected = []
    assert counts(as_stated) == expected
    assert len(as_stated.calls) == len(expected)
    assert as_stated.qc is QcStatus.PASS
    inferred = analyse(probes, genome).summary
    assert (inferred.pairing.sample, inferred.pairing.reference) == (sex, reference)
    assert (inferred.calls, inferred.zones) == (as_stated.calls, as_stated.zones)
    # A compressed XXX against XY has a normal female's X ratio. Without GC correction the two may not be told apart.
    if (karyotype, reference, compression, build) != ("XXX", "male", 0.7, ""):
        table = ratios(karyotype, reference, compression)
        assert counts(analyse(table, genome, **stated(karyotype, reference)).summary) == expected


@pytest.mark.parametrize("karyotype", KARYOTYPES)
@pytest.mark.parametrize("reference", SEXES)
def test_ratios_alone_give_the_right_sexes_or_none(karyotype, reference, hg38):
    summary = analyse(ratios(karyotype, reference), hg38).summary
    sex, expected = KARYOTYPES[karyotype]
    assert summary.pairing.sample in (sex, "unsure")
    assert summary.pairing.reference in (reference, "unsure")
    assert summary.has_flag(FlagKind.SEX_NOT_ASSESSED) != summary.pairing.assessed
    assert counts(summary) == (expected if summary.pairing.assessed else [])
    assert summary.pairing.assessed or sex == reference
    assert expected or summary.calls == ()


def without_y(probes, keep=0):
    values = probes.log2.copy()
    rows = probes.design.on(Y)
    values[rows.start + keep : rows.stop] = np.nan
    return with_values(probes, values)


@pytest.mark.parametrize("keep", [0, 2])
def test_without_y_a_male_cannot_be_told_from_monosomy_x(keep, hg38):
    probes = without_y(ratios("XY", "female"), keep)
    unstated = analyse(probes, hg38).summary
    assert (unstated.calls, unstated.pairing.sample, unstated.has_flag(FlagKind.SEX_NOT_ASSESSED)) == (
        (),
        "unsure",
        True,
    )
    assert analyse(probes, hg38, **stated("XY", "female")).summary.calls == ()


def test_five_probes_on_y_are_enough(hg38):
    pairing = analyse(without_y(ratios("XY", "female"), 5), hg38).summary.pairing
    assert (pairing.sample, pairing.reference) == ("male", "female")


@pytest.mark.parametrize(("karyotype", "copies"), [("XX", 1), ("XX", 3), ("XY", 0), ("XY", 2)])
@pytest.mark.parametrize("reference", SEXES)
def test_a_change_on_x_is_counted_against_the_pairing(karyotype, copies, reference, hg38):
    change = Planted(X, 30_000_000, 36_000_000, copies)
    [call] = analyse(array(karyotype, reference, more=(change,)), hg38).summary.calls
    assert call.reciprocal_overlap(change) > 0.9
    assert (call.copy_number, call.normal_copies) == (copies, karyotype.count("X"))


def test_a_male_has_two_pseudoautosomal_copies(hg38):
    zones = analyse(array("XY", "female"), hg38).summary.zones
    first, rest = (next(z for z in zones if z.contains(Region(X, at, at + 1))) for at in (10**6, 10**7))
    assert (first.normal_copies, first.expected_log2) == (2, 0)
    assert (rest.normal_copies, rest.expected_log2) == (1, pytest.approx(-1, abs=0.1))


@pytest.mark.parametrize(("karyotype", "said"), [("XX", "male"), ("XY", "female"), ("X", "male")])
def test_a_wrong_sex_fails_the_sample(karyotype, said, hg38):
    summary = analyse(array(karyotype, "male"), hg38, sample__sex=said).summary
    assert (summary.has_flag(FlagKind.SEX_CONFLICT), summary.qc) == (True, QcStatus.FAIL)


def test_a_man_with_y_lost_in_some_cells_is_no_conflict(hg38):
    summary = analyse(array("XY", "male", more=(whole_chromosome(hg38, Y, 0, 0.4),)), hg38, sample__sex="male").summary
    assert counts(summary) == [(Y, 0)]
    assert summary.calls[0].mosaic_fraction == pytest.approx(0.4, abs=0.07)
    assert summary.qc is QcStatus.PASS


def test_a_mosaic_monosomy_x_is_called(hg38):
    [call] = analyse(array("XX", "female", more=(whole_chromosome(hg38, X, 1, 0.4),)), hg38).summary.calls
    assert (call.chrom, call.copy_number, call.mosaic_fraction) == (X, 1, pytest.approx(0.4, abs=0.07))


def test_a_tumour_has_one_sex_which_may_be_unsure(hg38):
    assert analyse(array("XX", "female"), hg38, preset="tumour").summary.pairing.sample == "female"
    lost = array("XY", "male", more=(whole_chromosome(hg38, Y, 0),))
    unsure = analyse(lost, hg38, preset="tumour").summary
    assert (unsure.pairing.sample, counts(unsure)) == ("unsure", [])
    as_stated = analyse(lost, hg38, preset="tumour", sample__sex="male").summary
    assert as_stated.pairing == replace(unsure.pairing, sample="male")
    assert counts(as_stated) == [(Y, 0)]
    assert not as_stated.has_flag(FlagKind.SEX_CONFLICT)


@pytest.mark.parametrize("karyotype", ["XX", "XY", "X", "XXY"])
@pytest.mark.parametrize("reference", SEXES)
def test_a_single_cells_x_is_counted_against_either_reference(karyotype, reference, hg38):
    sex, changes = KARYOTYPES[karyotype]
    how = asdict(SINGLE_CELL) | {"sex": sex, "reference_sex": reference, "artefacts": 0}
    probes = simulated([whole_chromosome(hg38, *change) for change in changes], **how)
    summary = analyse(probes, hg38, preset="single-cell", sample__reference_sex=reference).summary
    assert (summary.pairing.sample, counts(summary), len(summary.calls)) == (sex, changes, len(changes))


@pytest.mark.parametrize(("sex", "reference", "x", "y"), [("male", "female", -1, 3), ("female", "male", 1, -3)])
def test_probes_of_y_with_pseudoautosomal_positions_give_no_call(sex, reference, x, y, hg38):
    starts = {chrom: np.arange(20_000, length, 150_000) for chrom, length in hg38.lengths.items()}
    chroms = np.repeat(list(starts), [len(on) for on in starts.values()])
    probes = probes_of(chroms, np.concatenate(list(starts.values())), np.zeros(len(chroms)))
    values = np.random.default_rng(0).normal(0, 0.15, len(chroms))
    values[sex_linked(probes.design, X, hg38)] += x
    values[probes.design.on(Y)] += y
    summary = analyse(with_values(probes, values), hg38, sample__sex=sex, sample__reference_sex=reference).summary
    assert (summary.calls, summary.candidates) == ((), ())


def test_a_dye_curve_does_not_move_a_dim_y(hg38):
    summary = analyse(array("XY", "male", bend=0.6), hg38).summary
    assert (summary.pairing.sample, summary.calls) == ("male", ())
    assert abs(float(re.search(r"Y ratio (\S+),", summary.pairing.evidence)[1])) < 0.1
