"""What users typed stays text."""

import re
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import vcfpy

from cghdesk.formats.writers.probes import write_probes
from tests.formats.writers.reading import export, exported, lines_of, rows_of, samples_beside
from tests.model.cases import DIGEORGE, call, case, changed, finding

ORDINARY = ["Müller 12-3", "P-001", "007", "-5", "患者", "O'Neil, twin; A", "1E5", "log2 = -0.9", 'the "big" one']
FORMULAS = ["=1+1", "+A1", "-A1+2", "@SUM(A1)", " =1+1", "\t=1+1", "\r=1+1", "a;=1+1", "a,=1+1", "{=1+1}"]
AWKWARD = ["a\tb", "a\nb", "a\r\nb", "a\u2028b", "a\x00b", "\udc80", '"a', "#a", "<b>a</b>", "<r><f>1</f></r>"]


def named(text):
    return case(finding(call(DIGEORGE), comment=text), name=text)


@pytest.mark.parametrize("format", ["tsv", "csv", "xlsx"])
def test_ordinary_text_is_unchanged(tmp_path, format):
    rows = rows_of(export(tmp_path, format, *map(named, ORDINARY)))
    assert [row["sample"] for row in rows] == [row["comment"] for row in rows] == ORDINARY


@pytest.mark.parametrize("format", ["tsv", "csv"])
def test_no_cell_is_a_formula_whatever_separator_the_spreadsheet_takes(tmp_path, format):
    path = export(tmp_path, format, *map(named, FORMULAS))
    for table in (path, samples_beside(path, path.suffix)):
        assert not re.search(r'(^|[\t,;])"?([=@]|[+-][A-Z])', table.read_text("utf-8-sig"), re.MULTILINE)
    assert rows_of(path)[0]["sample"] == "'=1+1"


def test_a_workbook_keeps_formulas_as_the_text_that_was_typed(tmp_path):
    path = export(tmp_path, "xlsx", *map(named, FORMULAS + AWKWARD))
    with zipfile.ZipFile(path) as book:
        assert not any(b"<f" + end in book.read(part) for part in book.namelist() for end in (b">", b" t="))
    assert [row["sample"] for row in rows_of(path)][:4] == FORMULAS[:4]


@pytest.mark.parametrize("format", ["tsv", "csv"])
def test_each_sample_is_one_line(tmp_path, format):
    path = export(tmp_path, format, *map(named, AWKWARD))
    assert len(lines_of(path)) - 1 == len(AWKWARD)
    assert [row["start"] for row in rows_of(path)] == ["18916842"] * len(AWKWARD)


@pytest.mark.filterwarnings("ignore:Unknown VCF version")
@pytest.mark.parametrize("name", [*AWKWARD, "=1+1", "two words"], ids=ascii)
def test_a_name_breaks_no_browser_format(tmp_path, analysed, name):
    sample = exported(changed(analysed.case, name=name, message=name), analysed.result())
    rows = lines_of(export(tmp_path, "seg", sample))
    assert {len(row) for row in rows} == {6}
    assert rows[1][0][0] not in '#="'
    for format, columns in (("bed", 9), ("bedgraph", 4)):
        (track,), *rows = lines_of(export(tmp_path, format, sample))
        assert (track.count('"'), "<" in track) == (4, False)
        assert {len(" ".join(row).split()) for row in rows} == {columns}
    with vcfpy.Reader.from_path(export(tmp_path, "vcf", sample)) as reader:
        assert (len(reader.header.samples.names), len(list(reader))) == (1, 2)


def test_probe_names_stay_text(tmp_path, analysed, probes):
    names = np.resize(np.array([b"A_16_P1", b"=1+1", b'a\t"b', b"100%d", b"\xff"]), len(probes.design))
    write_probes(
        tmp_path / "probes.tsv", [exported(analysed.case, analysed.result(), design=replace(probes.design, name=names))]
    )
    assert [row["probe"] for row in rows_of(tmp_path / "probes.tsv")[:5]] == ["A_16_P1", "'=1+1", "a 'b", "100%d", "�"]
