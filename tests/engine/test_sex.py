"""Every pairing of sexes, on simulated arrays."""

import re
from dataclasses import asdict, replace
from functools import cache

import numpy as np
import pytest

from cghdesk.engine.pseudoautosomal import sex_linked
from cghdesk.engine.simulation import SINGLE_CELL, Planted, whole_chromosome
from cghdesk.genome.catalogue import find_genome
from cghdesk.model.calls import CallType, Reason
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
    assert findings(as_stated) == expected
    # Without a build, the pseudo-autosomal regions are too unsure to settle a compressed XXX against XY.
    assert counts(as_stated) == expected or (karyotype, reference, compression, build) == ("XXX", "male", 0.7, "")
    assert as_stated.qc is QcStatus.PASS
    inferred = analyse(probes, genome).summary
    assert (inferred.pairing.sample, inferred.pairing.reference) == (sex, reference)
    assert (inferred.calls, inferred.zones) == (as_stated.calls, as_stated.zones)
    table = analyse(ratios(karyotype, reference, compression), genome, **stated(karyotype, reference)).summary
    found = [(call.chrom, call.copy_number) for call in (*table.calls, *table.possible)]
    assert set(counts(table)) <= set(expected) <= set(found)
    assert expected or not found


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


@pytest.mark.parametrize("cells", [0.2, 0.3, 0.5])
@pytest.mark.parametrize("with_par", [True, False])
def test_a_man_who_lacks_y_in_some_cells_is_not_taken_for_a_woman(cells, with_par, hg38):
    """Against a man, his Y lies where the unsteady background of two women may."""
    man = ratios("XY", "male")
    values = man.log2.copy()
    values[man.design.on(Y)] += np.log2(1 - 0.85 * cells)
    for region in (*hg38.pseudoautosomal(X), *hg38.pseudoautosomal(Y)):
        rows = man.design.within(region)
        values[rows] = man.log2[rows] + np.log2(1 - 0.85 * cells / 2) if with_par else np.nan
    pairing = analyse(with_values(man, values), hg38).summary.pairing
    assert pairing.sample in ("male", "unsure")
    assert pairing.reference in ("male", "unsure")


def without_y(probes, keep=0):
    values = probes.log2.copy()
    rows = probes.design.on(Y)
    values[rows.start + keep : rows.stop] = np.nan
    return with_values(probes, values)


@pytest.mark.parametrize("keep", [0, 2])
def test_without_y_a_male_cannot_be_told_from_monosomy_x(keep, hg38):
    probes = without_y(ratios("XY", "female"), keep)
    # The pseudo-autosomal regions would tell them apart too.
    on_x = probes.design.on(X)
    probes = with_values(
        probes,
        np.where(
            probes.design.autosomal | sex_linked(probes.design, X, hg38) | (np.arange(len(probes.log2)) >= on_x.stop),
            probes.log2,
            np.nan,
        ),
    )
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


def findings(summary):
    return [(call.chrom, call.copy_number) for call in (*summary.calls, *summary.possible)]


@pytest.mark.parametrize("reference", SEXES)
@pytest.mark.parametrize("start", [13_000_000, 22_000_000])
def test_a_man_who_lacks_a_part_of_y_is_male_with_that_loss(start, reference, hg38):
    loss = Planted(Y, start, 26_600_000, 0)
    probes = simulated([loss], sex="male", reference_sex=reference)
    if start < 15_000_000:
        # The simulator gives the pseudo-autosomal regions the copies that most of Y has.
        on_par = ~probes.design.autosomal & ~sex_linked(probes.design, X, hg38) & ~sex_linked(probes.design, Y, hg38)
        probes = replace(probes, flagged=on_par)
    summary = analyse(probes, hg38).summary
    assert (summary.pairing.sample, findings(summary)) == ("male", [(Y, 0)])
    assert summary.calls[0].reciprocal_overlap(loss) > 0.85


@pytest.mark.parametrize("reference", SEXES)
@pytest.mark.parametrize("said", ["auto", "female"])
def test_sry_in_a_female_is_called(said, reference, hg38):
    probes = simulated([Planted(Y, 0, 6_000_000, 1)], reference_sex=reference)
    summary = analyse(probes, hg38, sample__sex=said).summary
    assert (summary.pairing.sample, findings(summary), summary.qc) == ("female", [(Y, 1)], QcStatus.PASS)


def test_an_xx_male_is_no_sex_conflict(hg38):
    summary = analyse(simulated([Planted(Y, 0, 6_000_000, 1)], reference_sex="male"), hg38, sample__sex="male").summary
    assert (findings(summary), summary.qc) == ([(X, 2), (Y, 0)], QcStatus.PASS)


def test_y_in_some_cells_of_a_turner_patient_is_read_from_its_brightness(hg38):
    probes = simulated([whole_chromosome(hg38, X, 1), whole_chromosome(hg38, Y, 1, 0.25)])
    x, y = analyse(probes, hg38, sample__sex="female").summary.calls
    assert (x.copy_number, y.copy_number, y.mosaic_fraction) == (1, 1, pytest.approx(0.25, abs=0.1))


def test_a_mosaic_of_x_against_the_other_sex_is_no_poor_response(hg38):
    summary = analyse(simulated([whole_chromosome(hg38, X, 2, 0.4)], sex="male"), hg38).summary
    assert findings(summary) == [(X, 2)]
    assert summary.response.value > 0.85


def test_xxyy_against_a_female(hg38):
    probes = simulated([whole_chromosome(hg38, X, 2), whole_chromosome(hg38, Y, 2)], sex="male")
    assert findings(analyse(probes, hg38).summary) == [(X, 2), (Y, 2)]


def test_an_isochromosome_is_its_two_arms(hg38):
    arms = [Planted(X, 0, 60_000_000, 1), Planted(X, 60_000_000, hg38.lengths[X], 3)]
    for reference in SEXES:
        assert findings(analyse(simulated(arms, reference_sex=reference), hg38).summary) == [(X, 1), (X, 3)]


@pytest.mark.parametrize("said", ["auto", "male"])
def test_maternal_cells_in_a_male_fetus_are_held_for_review(said, hg38):
    mother = [whole_chromosome(hg38, X, 2, 0.2), whole_chromosome(hg38, Y, 0, 0.2)]
    summary = analyse(simulated(mother, sex="male", reference_sex="male"), hg38, sample__sex=said).summary
    [flag] = [flag for flag in summary.flags if flag.kind is FlagKind.MIXTURE]
    assert "maternal cell contamination" in flag.detail
    assert (summary.calls, summary.qc, summary.pairing.sample) == ((), QcStatus.REVIEW, "male")
    assert [call.reason for call in summary.possible] == [Reason.MIXTURE] * 2


@pytest.mark.parametrize(("copies", "reasons"), [(0.5, []), (1, [Reason.X_TRANSPOSED])])
def test_probes_of_y_that_also_bind_x_make_no_woman_male(copies, reasons, hg38):
    probes = simulated([Planted(Y, 3_200_000, 6_200_000, copies)], reference_sex="male")
    summary = analyse(probes, hg38).summary
    assert (summary.pairing.sample, summary.calls) == ("female", ())
    assert [call.reason for call in summary.possible] == reasons
    assert analyse(probes, hg38, sample__sex="male").summary.has_flag(FlagKind.SEX_CONFLICT)


@pytest.mark.parametrize(("said", "reference", "xy"), [("female", "male", 0.8), ("male", "female", 0.15)])
def test_a_stated_sex_hides_no_mixture_and_does_not_bend_its_share(said, reference, xy, hg38):
    cells = [whole_chromosome(hg38, X, 1, xy), whole_chromosome(hg38, Y, 1, xy)]
    probes = simulated(cells, reference_sex=reference)
    summary = analyse(probes, hg38, sample__sex=said, sample__reference_sex=reference).summary
    [flag] = [flag for flag in summary.flags if flag.kind is FlagKind.MIXTURE]
    assert int(re.search(r"(\d+)% of XY", flag.detail)[1]) == pytest.approx(100 * xy, abs=6)
    assert [call.mosaic_fraction for call in summary.possible] == pytest.approx([0.82] * 2, abs=0.08)


def test_a_tumours_single_x_is_not_two_pseudoautosomal_deletions(hg38):
    summary = analyse(array("X", "female"), hg38, preset="tumour").summary
    assert (summary.calls, summary.qc, summary.pairing.sample) == ((), QcStatus.REVIEW, "unsure")


@pytest.mark.parametrize("compression", [0.9, 1])
def test_several_mosaics_do_not_make_45x_read_as_no_x_or_no_shox(compression, hg38):
    mosaics = [Planted(chrom, 0, 45_000_000, 1, 0.7) for chrom in ("chr1", "chr5", "chr8", "chr9")]
    probes = simulated([whole_chromosome(hg38, X, 1), *mosaics], noise=0.1, compression=compression)
    summary = analyse(probes, hg38, sample__sex="female").summary
    assert [call.copy_number for call in (*summary.calls, *summary.possible) if call.chrom == X] == [1]


def test_the_uneven_brightness_of_a_few_probes_does_not_hide_y_in_a_female(hg38):
    probes = simulated([Planted(Y, 9_000_000, 57_000_000, 1)], probes=1500, noise=0.05)
    on_y = probes.design.on(Y)
    test = probes.channels[0].signal.copy()
    brightness = np.resize([0.45, 1.8], on_y.stop - on_y.start)
    test[on_y] *= np.where(probes.design.start[on_y] > 9_000_000, brightness, 1)
    uneven = replace(probes, channels=(replace(probes.channels[0], signal=test), probes.channels[1]))
    assert [call.chrom for call in analyse(uneven, hg38, sample__sex="female").summary.calls] == [Y]


@pytest.mark.parametrize("end", [2_000_000, 8_000_000])
@pytest.mark.parametrize(("sex", "reference"), [("female", "male"), ("male", "female")])
def test_a_duplication_of_the_end_of_xp_is_no_third_sex_chromosome(sex, reference, end, hg38):
    changes = [Planted(X, 0, end, 3 if sex == "female" else 2)]
    summary = analyse(simulated(changes, sex=sex, reference_sex=reference, noise=0.1), hg38).summary
    findings = (*summary.calls, *summary.possible)
    assert (findings[0].start, findings[0].copy_number) == (pytest.approx(0, abs=2e5), 3)
    assert (findings[-1].chrom, findings[-1].end) == (X, pytest.approx(end, abs=2e5))


@pytest.mark.parametrize("reference", SEXES)
def test_a_triploid_with_xyy_is_held_for_review(reference, hg38):
    copies = [Planted(X, 2_781_479, 155_701_382, 2 / 3), Planted(Y, 2_781_479, 56_887_902, 4 / 3)]
    probes = simulated(copies, sex="male", reference_sex=reference, compression=0.88)
    summary = analyse(probes, hg38, sample__sex="male").summary
    assert [flag.qc for flag in summary.flags if "triploid with XYY" in flag.detail] == [QcStatus.REVIEW]


def test_a_loss_of_yq_in_most_cells_is_possible_against_a_female(hg38):
    change = Planted(Y, 12_000_000, 56_887_902, 0, 0.6)
    summary = analyse(simulated([change], sex="male"), hg38).summary
    [found] = [call for call in summary.possible if call.chrom == Y]
    assert (found.copy_number, found.start) == (0, pytest.approx(change.start, abs=1e6))


def test_a_fifth_of_cells_with_y_shows_in_the_ratios_of_a_45x(hg38):
    probes = ratios(karyotype="X", reference="female")
    with_y = np.where(sex_linked(probes.design, Y, hg38), probes.log2 + 0.8, probes.log2)
    summary = analyse(with_values(probes, with_y), hg38, **stated("X", "female")).summary
    assert [call.chrom for call in (*summary.calls, *summary.possible)] == [X, Y]


@pytest.mark.parametrize(("x_level", "y_level", "is_held"), [(0.47, -0.68, True), (0.6, -1.5, False)])
def test_half_xy_cells_against_a_male_are_no_normal_woman_on_a_poor_array(x_level, y_level, is_held, hg38):
    """The second is a normal woman on a poor array, whose Y lies too low for such a mixture."""
    probes = ratios("XY", "male")
    values = probes.log2 + x_level * sex_linked(probes.design, X, hg38) + y_level * sex_linked(probes.design, Y, hg38)
    summary = analyse(with_values(probes, values), hg38, sample__sex="female", sample__reference_sex="male").summary
    assert (summary.calls, bool(summary.possible), summary.has_flag(FlagKind.MIXTURE)) == ((), is_held, is_held)


@pytest.mark.parametrize("reference", SEXES)
@pytest.mark.parametrize(("sex", "copies"), [("male", 0), ("female", 0), ("male", 4), ("female", 5)])
def test_no_x_and_many_are_counted(sex, copies, reference, hg38):
    probes = simulated([whole_chromosome(hg38, X, copies)], 1, sex=sex, reference_sex=reference)
    summary = analyse(probes, hg38).summary
    (call,) = summary.calls
    assert (call.chrom, call.whole_chromosome, call.copy_number) == (X, True, copies)
    assert call.type is not CallType.AMPLIFICATION
    assert (summary.pairing.sample, summary.pairing.reference, summary.qc) == (sex, reference, QcStatus.PASS)


@pytest.mark.parametrize("reference", SEXES)
def test_y_is_not_wholly_lost_while_sry_is_there(reference, hg38):
    lost = Planted(Y, 3_300_000, hg38.lengths[Y], 0)
    probes = simulated([whole_chromosome(hg38, X, 2), lost], 0, 60_000, sex="male", reference_sex=reference)
    summary = analyse(probes, hg38, **stated("XY", reference)).summary
    (on_y,) = [call for call in summary.calls if call.chrom == Y]
    assert (on_y.copy_number, on_y.whole_chromosome) == (0, False)
    assert on_y.start == pytest.approx(lost.start, abs=100_000)


@pytest.mark.parametrize("copies", [2, 3])
def test_a_gain_of_the_short_arm_of_y_is_shown_against_a_woman(copies, hg38):
    gained = Planted(Y, 2_700_000, 10_300_000, copies)
    summary = analyse(array("XY", "female", more=(gained,)), hg38).summary
    (finding,) = summary.calls + summary.possible
    assert (finding.copy_number, finding.reciprocal_overlap(gained) > 0.8) == (copies, True)
