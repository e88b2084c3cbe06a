"""A tumour's purity and allele-specific copies, on simulated SNP arrays."""

import pytest

from cghdesk.model.flags import FlagKind
from tests.arrays import analyse
from tests.snp_arrays import gamete, genotypes_in, hg19, mb, mosaic, snp_array, state_on, states

CHANGES = [(mb(7), 2, 1), (mb(8, 100), 3, 1), (mb(9, 20, 26), 0, 0), (mb(10), 0, 1), (mb(17, 0, 22), 2, 0)]
STATES = [
    ("7", "gain", 3, 1),
    ("8", "gain", 4, 1),
    ("9", "homozygous_loss", 0, 0),
    ("10", "loss", 1, 0),
    ("17", "loh", 2, 0),
]
DOUBLED = [(2, 2), (2, 1), (2, 0), (2, 2), (2, 1), (3, 1), (3, 2), (2, 1), (2, 0), (2, 2), (2, 2)] * 2


def germ_line():
    return gamete(0), gamete(1).with_alleles_of(gamete(0), mb(3, 10, 30))


def tumour(changes, purity, normal=None, **settings):
    probes = snp_array(*mosaic(*germ_line(), *((*change, purity) for change in changes)))
    return analyse(probes, hg19(), normal=normal, preset="tumour", **settings).summary


def genotypes(*sets):
    return genotypes_in(analyse(snp_array(*sets, seed=5), hg19()))


@pytest.mark.parametrize("purity", [0.3, 0.55, 0.8])
def test_the_alleles_settle_purity_and_copies(purity):
    summary = tumour(CHANGES, purity)
    assert summary.solution.purity == pytest.approx(purity, abs=0.03)
    assert states(call for call in summary.calls if call.tumour_share == 1) == STATES
    assert states(call for call in summary.calls if call.is_run) == [("3", "loh", 2, 0)]
    assert summary.qc == "pass"


def test_a_matched_normal_tells_an_inborn_run_from_loh_in_a_pure_tumour():
    assert states(tumour(CHANGES, 1).calls) == [("3", "loh", 2, 0), *STATES]
    assert states(tumour(CHANGES, 1, genotypes(*germ_line())).calls) == STATES


def test_among_many_inborn_runs_none_is_taken_for_a_pure_tumours_loh():
    runs = [mb(1, 20, 70), mb(2, 140, 200), mb(5, 0, 30), mb(7, 20, 50), mb(10, 20, 50)]
    sets = mosaic(gamete(0), gamete(1).with_alleles_of(gamete(0), *runs), (mb(7), 2, 1, 0.95), (mb(10), 0, 1, 0.95))
    calls = analyse(snp_array(*sets), hg19(), preset="tumour").summary.calls
    assert [call.chrom for call in calls if call.is_run] == ["chr1", "chr2", "chr5"]
    assert states(call for call in calls if not call.is_run) == [("7", "gain", 3, 1), ("10", "loss", 1, 0)]


def test_another_persons_normal_is_not_used():
    summary = tumour(CHANGES, 0.6, genotypes(gamete(7), gamete(8)))
    assert summary.has_flag(FlagKind.OTHER_PERSON)
    assert states(call for call in summary.calls if call.tumour_share) == STATES


@pytest.mark.parametrize("purity", [0.45, 0.9])
def test_a_doubled_genome_has_its_own_copies(purity):
    changes = [(mb(chrom), *copies) for chrom, copies in enumerate(DOUBLED, 1)] + [(mb("X"), 2, 2)]
    summary = tumour(changes, purity)
    assert (summary.solution.baseline_copies, summary.solution.purity) == (4, pytest.approx(purity, abs=0.03))
    assert [state_on(summary, f"chr{chrom}")[::-1] for chrom in range(1, 23)] == DOUBLED
    assert not summary.has_flag(FlagKind.PLOIDY_OPEN)


def test_copy_neutral_loh_alone_gives_a_purity():
    summary = tumour([(mb(9, 0, 35), 2, 0)], 0.4)
    assert states(call for call in summary.calls if call.tumour_share) == [("9", "loh", 2, 0)]
    assert summary.solution.purity == pytest.approx(0.4, abs=0.03)


def test_a_subclone_has_its_share_of_the_tumour():
    sets = mosaic(gamete(0), gamete(1), *((*change, 0.8) for change in CHANGES), (mb(13), 2, 0, 0.32))
    (call,) = [each for each in analyse(snp_array(*sets), hg19(), preset="tumour").summary.calls if each.is_subclonal]
    assert (call.chrom, call.type, call.tumour_share) == ("chr13", "loh", pytest.approx(0.4, abs=0.05))


def test_the_analysts_choice_overrules_the_fit():
    rival = tumour(CHANGES, 0.6).purity_fit.solutions[1]
    chosen = tumour(CHANGES, 0.6, tumour__chosen_purity=100 * rival.purity, tumour__chosen_copies=rival.baseline_copies)
    assert (chosen.solution.purity, chosen.solution.baseline_copies) == (pytest.approx(rival.purity), 4)
    assert state_on(chosen, "chr7") == (2, 4)


def test_loh_within_a_gain_is_a_call_of_its_own():
    changes = [(mb(10), 0, 1), (mb(7), 2, 1), (mb(7, 0, 45), 3, 0)]
    on_7 = [call for call in tumour(changes, 0.7).calls if call.chrom == "chr7"]
    assert states(on_7) == [("7", "gain", 3, 1), ("7", "loh", 3, 0)]


@pytest.mark.parametrize("purity", [0.88, 0.9, 0.92, 0.94, 0.96, 0.98])
def test_loh_is_told_from_an_inborn_run_as_its_bands_close_in_on_the_homozygotes(purity):
    neutral = [call for call in tumour(CHANGES, purity).calls if call.is_neutral]
    assert [(call.chrom, call.minor_copies, call.is_run) for call in neutral] == [
        ("chr3", 0, True),
        ("chr17", 0, False),
    ]


def test_a_subclone_in_half_of_the_tumour_is_no_doubled_genome():
    changes = [(mb(7), 2, 1, 0.8), (mb(10), 0, 1, 0.8), (mb(17, 0, 22), 2, 0, 0.8), (mb(11, 60), 2, 0, 0.4)]
    summary = analyse(snp_array(*mosaic(gamete(0), gamete(1), *changes)), hg19(), preset="tumour").summary
    assert (summary.solution.baseline_copies, summary.solution.purity) == (2, pytest.approx(0.8, abs=0.04))
    assert [call.tumour_share for call in summary.calls if call.chrom == "chr11"] == [pytest.approx(0.5, abs=0.05)]


@pytest.mark.parametrize("purity", [0.4, 0.7])
@pytest.mark.parametrize("x_copies", [1, 2])
def test_x_is_counted_in_a_near_haploid_tumour(purity, x_copies):
    lost = [*(chrom for chrom in range(1, 23) if chrom not in (10, 14, 18, 21)), *["X"] * (2 - x_copies)]
    summary = tumour([(mb(chrom), 1, 0) for chrom in lost], purity)
    on_x = [call.copy_number for call in (*summary.calls, *summary.possible) if call.chrom == "chrX"]
    assert (summary.solution.baseline_copies, on_x) == (1, [2] * (x_copies - 1))


@pytest.mark.parametrize(("lost", "purity"), [(range(4, 23), 0.9), (range(1, 23, 3), 0.5)])
def test_a_hypodiploid_tumour_that_has_doubled_is_held_with_its_solution_on_offer(lost, purity):
    copies = [(2, 0 if chrom in lost else 2) for chrom in range(1, 23)]
    changes = [(mb(chrom), *each) for chrom, each in enumerate(copies, 1)] + [(mb("X"), 2, 2)]
    summary = tumour(changes, purity)
    assert summary.has_flag(FlagKind.PLOIDY_OPEN)
    doubled = max(summary.purity_fit.solutions[:2], key=lambda solution: solution.ploidy)
    assert doubled.purity == pytest.approx(purity, abs=0.07)
    chosen = tumour(
        changes, purity, tumour__chosen_purity=100 * doubled.purity, tumour__chosen_copies=doubled.baseline_copies
    )
    assert [state_on(chosen, f"chr{chrom}")[::-1] for chrom in range(1, 23)] == copies
