"""What simulated siblings share is kept or flagged, also where a trisomy reads only +0.29."""

import numpy as np
import pytest

from cghdesk.engine.simulation import Hybridization, Planted, simulate, whole_chromosome
from cghdesk.model.flags import FlagKind
from cghdesk.model.regions import Region
from tests.arrays import analyse_batch, design

TRISOMY = 0.29


def cycle(genome, changes, sexes=("female", "male"), reference="male", seed=0):
    """An embryo for each list of changes."""
    arrays = []
    for number, own in enumerate(changes):
        sex = sexes[number % len(sexes)]
        how = Hybridization(sex, reference, noise=0.12, dye_curve=0, compression=0.5, artefacts=0.05)
        arrays.append(simulate(design(8000), genome, own, how, 10 * seed + number))
    return analyse_batch(arrays, genome, {"preset": "single-cell"})


def levels(results, region):
    return [float(np.mean(result.final[result.positions.within(region)])) for result in results]


@pytest.mark.parametrize("seed", range(3))
def test_an_ordinary_cycle_is_not_doubted(seed, hg38):
    results = cycle(hg38, [[]] * 5 + [[whole_chromosome(hg38, "chr16", 3)]], seed=seed)
    for kind in (FlagKind.SHARED_CHANGE, FlagKind.SPLIT_BATCH, FlagKind.AMBIGUOUS_BASELINE):
        assert not any(result.summary.has_flag(kind) for result in results)


@pytest.mark.parametrize(
    "change",
    [
        Planted("chr22", 0, 51_000_000, 3),
        Planted("chr8", 100_000_000, 145_000_000, 3),
        Planted("chr5", 0, 6_000_000, 1),
    ],
    ids=str,
)
def test_a_compressed_change_in_every_embryo_is_flagged(change, hg38):
    assert all(result.summary.has_flag(FlagKind.SHARED_CHANGE) for result in cycle(hg38, [[change]] * 6))


def test_a_compressed_trisomy_in_half_of_the_embryos_keeps_its_height(hg38):
    trisomy = whole_chromosome(hg38, "chr13", 3)
    results = cycle(hg38, [[trisomy]] * 3 + [[]] * 3)
    assert levels(results, trisomy) == pytest.approx([TRISOMY] * 3 + [0] * 3, abs=0.06)


def test_a_compressed_third_x_in_every_embryo_is_kept(hg38):
    trisomy = whole_chromosome(hg38, "chrX", 3)
    results = cycle(hg38, [[trisomy]] * 6, ["female"], "female")
    assert levels(results, trisomy) == pytest.approx([TRISOMY] * 6, abs=0.06)


def test_a_loss_within_y_that_all_the_males_share_is_kept(hg38):
    loss = Planted("chrY", 18_000_000, 26_000_000, 0)
    males = cycle(hg38, [[loss]] * 6, ["male"])
    assert max(levels(males, loss)) < -2
    assert levels(males, Region("chrY", 3_000_000, 17_000_000)) == pytest.approx([0] * 6, abs=0.25)
