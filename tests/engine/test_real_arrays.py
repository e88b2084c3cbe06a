"""The default methods on real arrays. Where the manual's Validation gives a figure, that is the bound."""

import numpy as np
import pytest

from cghdesk.model.calls import CallType, Direction
from cghdesk.model.flags import FlagKind
from tests import arrays
from tests.arrays import (
    analyse,
    autosomal,
    coriell,
    glioblastoma,
    leukaemia,
    pack,
    score_coriell,
    wavy_chr15,
)
from tests.benchmarks import planting
from tests.benchmarks.planting import share_found


def on(result, chroms):
    return np.concatenate([result.final[result.positions.on(f"chr{number}")] for number in chroms])


def test_coriell_regions_are_found_each_as_one_call():
    summaries = {line: analyse(probes).summary for line, probes in coriell().items()}
    hits, other_calls = score_coriell({line: summary.calls for line, summary in summaries.items()})
    assert len(hits) == 21
    assert other_calls == []
    assert not any(hit.call.mosaic_fraction for hit in hits)
    # The 22nd region is a single clone.
    assert ("chr12", 142_000_000) in [(c.chrom, c.start) for c in summaries["GM01535"].candidates]


def test_hyperdiploid_leukaemia_is_centred_on_its_diploid_chromosomes():
    result = analyse(leukaemia(1), preset="tumour")
    gained = (4, 6, 10, 14, 17, 18, 21)
    diploid = np.median(on(result, set(range(1, 23)) - set(gained)))
    assert abs(diploid) < 0.0025
    assert np.median(on(result, gained[:-1])) - diploid == pytest.approx(0.41, abs=0.005)
    calls = autosomal(result.summary.calls)
    assert [(c.chrom, c.type, c.whole_chromosome) for c in calls] == [(f"chr{n}", CallType.GAIN, True) for n in gained]
    assert not result.summary.has_flag(FlagKind.AMBIGUOUS_BASELINE)


def test_a_trisomy_is_whole_across_its_centromere():
    calls = analyse(leukaemia(3), preset="tumour").summary.calls
    gains = [call for call in calls if call.direction is Direction.GAIN]
    assert [call.whole_chromosome for call in gains if call.chrom == "chr10"] == [True]


@pytest.mark.parametrize("upstream", [{}, {"normalization__variant": "c"}, {"normalization__window": 21}])
@pytest.mark.parametrize("build", [None, "hg18"])
def test_a_near_tie_takes_the_lower_level_and_is_flagged(upstream, build):
    result = analyse(leukaemia(2), build and pack(build), preset="tumour", **upstream)
    assert result.summary.has_flag(FlagKind.AMBIGUOUS_BASELINE)
    assert abs(np.median(on(result, (2, 3, 7, 13)))) < 0.04
    assert min(call.log2 for call in result.summary.calls if call.probes > 20) > -0.15


@pytest.mark.parametrize(
    "choice", [{"baseline__level": "largest"}, {"baseline__level": "region", "baseline__region": "chr8:1-140,000,000"}]
)
def test_the_other_baseline_can_be_chosen(choice):
    result = analyse(leukaemia(2), preset="tumour", **choice)
    assert abs(np.median(on(result, (4, 8, 9, 12)))) < 0.05
    assert not result.summary.has_flag(FlagKind.AMBIGUOUS_BASELINE)


def test_waves_are_not_called_but_changes_among_them_are():
    assert analyse(wavy_chr15(), pack("hg18")).summary.calls == ()
    assert analyse(wavy_chr15()).summary.calls == ()
    assert share_found(planting.wavy_trials(30)) >= 0.98


def test_mosaic_trisomies_are_found_in_coriell_noise():
    assert share_found(planting.coriell_mosaics(0.3)) >= 0.96


def test_narrow_amplifications_stay_apart():
    result = analyse(glioblastoma("GBM29"), preset="tumour")
    calls = result.summary.calls
    assert abs(np.median(result.final[:50])) < 0.15  # the amplicons do not lift the baseline
    assert [call.start // 10**6 for call in calls if call.type == CallType.AMPLIFICATION and call.log2 > 3] == [
        45,
        47,
        54,
    ]


def test_a_shallow_step_is_found():
    result = analyse(glioblastoma("GBM31"), preset="tumour")
    [call] = result.summary.calls
    assert call.type == CallType.LOSS
    assert call.probes / result.summary.probes == pytest.approx(2 / 3, abs=0.03)


def test_a_shattered_chromosome_does_not_pass_for_waves():
    _, breast = arrays.tumour_tables()
    assert len(analyse(breast[1], preset="tumour").summary.calls) >= 10
    assert all(abs(call.log2) < 0.15 for call in analyse(breast[3], preset="tumour").summary.calls)


def test_agilent_arrays():
    normal = analyse(arrays.agilent("PyCGH/test_agilent.txt.gz"), pack("hg18")).summary
    assert normal.calls == ()
    assert normal.dlrs == pytest.approx(0.1416, abs=0.02)  # the scanner's own
    tumour = analyse(arrays.agilent("rCGH/Agilent4x180K.txt.bz2"), pack("hg19"), preset="tumour").summary
    assert {(c.chrom, c.type) for c in tumour.calls if c.probes > 150} >= {
        ("chr10", CallType.LOSS),
        ("chr8", CallType.GAIN),
    }
    assert tumour.dlrs == pytest.approx(0.2149, abs=0.02)
    for name in ("sample1", "sample2"):
        assert analyse(arrays.agilent(f"cghMCR/{name}.agi.gz")).summary.probes > 4500


def samples_of(relative):
    frame = arrays.table(relative)
    place = "position" if "position" in frame else "start"
    names = [name for name in frame if name not in ("chrom", "position", "start", "end")]
    return {name: arrays.probes_of(frame.chrom, frame[place], frame[name]) for name in names}


def test_no_real_tumour_is_without_a_finding_and_their_amplicons_are_called():
    amplicons = []
    for probes in samples_of("tumours/horlings_breast_bac.tsv.gz").values():
        result = analyse(probes, preset="tumour")
        assert result.summary.calls or result.summary.possible
        gained = np.zeros(len(result.final), bool)
        for call in sorted(result.summary.calls, key=lambda call: -call.size):
            gained[result.positions.within(call)] = call.direction is Direction.GAIN
        high = np.convolve(result.final > 0.6, np.ones(3), "same") == 3
        amplicons += gained[high & result.positions.autosomal].tolist()
    assert len(amplicons) > 150
    assert np.mean(amplicons) > 0.98


@pytest.mark.parametrize(("tumour", "position"), [("X147", 37_500_000), ("X187", 27_000_000), ("X187", 57_000_000)])
def test_an_amplicon_of_a_peak_and_a_shoulder_is_called(tumour, position):
    calls = analyse(samples_of("tumours/horlings_breast_bac.tsv.gz")[tumour], preset="tumour").summary.calls
    [call] = [call for call in calls if call.chrom == "chr17" and call.start < position < call.end]
    assert (call.direction, call.probes) == (Direction.GAIN, pytest.approx(6, abs=1))


def test_healthy_donors_have_no_autosomal_call():
    summaries = [analyse(probes, pack("hg19")).summary for probes in samples_of("healthy_donors/log2.tsv.gz").values()]
    assert [call for summary in summaries for call in autosomal(summary.calls)] == []
    assert {call.chrom for summary in summaries for call in autosomal(summary.possible)} <= {"chr19"}


def test_haarseg_gives_no_nested_call_with_its_parents_copies():
    calls = autosomal(analyse(leukaemia(1), preset="tumour", segmentation__method="haarseg").summary.calls)
    assert [call.whole_chromosome for call in calls] == [True] * 7
