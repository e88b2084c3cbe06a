from dataclasses import replace

import pytest

from cghdesk.formats.writers.delimited import write_calls, write_candidates, write_samples
from cghdesk.formats.writers.probes import write_probes
from cghdesk.formats.writers.xlsx import LONGEST_CELL
from tests.formats.writers.reading import CALL_FORMATS, all_said, export, exported, lines_of, rows_of, samples_beside
from tests.model.cases import (
    ASSUMED,
    DIGEORGE,
    DIGEORGE_FLANKS,
    NOISY,
    call,
    case,
    changed,
    finding,
    signed_by,
    without_result,
)


@pytest.mark.parametrize(
    ("write", "columns"),
    [
        (write_calls, "sample chrom start end type probes log2 p_snr size bands outer_start outer_end copy_number "
         "mosaic_fraction confidence genes iscn"),
        (write_samples, "sample status probes dlrs hurst sex qc flags iscn message"),
        (write_candidates, "sample chrom start end probe log2"),
    ],
)  # fmt: skip
def test_the_agreed_columns_come_first(tmp_path, write, columns):
    write(tmp_path / "table.tsv", [])
    (header,) = lines_of(tmp_path / "table.tsv")
    assert header[: len(columns.split())] == columns.split()


@pytest.mark.parametrize("format", ["tsv", "csv", "xlsx"])
def test_a_call_is_one_based_and_its_numbers_stay_numbers(tmp_path, format):
    found = finding(call(DIGEORGE, log2=-0.91, p_snr=None, **DIGEORGE_FLANKS), inheritance="dn", comment="FISH, twice")
    (row,) = rows_of(export(tmp_path, format, case(found, finding(call("chr8", 3), "rejected"))))
    numbers = {"start": 18916842, "end": 21465659, "size": 2548818, "log2": -0.91, "outer_start": 18640001}
    assert {key: row[key] for key in numbers} == {k: v if format == "xlsx" else str(v) for k, v in numbers.items()}
    assert (row["chrom"], row["type"], row["p_snr"], row["comment"]) == ("chr22", "loss", "", "FISH, twice")
    assert row["iscn"] == "arr[GRCh37] 22q11.21(18,916,842_21,465,659)x1dn"
    assert "TBX1" in row["genes"].split(", ")


def test_every_sample_has_a_row(tmp_path):
    signed = signed_by(case(), "AB", "2026-01-05T10:00:00+00:00")
    samples = (signed, case(call(DIGEORGE), metrics=NOISY), without_result("failed"), without_result("not analysed"))
    path = export(tmp_path, "tsv", *samples)
    rows = rows_of(samples_beside(path))
    assert [(row["status"], row["qc"], row["calls"], row["iscn"][:9]) for row in rows] == [
        ("analysed", "pass", "0", "arr (X,1-"),
        ("analysed", "fail", "1", "arr[GRCh3"),
        ("failed", "", "", ""),
        ("not analysed", "", "", ""),
    ]
    assert (rows[0]["signed_off_by"], rows[2]["message"]) == ("AB", "The test channel is dark.")
    assert [row["qc"] for row in rows_of(path)] == ["fail"]


@pytest.mark.parametrize("format", CALL_FORMATS)
def test_failed_not_analysed_and_normal_never_look_alike(tmp_path, format):
    samples = {
        "No change found": case(),
        "Failed QC": case(metrics=NOISY),
        "Failed": without_result("failed"),
        "Not analysed": without_result("not analysed"),
    }
    said = {words: all_said(export(tmp_path / words, format, sample).parent) for words, sample in samples.items()}
    assert len(set(said.values())) == 4
    assert all(words in text for words, text in said.items())
    assert [words for words, text in said.items() if "No change" in text or "arr (" in text] == ["No change found"]


@pytest.mark.parametrize("format", CALL_FORMATS)
def test_an_assumed_dye_is_in_every_export(tmp_path, format):
    assert "dye assumed" in all_said(export(tmp_path / "assumed", format, case(flags=(ASSUMED,))).parent)
    assert "dye assumed" not in all_said(export(tmp_path / "stated", format, case()).parent)


def test_an_assumed_dye_is_on_every_call_candidate_and_probe(tmp_path, analysed, probes):
    summary = replace(analysed.case.sample.summary, flags=(ASSUMED,))
    sample = exported(changed(analysed.case, summary=summary))
    write_calls(tmp_path / "calls.tsv", [sample])
    write_candidates(tmp_path / "candidates.tsv", [sample])
    write_probes(
        tmp_path / "probes.tsv",
        [exported(analysed.case, replace(analysed.result(), summary=summary), design=probes.design)],
    )
    for path in tmp_path.iterdir():
        assert {"dye assumed" in row for row in lines_of(path)[1:]} == {True}


def test_a_wild_probe_is_a_candidate(tmp_path, analysed):
    write_candidates(tmp_path / "candidates.tsv", [analysed, exported(without_result("failed"))])
    assert [(row["chrom"], row["start"]) for row in rows_of(tmp_path / "candidates.tsv")] == [("chr4", "1000001")]


def test_probes_have_their_final_value_first(tmp_path, analysed, probes):
    write_probes(tmp_path / "probes.tsv", [exported(analysed.case, analysed.result(), design=probes.design)])
    rows = rows_of(tmp_path / "probes.tsv")
    assert list(rows[0])[:6] == ["chrom", "position", "log2", "raw", "normalized", "gc_corrected"]
    assert (rows[0]["position"], rows[-1]["chrom"], len(rows)) == ("1", "chrY", 24 * 300 - 50)
    assert [float(row["log2"]) for row in rows] == pytest.approx(analysed.result().final.tolist(), abs=6e-5)


def test_regions_without_data_are_in_the_samples_table(tmp_path, analysed):
    (row,) = rows_of(export(tmp_path, "xlsx", analysed), "Samples")
    assert row["no_data"] == "chr3:10,000,001-14,900,001"


def test_a_cell_too_long_for_excel_says_that_it_was_cut(tmp_path):
    (row,) = rows_of(export(tmp_path, "xlsx", case(finding(call(DIGEORGE), comment="a" * 40_000))))
    assert len(row["comment"]) == LONGEST_CELL
    assert "cut short" in row["comment"]
