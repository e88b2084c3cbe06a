"""Illumina's Final Reports and manifests."""

import re

import numpy as np
import pytest

from cghdesk.formats.text import limits
from cghdesk.model.account import Topic
from tests.formats.alleles.markers import (
    COUNT,
    GENOTYPE,
    LRR,
    MARKERS,
    REPORT_TITLES,
    assert_is_the_array,
    final_report,
    probes_of,
    report_rows,
)
from tests.formats.readers.samples import imported, labels, outcomes, refusal, text, write

BEN = [(*marker[:4], -marker[4], marker[5]) for marker in MARKERS]


def without(*titles):
    return [title for title in REPORT_TITLES if title not in titles]


def saved_by_r(file):
    titles = "\t".join(REPORT_TITLES)
    return re.sub("[ -]", ".", titles) + file.partition(titles)[2]


@pytest.mark.parametrize(
    "file",
    [
        final_report(),
        final_report().replace("\t", ","),
        final_report().replace("\t", ";").replace("0.", "0,"),
        final_report(titles=REPORT_TITLES[::-1]),
        final_report(titles=without("Sample ID", "GC Score")),
        saved_by_r(final_report()),
    ],
    ids=["tabs", "commas", "decimal commas", "reversed", "no sample", "R"],
)
def test_any_form_gives_the_same_sample(tmp_path, file):
    probes = probes_of(tmp_path, file)
    assert_is_the_array(probes)
    assert "private" not in repr(probes.source)


@pytest.mark.parametrize("by_marker", [False, True])
def test_several_samples_share_one_design(tmp_path, by_marker):
    rows = report_rows("Zoe") + report_rows("Ben", BEN)
    if by_marker:
        rows.sort(key=lambda row: row["SNP Name"])
    zoe, ben = imported(write(tmp_path, {"a.txt": final_report(rows)}))
    assert (zoe.name, ben.name, zoe.probes.source.design) == ("Zoe", "Ben", "Chip_A1")
    assert_is_the_array(zoe.probes)
    assert ben.probes.design is zoe.probes.design and np.allclose(ben.probes.log2, -LRR)
    assert zoe.probes.source.account.tables[0].rows_left_out == {"of other samples": COUNT}


def test_a_sheet_s_row_takes_its_own_sample_however_far_down(tmp_path):
    rows = [row for name in ("A1", "A2", "A3", "A4") for row in report_rows(name)] + report_rows("26-7", BEN)
    sheet, _ = write(tmp_path, {"sheet.csv": "file,Lab No.\nrun.txt,26-7\n", "run.txt": final_report(rows)})
    (sample,) = imported([sheet])
    assert sample.details.identifier == "26-7" and np.allclose(sample.probes.log2, -LRR)


@pytest.mark.parametrize("count", [COUNT, ""])
def test_the_sample_in_which_a_file_ends_is_incomplete(tmp_path, count):
    file = final_report(report_rows("Anna") + report_rows("Ben")[:50], count=count)
    anna, ben = imported(write(tmp_path, {"a.txt": file}))
    assert (labels(anna.probes), labels(ben.probes)) == ([], ["incomplete file"])


def test_samples_that_cannot_be_told_apart_are_refused(tmp_path):
    file = final_report(report_rows("Anna") + report_rows("Ben"), without("Sample ID"))
    assert "with the column Sample ID" in refusal(write(tmp_path, {"a.txt": file}))


def test_the_limit_on_probes_holds_for_each_sample(tmp_path, monkeypatch):
    paths = write(tmp_path, {"a.txt": final_report(report_rows("Anna") + report_rows("Ben"))})
    monkeypatch.setattr(limits, "MOST_PROBES", COUNT)
    monkeypatch.setattr(limits, "MOST_LINES", COUNT + 10)
    assert len(imported(paths)) == 2
    monkeypatch.setattr(limits, "MOST_PROBES", COUNT - 1)
    assert "probes a file" in refusal(paths)
    monkeypatch.setattr(limits, "MOST_VALUES", 1000)
    assert "values a file" in refusal(paths)


def test_a_dash_or_a_low_score_is_no_call(tmp_path):
    rows = report_rows("Anna")
    rows[0] |= {"Allele1 - AB": "-", "Allele2 - AB": "-", "GC Score": "NaN"}
    rows[1] |= {"GC Score": 0.1}
    alleles = probes_of(tmp_path, final_report(rows)).alleles
    assert alleles.genotype.tolist() == [-1, -1, *GENOTYPE[2:]] and np.isfinite(alleles.share).all()


def test_a_damaged_call_is_not_quoted(tmp_path):
    rows = report_rows("Anna")
    rows[2] |= {"Allele1 - AB": "G", "Allele2 - AB": "T"}
    message = refusal(write(tmp_path, {"a.txt": final_report(rows)}))
    assert "Line 10" in message and "GT" not in message and "rs1" not in message


def in_bases(titles):
    """The first marker is an A/T heterozygote, the second an insertion, and the others are T/G."""
    rows = report_rows("Anna")
    for row in rows:
        row |= {f"Allele{n} - Forward": {"A": "T", "B": "G"}[row[f"Allele{n} - AB"]] for n in (1, 2)}
    rows[0] |= {"Allele1 - Forward": "A", "Allele2 - Forward": "T"}
    rows[1] |= {"Allele1 - Forward": "I", "Allele2 - Forward": "I"}
    return final_report(rows, ["SNP Name", "Chr", "Position", "Allele1 - Forward", "Allele2 - Forward", *titles])


def test_calls_in_bases_go_by_the_shares(tmp_path):
    assert probes_of(tmp_path, in_bases(["B Allele Freq"])).alleles.genotype.tolist() == [1, -1, *GENOTYPE[2:]]


def test_without_shares_they_give_what_is_safe_and_say_so(tmp_path):
    probes = probes_of(tmp_path, in_bases([]))
    assert probes.alleles.genotype.tolist() == [-1, -1, *GENOTYPE[2:]]
    assert probes.log2 is None and probes.alleles.share is None
    assert "taken from the bases" in probes.source.account.fact(Topic.SIGNAL).value


MANIFEST = text(
    ["Illumina", " Inc."],
    "[Heading]",
    ["Descriptor File Name", "Chip_A1.bpm"],
    "[Assay]",
    "IlmnID Name SNP GenomeBuild Chr MapInfo Species Exp_Clusters",
    *([f"{name}-1", name, "[A/G]", "37.1", chrom, at, "Homo sapiens", 3] for name, chrom, at, *_ in MARKERS),
    "[Controls]",
    ["27630314:0", "Staining", "Red", "DNP (High)"],
).replace("\t", ",")
PFB = text("Name Chr Position PFB", *([*marker[:3], 0.31] for marker in MARKERS))


@pytest.mark.parametrize(("name", "file", "build"), [("Chip_A1.csv", MANIFEST, "hg19"), ("hg38.pfb", PFB, "hg38")])
def test_positions_come_from_a_table_in_the_same_folder(tmp_path, name, file, build):
    report, _ = write(tmp_path, {"a.txt": final_report(titles=without("Chr", "Position")), name: file})
    (sample,) = imported([tmp_path])
    assert_is_the_array(sample.probes)
    assert sample.genome == build
    assert "gives no positions" in refusal([report])


@pytest.mark.parametrize(
    "file",
    [
        final_report(titles=["SNP Name", "Sample ID", "GC Score"]),
        final_report().partition("SNP Name")[0] + "\tAnna\tBen\nrs1\tAA\tAB\n",
    ],
    ids=["no values", "matrix"],
)
def test_a_report_without_the_needed_columns_names_them(tmp_path, file):
    (refused,) = outcomes(write(tmp_path, {"a.txt": file}))
    assert "with Log R Ratio, B Allele Freq" in refused.message
