"""What a plain table's columns and values are taken for."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest

from cghdesk.formats.tables.reader import TableLayout
from cghdesk.model.flags import FlagKind
from cghdesk.workflow.importing.items import ImportItem, Refused
from cghdesk.workflow.importing.loading import load
from cghdesk.workflow.importing.preview import peek
from tests.formats.readers.samples import LOG2, POSITIONS, PROBES, imported, labels, outcomes, refusal, text, write
from tests.formats.readers.test_saved_again import shuffled, table, with_column


@pytest.mark.parametrize(
    ("value", "cause", "scale"),
    [
        (lambda m: 2**m, "linear ratios", "ratio"),
        (lambda m: round(1000 * m, 1), "× 1000", "log2x1000"),
        (lambda m: 2 * 2**m, "copy numbers", None),
        (lambda m: 900 * 2**m, "intensities", None),
        (lambda m: 11 + m, "intensities", None),
    ],
)
def test_values_that_cannot_be_log2_ratios_are_refused(tmp_path, value, cause, scale):
    paths = write(tmp_path, {"a.tsv": table("probe chrom position log2", value=value)})
    assert cause in refusal(paths)
    if scale:
        assert peek(ImportItem(paths[0])).table.layout.value_scale == scale
        assert imported(paths, value_scale=scale)[0].probes.log2 == pytest.approx(LOG2, abs=1e-5)


def test_log_ratios_are_not_taken_for_linear_ones(tmp_path):
    assert "negative values" in refusal(write(tmp_path, {"a.tsv": table()}), value_scale="ratio")


def test_log2_intensities_are_not_taken_for_linear_ones(tmp_path):
    file = text("chrom position A.test A.ref", *([c, at, *np.log2(v[:2])] for _, _, c, at, *v in PROBES))
    assert "log2 intensities" in refusal(write(tmp_path, {"a.tsv": file}))


@pytest.mark.parametrize("value", [lambda m: -20 if m < -0.3 else m, lambda m: 0.58 + m / 2, lambda m: 0])
def test_wild_probes_a_trisomy_and_a_flat_profile_are_log2(tmp_path, value):
    probes = imported(write(tmp_path, {"a.tsv": table(value=value)}))[0].probes
    assert probes.log2 == pytest.approx([value(m) for m in LOG2], abs=1e-6)


@pytest.mark.parametrize(("title", "base"), [("log10_ratio", 10), ("ln(ratio)", np.e), ("LN_ratio", 2)])
def test_a_title_can_name_the_scale(tmp_path, title, base):
    file = table(f"probe chrom position {title}", value=lambda m: m / np.log2(base))
    assert imported(write(tmp_path, {"a.tsv": file}))[0].probes.log2 == pytest.approx(LOG2, abs=1e-5)


@pytest.mark.parametrize("name", ["test", "SD", "MB", "to", "sample", "ID", "X", "M", "34529", "normal_ref", "=1+1"])
def test_a_sample_may_have_any_name(tmp_path, name):
    found = imported(write(tmp_path, {"a.tsv": with_column(name, lambda i: LOG2[i] / 2)}))
    assert [sample.name for sample in found] == [name, "A"]


def test_an_index_of_any_name_is_no_sample(tmp_path):
    (sample,) = imported(write(tmp_path, {"a.tsv": shuffled(with_column("lfd", lambda i: 3 * i))}))
    assert sample.probes.source.flags[0].detail == "These columns were not taken for samples: column 1."


def test_a_bad_column_costs_no_other(tmp_path):
    file = table()
    for title, cell in {"B": lambda i: "oops" if i == 9 else 0.1, "C": lambda i: "NA", "D.test": lambda i: 500}.items():
        file = with_column(title, cell, file)
    *bad, good = outcomes(write(tmp_path, {"a.tsv": file}))
    assert good.probes.log2 == pytest.approx(LOG2)
    assert bad == [
        Refused("D", "a.tsv: The column 'D.test' lacks its other channel. A pair is NAME.test and NAME.ref."),
        Refused("C", "a.tsv: The column 'C' holds no values."),
        Refused("B", "a.tsv: Line 11 has 'oops' in the column 'B', where a number must be."),
    ]


def test_channels_pair_by_name_and_not_by_order(tmp_path):
    rows = ([c, at, v[1], 100, v[0], 200] for _, _, c, at, *v in PROBES)
    first, second = imported(write(tmp_path, {"a.tsv": text("chrom pos a.REF B_test A.test B_ref", *rows)}))
    assert np.log2(first.probes.channels[0].signal / first.probes.channels[1].signal) == pytest.approx(LOG2, abs=1e-4)
    assert [channel.signal[0] for channel in second.probes.channels] == [100, 200]


def test_channels_named_by_dye_leave_the_test_dye_open(tmp_path):
    file = text("chrom position Cy3 Cy5", *([c, at, v[1], v[0]] for _, _, c, at, *v in PROBES))
    probes = imported(write(tmp_path, {"a.tsv": file}))[0].probes
    assert (probes.source.usual_test_dye, probes.channels[0].signal[0]) == ("cy5", pytest.approx(PROBES[0][4]))


def test_positions_beyond_the_genome_are_refused(tmp_path):
    paths = write(tmp_path, {"a.tsv": table() + "far\t21\t48100000\t0.1\n"})
    assert imported(paths, genome="hg19")
    assert "chr21 ends at 46,709,983" in refusal(paths, genome="hg38")
    assert "position unit is likely wrong" in refusal(paths, genome="hg19", position_unit="kb")


def test_fractional_positions_are_never_bp(tmp_path):
    mb, kb = write(tmp_path, {"mb": table(position=lambda at: at / 1e6), "kb": table(position=lambda at: at / 1e3)})
    probes = imported([mb])[0].probes
    assert ((probes.design.start + 1).tolist(), labels(probes)) == (POSITIONS, ["position unit"])
    assert "kb or Mb" in refusal([kb])
    assert (imported([kb], position_unit="kb")[0].probes.design.start + 1).tolist() == POSITIONS


def test_a_chromosome_that_means_nothing_is_flagged(tmp_path):
    probes = imported(write(tmp_path, {"a.tsv": table() + "a\t7q\t5\t0.1\nb\tchrM\t5\t0.1\nc\tNA\tNA\t0\n"}))[0].probes
    assert probes.source.dropped == {"unmapped": 3}
    assert probes.source.flags[0].detail.startswith("1 row has a position but no known chromosome ('7q')")


def test_a_clean_table_needs_no_question(tmp_path):
    preview = peek(ImportItem(write(tmp_path, {"a.tsv": table()})[0])).table
    assert (preview.certain, preview.problem) == (True, "")
    assert preview.layout == TableLayout(("name", "chromosome", "position", "ratio"), "log2", "bp")
    assert (preview.header, preview.rows[0][0]) == (("probe", "chrom", "position", "A"), "P000x")


def test_a_corrected_layout_reads_any_table_and_can_be_remembered(tmp_path):
    file = table("Sonde Kette Ort A", position=lambda at: at / 1000, value=lambda m: 2**m)
    item = ImportItem(write(tmp_path, {"a.tsv": file})[0])
    assert not peek(item).table.certain
    assert isinstance(load(item)[0], Refused)
    stored = json.dumps(asdict(TableLayout(("name", "chromosome", "position", "ratio"), "ratio", "kb")))
    item = replace(item, layout=TableLayout(**json.loads(stored)))
    assert peek(item).table.problem == ""
    probes = load(item)[0].probes
    assert ((probes.design.start + 1).tolist(), probes.log2) == (POSITIONS, pytest.approx(LOG2, abs=1e-5))
    assert "do not fit" in load(replace(item, layout=TableLayout(("name",))))[0].message


def test_a_remembered_layout_does_not_pass_linear_ratios_for_log2(tmp_path):
    (path,) = write(tmp_path, {"a.tsv": table(value=lambda m: 2**m)})
    item = ImportItem(path, layout=TableLayout(("name", "chromosome", "position", "ratio")))
    assert "linear ratios" in peek(item).table.problem
    assert "linear ratios" in load(item)[0].message
    assert load(replace(item, settings={"import.value_scale": "log2"}))[0].probes.log2 == pytest.approx(2**LOG2)


def _flags_of_rows(folder, rows):
    file = text("probe chrom position log2", *([name, chrom, at, log2] for _, name, chrom, at, *_, log2 in rows))
    return [flag.kind for flag in imported(write(folder, {"a.tsv": file}))[0].probes.source.flags]


@pytest.mark.parametrize("samples", [2, 3, 8])
def test_samples_below_one_another_are_not_merged_without_a_word(tmp_path, samples):
    assert _flags_of_rows(tmp_path, PROBES * samples) == [FlagKind.EXTRA_FEATURES]


def test_replicates_side_by_side_or_scattered_are_no_stack(tmp_path):
    scattered = [PROBES[row % len(PROBES)] for row in np.random.default_rng(0).permutation(2 * len(PROBES))]
    assert _flags_of_rows(tmp_path, sorted(scattered)) == _flags_of_rows(tmp_path, scattered) == []


def test_a_stack_is_noticed_by_chromosome_and_under_a_running_number(tmp_path):
    rows = sorted(PROBES * 3, key=lambda probe: probe[2])
    assert _flags_of_rows(tmp_path, rows) == [FlagKind.EXTRA_FEATURES]
    file = text("Row chrom position log2", *([number, *row[2:4], row[-1]] for number, row in enumerate(PROBES * 3, 1)))
    (sample,) = imported(write(tmp_path, {"b.tsv": file}))
    assert [flag.kind for flag in sample.probes.source.flags] == [FlagKind.EXTRA_FEATURES]
