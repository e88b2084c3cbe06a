"""Wide and plain tables with alleles."""

import numpy as np
import pytest

from cghdesk.formats.tables.reader import TableLayout
from cghdesk.model.account import Topic
from cghdesk.model.flags import FlagKind
from cghdesk.workflow.importing.items import ImportItem, dye_swap, pair_channels
from cghdesk.workflow.importing.loading import load
from cghdesk.workflow.importing.preview import peek
from tests.formats.alleles.markers import GENOTYPE, LRR, MARKERS, SHARE, assert_is_the_array, probes_of, table
from tests.formats.readers.samples import agilent, imported, outcomes, refusal, text, write


@pytest.mark.parametrize(
    ("titles", "name"),
    [
        (["Anna.Log R Ratio", "Anna.B Allele Freq"], "Anna"),
        (["Anna.Log.R.Ratio", "Anna.B.Allele.Freq"], "Anna"),
        (["Log R Ratio", "B Allele Freq"], "a"),
        (["Anna.LRR", "anna.BAF"], "Anna"),
        (["LRR_Anna", "BAF_Anna"], "Anna"),
        (["Anna", "Anna.BAF"], "Anna"),
        (["Anna", "BAF"], "Anna"),
        (["log2", "BAF"], "a"),
        (["LogRatio", "BAF"], "a"),
    ],
)
def test_a_ratio_and_a_share_are_one_sample(tmp_path, titles, name):
    (sample,) = imported(write(tmp_path, {"a.txt": table(titles)}))
    assert sample.name == name
    assert_is_the_array(sample.probes, has_genotypes=False)


def test_a_wide_table_gives_each_sample_its_own_columns(tmp_path):
    titles = ["Ben.B Allele Freq", "Anna.GType", "Anna.Score", "Anna.Theta", "Anna.R", "Anna.X Raw"]
    titles += ["Anna.B Allele Freq", "Anna.Log R Ratio", "Ben.Log R Ratio"]
    file = table(titles, lambda call, lrr, share: (1 - share, call, 0.8, share, 1.2, 3000, share, lrr, -lrr))
    ben, anna = imported(write(tmp_path, {"a.txt": file}))
    assert (anna.name, ben.name) == ("Anna", "Ben")
    assert_is_the_array(anna.probes)
    assert np.allclose(ben.probes.log2, -LRR) and np.allclose(ben.probes.alleles.share, 1 - SHARE)


def test_alleles_alone_have_no_ratios_and_no_direction(tmp_path):
    probes = probes_of(tmp_path, table(["GType", "BAF"], lambda call, lrr, share: (call, share)))
    assert_is_the_array(probes, has_ratios=False)
    assert probes.channels is None and probes.source.account.fact(Topic.DIRECTION) is None


def test_a_share_that_could_be_either_sample_s_is_refused(tmp_path):
    file = table(["Anna", "Ben", "BAF"], lambda call, lrr, share: (lrr, -lrr, share))
    assert "column 6 does not say whose" in refusal(write(tmp_path, {"a.txt": file}))


@pytest.mark.parametrize("cell", ["", "B", "wild type"])
def test_a_column_that_is_only_called_genotype_changes_nothing(tmp_path, cell):
    file = table(["Anna", "Genotype", "Ben"], lambda call, lrr, share: (lrr, cell, -lrr))
    assert [sample.probes.alleles for sample in imported(write(tmp_path, {"a.txt": file}))] == [None, None]


def test_the_user_can_point_out_the_shares(tmp_path):
    (path,) = write(tmp_path, {"a.txt": table(["Anna", "beta"])})
    assert peek(ImportItem(path)).table.layout.roles[-1] == "ignore"
    (sample,) = load(ImportItem(path, layout=TableLayout(("name", "chromosome", "position", "ratio", "share"))))
    assert_is_the_array(sample.probes, has_genotypes=False)


@pytest.mark.parametrize(
    "written",
    [
        lambda share: round(100 * share, 2),
        lambda share: f"{share:.4f}".replace(".", ","),
        lambda share: share if 0 < share < 1 else share + 0.2 * (share - 0.5),
    ],
    ids=["percent", "decimal comma", "past 0 and 1"],
)
def test_shares_as_other_programs_write_them(tmp_path, written):
    file = table(["LRR", "BAF"], lambda call, lrr, share: (lrr, written(share)))
    assert_is_the_array(probes_of(tmp_path, file), has_genotypes=False)


@pytest.mark.parametrize("written", [lambda share: round(share * 10_000), lambda share: 4 * share])
def test_values_that_are_no_shares_cost_only_their_sample(tmp_path, written):
    file = table(["A.LRR", "A.BAF", "B.LRR", "B.BAF"], lambda call, lrr, share: (lrr, written(share), lrr, share))
    bad, good = outcomes(write(tmp_path, {"a.txt": file}))
    assert "cannot be B allele frequencies" in bad.message
    assert_is_the_array(good.probes, has_genotypes=False)


def test_markers_of_intensity_alone_keep_their_ratio_and_have_no_alleles(tmp_path):
    markers = [("cnvi01", *MARKERS[0][1:]), (*MARKERS[1][:3], "NC", LRR[1], 2), *MARKERS[2:]]
    probes = probes_of(tmp_path, table(["GType", "LRR", "BAF"], lambda *values: values, markers))
    assert np.flatnonzero(np.isnan(probes.alleles.share)).tolist() == [0, 1]
    assert probes.alleles.genotype.tolist() == [-1, -1, *GENOTYPE[2:]]
    assert np.allclose(probes.log2, LRR)


def test_a_weak_response_and_deep_losses_raise_no_doubt(tmp_path):
    """As two-colour ratios, so quiet an array with X at -0.3 would look like log10."""
    random = np.random.default_rng(1)
    levels = {"1": 0, "2": 0, "X": -0.3, "Y": -5}
    rows = [
        ["", chrom, 3_000_000 + 5000 * i, round(level + random.normal(0, 0.07), 4), (0, 0.5, 1)[i % 3]]
        for chrom, level in levels.items()
        for i in range(300)
    ]
    rows[10][3], rows[11][3] = -10.5, -12.25
    probes = probes_of(tmp_path, text("Name Chr Position LRR BAF", *rows))
    assert probes.source.flags == () and probes.source.account.values_left_out == {}
    assert probes.log2[10:12].tolist() == [-10.5, -12.25]


ON_X = [5_000_000, 40_000_000, 150_000_000]
ON_Y = [2_900_000, 14_000_000, 22_000_000]
ON_XY = [200_000, 2_000_000, 155_000_000]


def numbered(places):
    rows = [("", chrom, at, "AB", 0.1, 0.5) for chrom, positions in places.items() for at in positions]
    return table(["LRR", "BAF"], markers=[*MARKERS[:60], *rows])


@pytest.mark.parametrize("genome", ["", "hg19"])
@pytest.mark.parametrize(
    ("places", "on_x"),
    [
        ({"X": ON_X, "Y": ON_Y, "XY": ON_XY, "MT": [300], "0": [0], "2": [0]}, ON_X + ON_XY),
        ({23: ON_X, 24: ON_Y, 25: ON_XY, 26: [300]}, ON_X + ON_XY),
        ({23: ON_X, 24: ON_XY, 25: ON_Y, 26: [300]}, ON_X + ON_XY),
        ({23: ON_X, 24: ON_Y, 25: [300]}, ON_X),
        ({24: ON_X, 25: ON_Y, 26: [300]}, ON_X),
    ],
    ids=["named", "PLINK", "GWASTools", "25 for MT", "Affymetrix"],
)
def test_each_numbering_of_the_sex_chromosomes(tmp_path, places, on_x, genome):
    design = probes_of(tmp_path, numbered(places), genome=genome).design
    assert design.chromosomes == ("chr1", "chr7", "chrX", "chrY")
    assert (design.start[design.on("chrX")] + 1).tolist() == sorted(on_x)
    assert (design.start[design.on("chrY")] + 1).tolist() == ON_Y


@pytest.mark.parametrize("places", [{24: ON_Y}, {23: ON_X, 24: ON_Y, 25: ON_Y}, {23: ON_X, 24: ON_X}])
def test_a_numbering_that_the_positions_leave_open_is_refused(tmp_path, places):
    assert "Write X, Y and XY" in refusal(write(tmp_path, {"a.txt": numbered(places)}))


def ascat_pair(shares=MARKERS):
    return {
        "Tumor_LogR.txt": text(["", "chrs", "pos", "S1", "S2"], *([*m[:3], m[4], -m[4]] for m in MARKERS)),
        "Tumor_BAF.txt": text(["", "chrs", "pos", "S2", "S1"], *([*m[:3], 1 - m[5], m[5]] for m in shares)),
    }


@pytest.mark.parametrize("dropped", [(0, 1), (1, 0), (0,), (1,)])
def test_ascat_s_two_tables_are_joined_by_marker_and_sample(tmp_path, dropped):
    paths = write(tmp_path, ascat_pair(MARKERS[::-1]))
    first, second = imported([paths[index] for index in dropped])
    assert (first.name, second.name) == ("S1", "S2")
    assert_is_the_array(first.probes, has_genotypes=False)
    assert np.allclose(second.probes.alleles.share, 1 - SHARE)


def test_but_not_if_their_markers_differ(tmp_path):
    assert "do not list the same markers" in refusal(write(tmp_path, ascat_pair(MARKERS[1:])))


def test_a_file_of_alleles_is_not_combined_with_another(tmp_path):
    snp, cgh = map(ImportItem, write(tmp_path, {"snp.txt": table(["LRR", "BAF"]), "cgh.txt": agilent()}))
    for item in (dye_swap(snp, cgh), dye_swap(cgh, snp), pair_channels(cgh, "cy5", snp, "cy3")):
        (refused,) = load(item)
        assert "snp.txt holds alleles. Only two-colour arrays can be combined" in refused.message


@pytest.mark.parametrize("cell", ["", "NaN"])
def test_a_column_of_shares_that_is_empty_holds_its_sample_alone(tmp_path, cell):
    titles = ["Anna.LRR", "Anna.BAF", "Ben.LRR", "Ben.BAF"]
    file = table(titles, lambda call, lrr, share: (lrr, cell, lrr, share))
    anna, ben = imported(write(tmp_path, {"a.txt": file}))
    assert [flag.kind for flag in anna.probes.source.flags] == [FlagKind.FEW_ALLELES]
    assert_is_the_array(ben.probes, has_genotypes=False)
