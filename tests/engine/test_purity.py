"""A tumour's purity and ploidy, and the copies that follow."""

import pytest

from cghdesk.model.flags import FlagKind
from cghdesk.model.regions import Region
from cghdesk.workflow.analysis.solutions import choice_of
from tests.arrays import analyse, leukaemia
from tests.benchmarks.purity import try_tumour
from tests.model.cases import HG19
from tests.tumours import CLL, GLIOBLASTOMA, HYPERDIPLOID, TUMOUR, part, tumour, whole


def fitted(changes, purity, **settings):
    return analyse(tumour(changes, purity), HG19, **TUMOUR, **settings).summary


def call_at(summary, chrom, mb):
    place = Region(f"chr{chrom}", int(mb * 1e6), int(mb * 1e6) + 1)
    return min((call for call in summary.calls if call.contains(place)), key=lambda call: call.size)


@pytest.mark.parametrize("purity", [0.35, 0.6, 0.9])
def test_copies_are_those_of_a_tumour_cell(purity):
    summary = fitted(GLIOBLASTOMA, purity)
    assert summary.solution.purity == pytest.approx(purity, abs=0.05)
    assert not summary.has_flag(FlagKind.PLOIDY_OPEN)
    calls = [call_at(summary, *place) for place in ((7, 100), (10, 50), (9, 10), (9, 22))]
    assert [(call.type, call.copy_number) for call in calls] == [
        ("gain", 3),
        ("loss", 1),
        ("loss", 1),
        ("homozygous_loss", 0),
    ]
    amplicon = call_at(summary, 7, 55)
    assert amplicon.type == "amplification" and amplicon.copy_number == pytest.approx(40, rel=0.35)


def test_a_subclone_has_its_share_of_the_tumour_and_of_all_cells():
    summary = fitted([*CLL, whole(3, 1, cells=0.5)], 0.6)
    subclone, clonal = call_at(summary, 3, 50), call_at(summary, 12, 50)
    assert (subclone.tumour_share, subclone.mosaic_fraction) == pytest.approx((0.5, 0.3), abs=0.07)
    assert (clonal.tumour_share, clonal.mosaic_fraction) == pytest.approx((1, 0.6), abs=0.05)


def test_one_subclone_with_many_changes_is_no_doubled_genome():
    subclone = [whole(7, 1, 0.5), whole(8, 3, 0.5), part(17, 0, 22, 1, 0.5), part(20, 32, 50, 1, 0.5)]
    summary = fitted([part(5, 85, 160, 1), *subclone], 0.9)
    assert summary.solution.baseline_copies == 2
    calls = [call_at(summary, chrom, 100) for chrom in (5, 7, 8)]
    assert [(call.copy_number, call.is_subclonal) for call in calls] == [(1, False), (1, True), (3, True)]


def test_a_flat_tumour_has_no_fit_and_no_call():
    summary = fitted([], 1)
    assert (summary.purity_fit, summary.calls) == (None, ())


def test_a_near_haploid_tumour_is_held_until_its_solution_is_chosen():
    lost = [whole(chrom, 1) for chrom in range(1, 23) if chrom not in (10, 14, 18, 21)]
    summary = fitted(lost, 0.6)
    assert summary.has_flag(FlagKind.PLOIDY_OPEN) and summary.qc == "review"
    haploid = next(each for each in summary.purity_fit.solutions if each.baseline_copies == 1)
    chosen = fitted(lost, 0.6, **choice_of(haploid))
    assert not chosen.has_flag(FlagKind.PLOIDY_OPEN)
    assert (chosen.solution.purity, chosen.solution.ploidy) == pytest.approx((0.6, 1.13), abs=0.06)
    assert call_at(chosen, 10, 50).copy_number == 2


def test_the_pathologist_decides_between_combs_that_fit_alike():
    changes = [whole(8, 3), whole(7, 1, cells=0.5), whole(21, 3, cells=0.5)]
    purities = [fitted(changes, 0.8, tumour__purity=stated).solution.purity for stated in (80, 35)]
    assert purities == pytest.approx([0.8, 0.4], abs=0.05)


def test_purity_trades_against_response():
    usual, poor = (fitted(HYPERDIPLOID, 0.6, tumour__response=response) for response in (90, 70))
    assert poor.solution.purity > usual.solution.purity + 0.1
    least, most = fitted(HYPERDIPLOID, 0.6).purity_fit.purity_range
    assert least < 0.6 < most


def test_the_real_leukaemias_are_hyperdiploid():
    summaries = [analyse(leukaemia(case), preset="tumour").summary for case in (1, 2, 3)]
    assert [summary.solution.baseline_copies for summary in summaries] == [2, 2, 2]
    assert [call_at(summary, 4, 100).copy_number for summary in summaries] == [3, 3, 3]
    assert [call_at(summary, 21, 30).copy_number for summary in summaries[:2]] == [4, 4]


def test_a_wrong_solution_is_seldom_left_unheld():
    outcomes = [try_tumour(seed) for seed in range(20_000, 20_025)]
    assert sum(each.is_wrong and not each.is_held for each in outcomes) <= 1
    assert sum(each.is_near for each in outcomes) >= 17
