"""A guess that could change a call holds the sample, names its option, and is checked against the data."""

import numpy as np
import pytest

from cghdesk.formats.tables.definitions import direction_of_title
from cghdesk.model.account import Basis, Topic
from tests.formats.readers.genomes import (
    DELETION,
    TRISOMY_21,
    as_log10,
    changes_of,
    genome_rows,
    held_by,
    ratio_table,
    summaries,
)
from tests.formats.readers.samples import agilent, imported, labels, outcomes, refusal, text, write
from tests.shared import shared

MALE_X = ("X", 3, 154, -0.9)


def scale_of(sample):
    return sample.probes.source.account.fact(Topic.SCALE)


@pytest.mark.parametrize(
    ("title", "count", "noise", "changes"),
    [
        ("LogRatio", 20_000, 0.2, (DELETION,)),
        ("S1 Log Ratio", 20_000, 0.38, ()),  # only the title speaks
        ("Anna", 20_000, 0.25, ()),  # only the noise
        ("Anna", 2_500, 0.2, (MALE_X,)),  # only X
        ("Anna", 2_500, 0.2, (DELETION, TRISOMY_21)),  # only the changes
        ("log2", 20_000, 0.2, (DELETION,)),  # the noise and the change, against the title
    ],
)
def test_log10_values_are_held_until_their_scale_is_stated(tmp_path, title, count, noise, changes):
    rows = genome_rows(changes, count, noise)
    paths = write(tmp_path, {"a.tsv": ratio_table(rows, title, as_log10)})
    (summary,) = summaries(paths, "hg19")
    assert "import.value_scale" in held_by(summary)["scale assumed"]
    (stated,) = imported(paths, value_scale="log10")
    assert (labels(stated.probes), scale_of(stated).basis) == ([], Basis.STATED)
    assert stated.probes.log2 == pytest.approx([row[-1] for row in rows], abs=1e-4)


@pytest.mark.parametrize(
    ("title", "count", "noise", "changes"),
    [
        ("Anna", 20_000, 0.11, ()),
        ("Anna", 20_000, 0.12, (("8", 0, 300, 0.2),)),  # a mosaic
        ("Anna", 2_500, 0.06, ()),  # clones are this quiet
        ("Anna", 20_000, 0.06, (DELETION,)),
        ("log2 ratio", 20_000, 0.06, ()),
        ("LogRatio", 20_000, 0.2, ()),
        ("LogRatio", 2_500, 0.07, (MALE_X,)),
    ],
)
def test_log2_values_raise_no_doubt(tmp_path, title, count, noise, changes):
    (sample,) = imported(write(tmp_path, {"a.tsv": ratio_table(genome_rows(changes, count, noise), title)}))
    assert (labels(sample.probes), scale_of(sample).in_doubt) == ([], False)


def test_a_flat_sample_goes_by_the_other_columns_of_its_table(tmp_path):
    rows = zip(genome_rows((), 2_500, 0.2), genome_rows((MALE_X,), 2_500, 0.2, seed=1), strict=True)
    file = text("chrom position Anna Ben", *([*a[2:4], as_log10(a[-1]), as_log10(b[-1])] for a, b in rows))
    assert [labels(sample.probes) for sample in imported(write(tmp_path, {"a.tsv": file}))] == [["scale assumed"]] * 2


def test_an_assumed_dye_holds_a_sample_only_where_it_could_change_a_finding(tmp_path):
    def held(changes, **how):
        return held_by(summaries(write(tmp_path, {"a.txt": agilent(probes=genome_rows(changes))}), **how)[0])

    assert held(()) == {}
    assert "import.test_dye" in held((DELETION,))["dye assumed"]
    assert held((DELETION,), test_dye="cy5") == {}
    # With the dyes the other way round, X could not lie below a female reference's.
    with_y = genome_rows((DELETION, MALE_X)) + tuple(
        (9000 + i, f"Y{i}", "Y", 7_000_000 + 300_000 * i, 700 + 9 * i, 20 + i % 7, 0) for i in range(40)
    )
    paths = write(tmp_path, {"a.txt": agilent(probes=with_y)})
    assert held_by(summaries(paths, settings={"sample.reference_sex": "female"})[0]) == {}
    assert list(held_by(summaries(paths)[0])) == ["dye assumed"]


@pytest.mark.parametrize("title", ["log2(ref/test)", "log2 Cy3/Cy5"])
def test_a_title_with_another_direction_holds_the_sample(tmp_path, title):
    paths = write(tmp_path, {"a.tsv": ratio_table(genome_rows((DELETION,)), title, lambda log2: -log2)})
    assert "import.invert" in held_by(summaries(paths, "hg19")[0])["direction assumed"]
    (inverted,) = summaries(paths, "hg19", invert=True)
    assert (held_by(inverted), changes_of(inverted)) == ({}, [("chr5", 1)])
    assert held_by(summaries(paths, "hg19", invert=False)[0]) == {}


def test_changes_that_fit_only_the_other_way_up_hold_the_sample(tmp_path):
    rows = genome_rows((*((chrom, 20, 40, -0.93) for chrom in "2357"), ("11", 60, 90, 0.55)))
    upright, inverted = write(tmp_path, {"a.tsv": ratio_table(rows), "b.tsv": ratio_table(rows, value=lambda m: -m)})
    assert held_by(summaries([upright], "hg19")[0]) == {}
    assert "the other way up" in held_by(summaries([inverted], "hg19")[0])["direction assumed"]


def test_positions_that_may_be_in_kb_are_held_until_their_unit_is_stated(tmp_path):
    rows = [(*row[:3], row[3] // 1000, *row[4:]) for row in genome_rows()]
    paths = write(tmp_path, {"a.tsv": ratio_table(rows)})
    assert "import.position_unit" in held_by(summaries(paths)[0])["position unit"]
    assert held_by(summaries(paths, position_unit="kb")[0]) == {}


def animal(autosomes, x_name=None):
    lengths = {str(number): 120 - 2 * number for number in range(1, autosomes + 1)} | ({x_name: 120} if x_name else {})
    noise = iter(np.random.default_rng(0).normal(0, 0.15, 10_000).round(3))
    rows = ([chrom, mb * 1_000_000, next(noise)] for chrom, length in lengths.items() for mb in range(1, length))
    return text("chrom position A", *rows)


@pytest.mark.parametrize(
    ("autosomes", "x_name", "flags"), [(29, "X", []), (24, "X", []), (38, None, ["species assumed"])]
)
def test_another_species_keeps_all_its_autosomes(tmp_path, autosomes, x_name, flags):
    paths = write(tmp_path, {"a.tsv": animal(autosomes, x_name)})
    probes = imported(paths)[0].probes
    assert probes.design.chromosomes[:autosomes] == tuple(f"chr{number}" for number in range(1, autosomes + 1))
    assert (probes.source.dropped, labels(probes)) == ({}, flags)
    assert "another species than hg19" in refusal(paths, genome="hg19")


def test_plink_s_numbers_are_human_and_its_25_is_xy(tmp_path):
    file = ratio_table(genome_rows()).replace("\nX\t", "\n23\t") + "24\t7000000\t0\n25\t100000\t0\n26\t700\t0\n"
    probes = imported(write(tmp_path, {"a.tsv": file}))[0].probes
    assert (probes.design.chromosomes[-3:], probes.source.dropped) == (("chr22", "chrX", "chrY"), {"unmapped": 1})
    assert 99_999 in probes.design.start[probes.design.on("chrX")]


def test_rows_on_xy_are_kept_as_pseudoautosomal_or_counted(tmp_path):
    file = ratio_table(genome_rows()) + "XY\t600000\t-0.9\nchrXY\t59100000\t0.1\n"
    probes = imported(write(tmp_path, {"a.tsv": file}), genome="hg19")[0].probes
    on_x = probes.design.on("chrX")
    assert probes.log2[on_x][probes.design.start[on_x] == 599_999] == pytest.approx([-0.9])
    assert probes.source.dropped == {"on XY but outside its regions": 1}


def test_a_few_probes_past_an_end_cost_only_themselves(tmp_path):
    def with_probes(*rows):
        return write(tmp_path, {"a.tsv": ratio_table(genome_rows()) + text(*rows)})

    near = imported(with_probes("17 81195900 0.1", "9 141215000 0.1"), genome="hg19")[0].probes
    assert (near.source.dropped, labels(near)) == ({"past the chromosome's end": 2}, [])
    far = imported(with_probes("17 83000000 0.1"), genome="hg19")[0].probes
    assert (far.source.dropped, labels(far)) == ({"past the chromosome's end": 1}, ["build assumed"])
    assert "another genome build" in refusal(with_probes("17 83000000 0.1", "18 80000000 0.1"), genome="hg19")


def test_a_probe_ends_with_its_chromosome(tmp_path):
    file = text("chrom start end A", *([chrom, at, at + 999_999, log2] for _, _, chrom, at, *_, log2 in genome_rows()))
    design = imported(write(tmp_path, {"a.tsv": file}), genome="hg19")[0].probes.design
    assert design.end[design.on("chr21")].max() == 48_129_895


@pytest.mark.parametrize(
    ("cells", "side", "scale"),
    [
        (["-1022"] * 4, "low", "auto"),
        (["-Inf"] * 4, "low", "auto"),
        (["-292.471", "-310.555", "-288.012"], "low", "auto"),
        (["-29.247", "-31.055", "-12.801"], "low", "auto"),
        (["1e30"] * 3, "high", "auto"),
        (["0"] * 4, "low", "ratio"),
    ],
)
def test_a_short_run_of_values_too_extreme_for_a_ratio_needs_review(tmp_path, cells, side, scale):
    def summary(rows):
        value = (lambda log2: round(2**log2, 4)) if scale == "ratio" else (lambda log2: log2)
        lines = ratio_table(genome_rows(), value=value).splitlines()
        for row, cell in zip(rows, cells, strict=False):
            lines[row] = lines[row].rpartition("\t")[0] + f"\t{cell}"
        return summaries(write(tmp_path, {"a.tsv": "\n".join(lines) + "\n"}), "hg19", value_scale=scale)[0]

    run = summary(range(900, 910))
    assert f"all read {side}" in held_by(run)["extreme spots dropped"]
    assert (run.dropped, [region.chrom for region in run.no_data]) == ({"too extreme": len(cells)}, ["chr2"])
    scattered = summary(range(900, 4000, 500))
    assert (held_by(scattered), scattered.no_data, scattered.calls) == ({}, (), ())


@pytest.mark.parametrize("title", ["B Allele Freq", "Anna.B Allele Freq", "BAF", "Anna_baf", "share"])
def test_allele_frequencies_are_no_sample(tmp_path, title):
    rows = ([chrom, at, log2, (0.01, 0.52, 0.98)[i % 3]] for i, _, chrom, at, *_, log2 in genome_rows())
    found = outcomes(write(tmp_path, {"a.tsv": text(["chrom", "position", "Anna", title], *rows)}))
    assert [sample.name for sample in found] == ["Anna"]
    probes = found[0].probes
    unused = [column.number for column in probes.source.account.tables[0].unused_columns]
    assert (unused, probes.alleles is None) == (([4], True) if title == "share" else ([], False))


def test_nor_are_they_alone(tmp_path):
    file = ratio_table(genome_rows(), value=lambda log2: round(abs(log2) * 1000 % 3 / 3, 2))
    assert "allele frequencies" in refusal(write(tmp_path, {"a.tsv": file}))


@pytest.mark.parametrize(
    "name",
    [
        "tumours/horlings_breast_bac.tsv.gz",
        "tumours/eide_lymphoma_bac.tsv.gz",
        "tumours/sircoulomb_breast_244k_chr7-9.tsv.gz",
        "healthy_donors/log2.tsv.gz",
        "cghMCR/TCGA_GBM_log2.tsv.gz",
    ],
)
def test_real_log2_tables_get_no_flag(name):
    assert {label for sample in imported([shared(f"data/{name}")]) for label in labels(sample.probes)} == set()


@pytest.mark.parametrize(
    ("title", "in_doubt"),
    [
        *((title, True) for title in ["log2(ch1/ch2)", "P1_dyeswap"]),
        *((title, True) for title in ["log2.ref.test.", "Cy3.Cy5", "log2_ref_test", "Ref:Test", "log2RefOverTest"]),
        *(
            (title, True)
            for title in ["log2(G/R)", "log2(F532/F635)", "log2(N/T)", "log2(Reference/P1)", "-log2(test/ref)"]
        ),
        *(
            (title, False)
            for title in ["log2(T/N)", "log2(P1/ref)", "Control sample 2", "normal_tumor_7", "R.G.", "N-T 4"]
        ),
    ],
)
def test_a_title_is_understood_however_its_words_are_joined(title, in_doubt):
    assert direction_of_title(title).in_doubt is in_doubt


def test_real_tumours_do_not_look_inverted_under_the_default_preset():
    found = summaries([shared("data/tumours/horlings_breast_bac.tsv.gz")])
    assert [summary for summary in found if "direction assumed" in held_by(summary)] == []


@pytest.mark.parametrize("first_mb", [20, 80])
def test_probes_that_a_map_loses_are_evidence_if_they_read_as_a_change(tmp_path, first_mb):
    rows = genome_rows((("5", 20, 24, -0.9),))
    kept = [row for row in rows if not (row[2] == "5" and first_mb <= row[3] / 1e6 <= first_mb + 4)]
    array, probe_map = write(tmp_path, {"a.txt": agilent(probes=rows), "map.txt": agilent(probes=kept)})
    (sample,) = imported([array], probe_map=probe_map)
    assert labels(sample.probes) == ["extreme spots dropped"] * (first_mb == 20)


@pytest.mark.parametrize(
    ("titles", "scale"), [(["BAF 12", "Al-Baf"], "auto"), (["log2", "log2.1"], "auto"), (["Rohrback", "GC"], "ratio")]
)
def test_a_sample_is_not_lost_for_its_name(tmp_path, titles, scale):
    value = (lambda log2: 2**log2) if scale == "ratio" else float
    rows = ([chrom, at, value(log2), value(-log2)] for _, _, chrom, at, *_, log2 in genome_rows())
    found = imported(write(tmp_path, {"a.tsv": text(["chrom", "position", *titles], *rows)}), value_scale=scale)
    assert [sample.name for sample in found] == titles


def test_a_file_cut_within_its_last_number_is_incomplete(tmp_path):
    file = ratio_table(genome_rows(), value=lambda log2: f"{log2:.4f}").rstrip()
    whole, cut = imported(write(tmp_path, {"whole.tsv": file, "cut.tsv": file[:-3]}))
    assert (labels(whole.probes), labels(cut.probes)) == ([], ["incomplete file"])
